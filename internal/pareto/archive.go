package pareto

import (
	"cmp"
	"slices"
)

// Archive holds those of the points added so far that no other equals or beats. The zero value is empty.
//
// It is a k-d tree with a bounding box at each node, so a new point is compared with few of a large front.
type Archive struct {
	root node
	size int
}

type node struct {
	// low and high bound every point that the node has ever held.
	low, high []float64
	// A leaf has points. Any other node has two halves, and sends what is above cut in that objective to the second.
	points    [][]float64
	halves    []node
	objective int
	cut       float64
}

// Len returns the number of points.
func (a *Archive) Len() int { return a.size }

// Add keeps p in place of the points that it beats, unless one is as good. It reports whether it did.
func (a *Archive) Add(p []float64) bool {
	if a.root.covers(p) {
		return false
	}
	a.size += 1 - a.root.removeCovered(p)
	n := &a.root
	for n.enclose(p); n.halves != nil; n.enclose(p) {
		if p[n.objective] > n.cut {
			n = &n.halves[1]
		} else {
			n = &n.halves[0]
		}
	}
	// Points that come in order make the tree a chain. Leaves of √size keep that as short as they are long.
	const smallLeaf = 16
	if n.points = append(n.points, p); len(n.points) > smallLeaf && len(n.points)*len(n.points) > a.size {
		n.split()
	}
	return true
}

func (n *node) covers(p []float64) bool {
	if n.high == nil || !covers(n.high, p) {
		return false
	}
	if n.halves != nil {
		return n.halves[1].covers(p) || n.halves[0].covers(p)
	}
	return slices.ContainsFunc(n.points, func(q []float64) bool { return covers(q, p) })
}

func (n *node) removeCovered(p []float64) (removed int) {
	if n.low == nil || !covers(p, n.low) {
		return 0
	}
	if n.halves != nil {
		return n.halves[0].removeCovered(p) + n.halves[1].removeCovered(p)
	}
	before := len(n.points)
	n.points = slices.DeleteFunc(n.points, func(q []float64) bool { return covers(p, q) })
	return before - len(n.points)
}

func (n *node) enclose(p []float64) {
	if n.low == nil {
		n.low, n.high = slices.Clone(p), slices.Clone(p)
	}
	for j, v := range p {
		n.low[j], n.high[j] = min(n.low[j], v), max(n.high[j], v)
	}
}

// split halves a leaf at the median of its objective. The halves take the next.
func (n *node) split() {
	slices.SortFunc(n.points, func(p, q []float64) int { return cmp.Compare(p[n.objective], q[n.objective]) })
	n.halves, n.cut = make([]node, 2), n.points[(len(n.points)-1)/2][n.objective]
	for i, p := range n.points {
		half := &n.halves[2*i/len(n.points)]
		half.points, half.objective = append(half.points, p), (n.objective+1)%len(p)
		half.enclose(p)
	}
	n.points = nil
}
