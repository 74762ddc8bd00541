package region

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/expr"
)

// solver halves the ranges of the finite axes, depth first, and drops each part in which interval arithmetic shows a constraint to be broken.
type solver struct {
	*Region
	ctx   context.Context
	limit Box
	// first and last bound the indexes that each finite axis may yet take.
	first, last []int
	known       expr.Box
	// deciding marks the axes that conditions name.
	deciding []bool
	rng      *rand.Rand
	visit    func(x []float64) bool
	// work is what is left of the bound, and cost what a part takes of it.
	work, cost int
	// unsure is set once a part has been passed over without proof.
	unsure bool
}

// Solve calls visit with points of the region within the box, until it returns false: with each one once, if no continuous
// axis is free. It reports whether those were all that there are. Work bounds the evaluations of variables, which take some
// nanoseconds each. With a nil rng the points come in order. In the box each axis is whole or held.
func (r *Region) Solve(ctx context.Context, box Box, work int, rng *rand.Rand, visit func(x []float64) bool) (all bool) {
	d := len(r.space)
	s := &solver{
		Region: r, ctx: ctx, limit: box, rng: rng, visit: visit, work: work, cost: d,
		first: make([]int, d), last: make([]int, d), deciding: make([]bool, d), known: expr.Box{Point: r.newPoint(), Spans: make([]expr.Span, d)},
	}
	for i := range r.clauses {
		s.cost += len(r.clauses[i].Uses)
	}
	for _, condition := range r.conditions {
		for _, k := range condition.When.Uses {
			s.deciding[k], s.cost = true, s.cost+1
		}
	}
	for k := range r.space {
		if box.Low[k] < box.High[k] {
			s.last[k] = max(r.space[k].Count()-1, 0)
		}
		s.known.Spans[k] = expr.Span{Low: r.space[k].Continuous(box.Low[k]), High: r.space[k].Continuous(box.High[k])}
	}
	return s.search() && !s.unsure
}

// search reports whether to go on.
func (s *solver) search() bool {
	const betweenChecks = 1 << 16 // of work: under a millisecond
	if s.work -= s.cost; s.work < 0 || s.work%betweenChecks < s.cost && s.ctx.Err() != nil {
		return false
	}
	if !s.propagate() {
		return true
	}
	k := s.widest()
	if k < 0 {
		return s.reach()
	}
	axis, first, last, span := &s.space[k], s.first[k], s.last[k], s.known.Spans[k]
	middle := first + (last-first)/2
	halves := [2]struct {
		first, last int
		span        expr.Span
	}{
		{first, middle, expr.Span{Low: span.Low, High: axis.Continuous(axis.At(middle))}},
		{middle + 1, last, expr.Span{Low: axis.Continuous(axis.At(middle + 1)), High: span.High}},
	}
	if s.rng != nil && s.rng.IntN(2) == 1 {
		halves[0], halves[1] = halves[1], halves[0]
	}
	for _, half := range halves {
		if s.first[k], s.last[k], s.known.Spans[k] = half.first, half.last, half.span; !s.search() {
			return false
		}
	}
	s.first[k], s.last[k], s.known.Spans[k] = first, last, span
	return true
}

// propagate works out which axes are active, and reports whether every constraint may yet hold.
func (s *solver) propagate() bool {
	known := s.known
	for _, k := range s.named {
		known.Values[k] = known.Spans[k].Low
	}
	for i := range s.conditions {
		k, when := s.conditions[i].Axis, &s.conditions[i].When
		if known.Inactive[k] = !when.May(known); known.Inactive[k] {
			known.Values[k] = math.NaN()
		}
		known.Spans[k].Open = !known.Inactive[k] && !known.Decides(when.Uses)
	}
	for i := range s.clauses {
		if !s.clauses[i].May(known) {
			return false
		}
	}
	return true
}

// widest returns the axis to halve, or -1: one that conditions name, else one that constraints do, and last one that may be inactive.
func (s *solver) widest() int {
	best, bestRank, bestWidth := -1, 0, 0
	for k, first := range s.first {
		width, rank := s.last[k]-first, 1
		if width == 0 || s.known.Inactive[k] {
			continue
		}
		switch {
		case s.known.Spans[k].Open:
			rank = 0
		case s.deciding[k]:
			rank = 3
		case s.isConstrained[k]:
			rank = 2
		}
		if best < 0 || rank > bestRank || rank == bestRank && width > bestWidth {
			best, bestRank, bestWidth = k, rank, width
		}
	}
	return best
}

// reach visits the point at which every finite axis is decided. Continuous axes that are free there are moved into the region.
func (s *solver) reach() bool {
	const projection = 400 // parts that cost as much as moving a point does
	x, box, free := slices.Clone(s.limit.Low), s.limit.Clone(), false
	for k := range x {
		switch axis := &s.space[k]; {
		case box.Low[k] == box.High[k]:
		case axis.Count() > 0:
			x[k] = axis.At(s.first[k])
			box.Hold(x, k)
		case !s.known.Inactive[k]:
			if x[k], free = axis.Middle(), true; s.rng != nil {
				x[k] = s.rng.Float64()
			}
		}
	}
	if s.Rest(x); free {
		s.unsure, s.work = true, s.work-projection*s.cost
		if !s.Project(x, box) {
			return true
		}
		if s.Round(x, box); !s.Holds(x) {
			return true
		}
	}
	return s.visit(x)
}
