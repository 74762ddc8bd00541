// Package region is the part of a space that constraints allow, and the parameters that conditions switch off.
package region

import (
	"math"
	"slices"
	"sync"

	"github.com/lode/lode/internal/expr"
	"github.com/lode/lode/internal/space"
)

// Condition says when an axis is active.
type Condition struct {
	Axis int
	When expr.Clause
}

// Region is safe for concurrent use. A nil Region allows everything.
//
// An inactive axis rests at one fixed coordinate. So its value makes no difference
// to a model, and two points that differ only in such values are the same point.
type Region struct {
	space      space.Space
	clauses    []expr.Clause
	conditions []Condition
	// named lists the axes that the clauses or conditions name, and constrained those of the clauses.
	named, constrained []int
	isConstrained      []bool
	lattice            *lattice // nil unless many stepped axes have linear constraints
	zeros              []zero
	listing            *listing
}

// New returns the region where all the clauses hold. Each condition comes after those of the axes
// that it names. It lets the constrained axes of s take more digits, which an equality may need.
func New(s space.Space, clauses []expr.Clause, conditions []Condition) *Region {
	if len(clauses)+len(conditions) == 0 {
		return nil
	}
	r := &Region{space: s, conditions: conditions, isConstrained: make([]bool, len(s)), listing: new(listing)}
	for _, clause := range clauses {
		r.clauses, r.constrained = append(r.clauses, clause.Conjuncts()...), append(r.constrained, clause.Uses...)
	}
	slices.Sort(r.constrained)
	r.constrained = slices.Compact(r.constrained)
	r.named = slices.Clone(r.constrained)
	for _, condition := range conditions {
		r.named = append(r.named, condition.When.Uses...)
	}
	slices.Sort(r.named)
	r.named = slices.Compact(r.named)
	for _, k := range r.constrained {
		s[k].Fine, r.isConstrained[k] = true, true
	}
	r.lattice, r.zeros = r.newLattice(), r.countedZeros()
	return r
}

// Or returns the region or, if it is nil, one of the whole space.
func (r *Region) Or(s space.Space) *Region {
	if r == nil {
		return &Region{space: s, isConstrained: make([]bool, len(s))}
	}
	return r
}

// listing remembers the outcome of the attempt to list a region's points.
type listing struct {
	once   sync.Once
	points [][]float64
}

// Listed returns what list did when first called: all the region's points, or nil. The caller must not change them.
func (r *Region) Listed(list func() [][]float64) [][]float64 {
	r.listing.once.Do(func() { r.listing.points = list() })
	return r.listing.points
}

// On returns the same region of a space in which some axes have been fixed.
func (r *Region) On(s space.Space) *Region {
	if r == nil {
		return nil
	}
	moved := *r
	moved.space, moved.listing = s, new(listing)
	moved.lattice = moved.newLattice()
	return &moved
}

// Constrains reports whether the region has constraints, and not only conditions.
func (r *Region) Constrains() bool { return r != nil && len(r.clauses) > 0 }

func (r *Region) newPoint() expr.Point {
	return expr.Point{Values: make([]float64, len(r.space)), Inactive: make([]bool, len(r.space))}
}

// read fills p from x.
func (r *Region) read(p expr.Point, x []float64) {
	for _, k := range r.named {
		p.Values[k] = r.space[k].Continuous(x[k])
	}
	for i := range r.conditions {
		k := r.conditions[i].Axis
		if p.Inactive[k] = !r.conditions[i].When.At(p).Holds; p.Inactive[k] {
			p.Values[k] = math.NaN()
		}
	}
}

// Deciding returns the axes that the conditions name, in order.
func (r *Region) Deciding() (axes []int) {
	if r == nil {
		return nil
	}
	for _, condition := range r.conditions {
		axes = append(axes, condition.When.Uses...)
	}
	slices.Sort(axes)
	return slices.Compact(axes)
}

// Inactive says, for each axis, whether it is switched off at x. It is nil if there are no conditions.
func (r *Region) Inactive(x []float64) []bool {
	if r == nil || len(r.conditions) == 0 {
		return nil
	}
	p := r.newPoint()
	r.read(p, x)
	return p.Inactive
}

// Rest moves the inactive axes of x to their fixed coordinates, and returns which they are.
func (r *Region) Rest(x []float64) []bool {
	inactive := r.Inactive(x)
	for k, off := range inactive {
		if off {
			x[k] = r.space[k].Middle()
		}
	}
	return inactive
}

// Holds reports whether x breaks no constraint.
func (r *Region) Holds(x []float64) bool {
	if !r.Constrains() {
		return true
	}
	p := r.newPoint()
	r.read(p, x)
	return r.firstBroken(p) == nil
}

// HoldsBut is Holds for the constraints that name no open axis.
func (r *Region) HoldsBut(x []float64, open func(axis int) bool) bool {
	if !r.Constrains() {
		return true
	}
	p := r.newPoint()
	r.read(p, x)
	return !slices.ContainsFunc(r.clauses, func(c expr.Clause) bool { return !slices.ContainsFunc(c.Uses, open) && !c.At(p).Holds })
}

func (r *Region) firstBroken(p expr.Point) *expr.Clause {
	for i := range r.clauses {
		if !r.clauses[i].At(p).Holds {
			return &r.clauses[i]
		}
	}
	return nil
}

// Filter returns those of the points that break no constraint and have their inactive axes at rest.
func (r *Region) Filter(points [][]float64) [][]float64 {
	if r == nil {
		return points
	}
	rested := make([]float64, len(r.space))
	return slices.DeleteFunc(points, func(x []float64) bool {
		copy(rested, x)
		r.Rest(rested)
		return !slices.Equal(rested, x) || !r.Holds(x)
	})
}
