package lode

import (
	"context"
	"slices"
	"strings"

	"github.com/lode/lode/internal/fidelity"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
)

// withFidelity returns the problem at the highest fidelity, and what to expect there of the settings that have run only below it.
func (o *Optimizer) withFidelity(problem propose.Problem) (propose.Problem, map[int]spec.Expected) {
	f := o.spec.Fidelities()
	o.fidelities = fidelity.New(o.spec, &o.ledger, o.points)
	if spent := o.ledger.Spent(o.spec); spent > 0 { // The engine counts its budget in points.
		problem.Budget = int(float64(problem.Budget) * float64(o.fidelities.Count()+o.ledger.Counts().Open) / spent)
	}
	return problem.Slice(f.AtTop(make([]float64, len(problem.Space))), []int{f.Axis}), o.fidelities.Estimates()
}

// atTop returns a point at the highest fidelity, if there is one.
func (o *Optimizer) atTop(params Params) Params {
	return o.codec.WithFidelity(o.codec.Without(spec.Fidelity, params))
}

// suggestRun is the rest of suggest for a study with a fidelity.
func (o *Optimizer) suggestRun(ctx context.Context, held []int) (Trial, []float64, error) {
	run, err := o.fidelities.Next(ctx, o.proposer, &o.ledger, o.points, func(x []float64) bool {
		return !slices.ContainsFunc(held, func(k int) bool { return x[k] != o.points[len(o.points)-1][k] })
	})
	if err != nil {
		return Trial{}, nil, err
	}
	if run.Params == nil {
		run.Params = o.decode(run.X)
	}
	point := o.codec.AtFidelity(spec.Point{Params: run.Params, X: run.X}, run.Fidelity)
	trial := Trial{Params: point.Params, Policy: run.Policy, Note: strings.Join(run.Notes, "; ")}
	if p := run.Prediction; p != nil {
		trial.Predicted, trial.Feasible, trial.Score = o.predicted(*p, o.atTop(point.Params)), finiteOrNil(p.Feasible), finiteOrNil(p.Score)
	}
	return trial, point.X, nil
}
