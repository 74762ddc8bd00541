// Package pareto is the geometry of several objectives, all of which are maximised.
package pareto

import (
	"math"
	"math/rand/v2"
	"slices"
)

// covers reports whether a is at least as good as b in every objective.
func covers(a, b []float64) bool {
	for j := range a {
		if a[j] < b[j] {
			return false
		}
	}
	return true
}

// Front returns the indexes of the points that no other beats, from the best in the first
// objective to the worst. Of equal points it keeps the first.
func Front(points [][]float64) (front []int) {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return slices.Compare(points[j], points[i]) })
	var archive Archive
	for _, i := range order {
		if archive.Add(points[i]) {
			front = append(front, i)
		}
	}
	return front
}

// Box is the results from Low to High, which may be infinite.
type Box struct{ Low, High []float64 }

// Beyond returns the Box of all that is better than the corner.
func Beyond(corner []float64) Box {
	return Box{corner, slices.Repeat([]float64{math.Inf(1)}, len(corner))}
}

// Unclaimed cuts all that is better than the reference, and that no point covers, into disjoint boxes.
// It returns nil if that takes more than most. Points in the order of [Front] need the fewest.
func Unclaimed(points [][]float64, reference []float64, most int) []Box {
	boxes := []Box{Beyond(reference)}
	for _, p := range points {
		var left []Box
		for _, box := range boxes {
			left = box.appendUncovered(left, p)
		}
		if boxes = left; len(boxes) > most {
			return nil
		}
	}
	return boxes
}

// appendUncovered slices off the box, one objective after another, what is better than p in that one.
func (b Box) appendUncovered(boxes []Box, p []float64) []Box {
	for j, low := range b.Low {
		if p[j] <= low {
			return append(boxes, b)
		}
	}
	rest := slices.Clone(b.High)
	for j, level := range p {
		if level < rest[j] {
			piece := Box{slices.Clone(b.Low), slices.Clone(rest)}
			piece.Low[j], rest[j] = level, level
			boxes = append(boxes, piece)
		}
	}
	return boxes
}

// Corners returns, for each of count random directions from the reference, the Box beyond where
// that ray leaves what the points cover: the results that improve its Chebyshev scalarisation
// (Golovin and Zhang 2020). Spans give the objectives' scales. The boxes may overlap.
func Corners(points [][]float64, reference, spans []float64, count int, rng *rand.Rand) (boxes []Box) {
	for range count {
		direction, reach := make([]float64, len(spans)), 0.0
		for j, span := range spans {
			direction[j] = span * math.Abs(rng.NormFloat64())
		}
		for _, p := range points {
			least := math.Inf(1)
			for j, d := range direction {
				least = min(least, (p[j]-reference[j])/d)
			}
			reach = max(reach, least)
		}
		for j, d := range direction {
			direction[j] = reference[j] + reach*d
		}
		boxes = append(boxes, Beyond(direction))
	}
	return boxes
}
