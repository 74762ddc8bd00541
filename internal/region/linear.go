package region

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/expr"
	"github.com/lode/lode/internal/lbfgs"
	"github.com/lode/lode/internal/linalg"
)

// linears returns the constraints that are linear in the values, and name no axis that may be inactive.
func (r *Region) linears() (all []expr.Linear) {
	for i := range r.clauses {
		conditional := slices.ContainsFunc(r.conditions, func(c Condition) bool { return slices.Contains(r.clauses[i].Uses, c.Axis) })
		if l, isLinear := r.clauses[i].Linear(len(r.space)); isLinear && !conditional {
			all = append(all, l)
		}
	}
	return all
}

// Contradictory reports whether the linear constraints are proven to leave no point within the bounds.
//
// It descends the sum of their squared excesses. Those excesses, as weights, add the constraints up to one more.
// Once no corner of the bounds meets that one, no point meets them all (Farkas's lemma).
func (r *Region) Contradictory() (proven bool) {
	const margin = 1e-9 // of the terms' sizes: wider than what counts as equal
	d, rows := len(r.space), r.linears()
	sizes := make([]float64, len(rows))
	for i := range rows { // into terms of u, which runs from 0 to 1 on each axis
		row := &rows[i]
		sizes[i] = math.Abs(row.Constant)
		for _, k := range r.constrained {
			from, to := r.space[k].Bounds()
			low, high := r.space[k].Continuous(from), r.space[k].Continuous(to)
			sizes[i] += math.Abs(row.Slopes[k]) * max(math.Abs(low), math.Abs(high))
			row.Constant, row.Slopes[k] = row.Constant+row.Slopes[k]*low, row.Slopes[k]*(high-low)
		}
		if length := math.Sqrt(linalg.Dot(row.Slopes, row.Slopes)); length > 0 {
			linalg.Scale(row.Slopes, 1/length, row.Slopes)
			row.Constant, sizes[i] = row.Constant/length, sizes[i]/length
		}
	}
	settings := lbfgs.Settings{Low: make([]float64, d), High: slices.Repeat([]float64{1}, d), FirstStep: 0.1, LongestStep: 1, Tolerance: 1e-9, Evaluations: 2000}
	lbfgs.Maximize(func(u, gradient []float64) float64 {
		var squares, least float64 // least is that of the weighted sum, within the bounds
		clear(gradient)
		for i, row := range rows {
			if excess := linalg.Dot(row.Slopes, u) + row.Constant; excess > 0 || row.Equality {
				squares, least = squares+excess*excess, least+excess*row.Constant-margin*math.Abs(excess)*sizes[i]
				linalg.Axpy(gradient, excess, row.Slopes)
			}
		}
		for _, slope := range gradient {
			least += min(slope, 0)
		}
		if proven = proven || least > 0; proven || squares < margin*margin {
			return math.NaN()
		}
		linalg.Scale(gradient, -2/squares, gradient)
		return -math.Log(squares)
	}, slices.Repeat([]float64{0.5}, d), settings)
	return proven
}
