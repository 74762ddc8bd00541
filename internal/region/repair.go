package region

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/expr"
	"github.com/lode/lode/internal/space"
)

// Repair moves x, whose finite axes are on their steps, to a point of the region
// within the box that is so too, and reports whether it found one.
func (r *Region) Repair(x []float64, box Box) bool {
	if r == nil {
		return true
	}
	if r.Rest(x); r.Holds(x) {
		return true
	}
	if r.lattice != nil && r.repairOnLattice(x, box) {
		if r.Rest(x); r.Holds(x) {
			return true
		}
	}
	m := r.mover(x, box.Clone())
	found := m.mend() && m.snap()
	r.Rest(x)
	return found
}

// mend projects the point and, while that fails, switches a finite axis of a broken clause.
func (m *mover) mend() bool {
	for range len(m.clauses) {
		if m.project() {
			return true
		}
		clause := m.firstBroken(m.point)
		if parts, need := clause.Quorum(); !m.switchParts(parts, need) && !m.switchOne(clause) {
			return false
		}
	}
	return m.project()
}

// switchOne changes one finite axis so that a broken clause holds, or at least gets a slope.
func (m *mover) switchOne(clause *expr.Clause) bool {
	const mostValues = 200 // a bound on the work for a long axis
	stuck := math.IsInf(clause.At(m.point).Excess, 1)
	for _, k := range clause.Uses {
		axis, before := &m.space[k], m.x[k]
		for by := 1; by < min(axis.Count(), mostValues); by++ {
			m.x[k] = axis.At((axis.Index(before) + by) % axis.Count())
			m.read(m.point, m.x)
			if breach := clause.At(m.point); m.x[k] >= m.Low[k] && m.x[k] <= m.High[k] && (breach.Holds || stuck && !math.IsInf(breach.Excess, 1)) {
				return true
			}
		}
		m.x[k] = before
	}
	return false
}

// snap puts the finite axes on their steps one by one, and lets those still free make up for each.
func (m *mover) snap() bool {
	for _, k := range m.constrained {
		if axis := &m.space[k]; axis.Count() > 0 {
			nearest := axis.Index(m.x[k])
			if m.x[k] == axis.At(nearest) {
				m.Hold(m.x, k)
				continue
			}
			other := nearest + int(math.Copysign(1, m.x[k]-axis.At(nearest)))
			if !m.fix(k, axis.At(nearest)) && (other < 0 || other >= axis.Count() || !m.fix(k, axis.At(other))) {
				return false
			}
		}
	}
	return true
}

// fix holds axis k at the coordinate if the others can make up for that, and otherwise changes nothing.
func (m *mover) fix(k int, coordinate float64) bool {
	before, low, high := slices.Clone(m.x), m.Low[k], m.High[k]
	if m.x[k] = coordinate; coordinate >= low && coordinate <= high {
		if m.Hold(m.x, k); m.project() {
			return true
		}
	}
	copy(m.x, before)
	m.Low[k], m.High[k] = low, high
	return false
}

// Round moves a repaired point to exactly the one that its printed values would be read back as.
// Only as many axes as the constraints need get more digits than usual. It may yet
// break one, if no such point is near, so the caller checks [Region.Holds].
func (r *Region) Round(x []float64, box Box) {
	m := r.mover(x, box.Clone())
	for k := range x {
		if r.space[k].Count() > 0 {
			m.Hold(x, k)
		}
	}
	// With this margin, rounding cannot cross an inequality. A sliver may have no room for it.
	before := slices.Clone(x)
	if m.margin = space.Resolution; !m.project() {
		copy(x, before)
	}
	m.margin = 0
	for _, k := range r.constrained {
		if r.space[k].Count() == 0 {
			m.fix(k, r.space[k].Coarse(x[k]))
		}
	}
	r.space.Round(x)
	r.Rest(x)
}
