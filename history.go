package lode

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/propose"
)

// currentProposer returns the proposer for the trials as they stand.
func (o *Optimizer) currentProposer() *propose.Proposer {
	if o.proposer != nil {
		return o.proposer
	}
	history := propose.History{Count: len(o.trials), Pruned: map[int]bool{}}
	o.modelled = nil
	for i, x := range o.points {
		switch trial := &o.trials[i]; {
		case x == nil:
		case trial.State == Pending || trial.State == Running:
			history.Pending = append(history.Pending, x)
		case (trial.State == Complete || trial.State == Pruned) && o.spec.Lacking(trial.Results) == "":
			if trial.State == Pruned {
				history.Pruned[len(o.modelled)] = true
			}
			history.Complete.X, o.modelled = append(history.Complete.X, x), append(o.modelled, i)
		case trial.State == Failed || trial.State == Pruned:
			history.Failed = append(history.Failed, x)
		}
	}
	for _, outcome := range o.spec.Outcomes {
		readings := propose.Readings{Y: o.column(outcome.Name, outcome.Sign()), Noise: o.column(outcome.NoiseName(), 1)}
		if !slices.ContainsFunc(readings.Noise, isFinite) {
			readings.Noise = nil
		}
		history.Readings = append(history.Readings, readings)
	}
	history.Complete.Y, history.Complete.Noise = history.Readings[0].Y, history.Readings[0].Noise
	if history.Readings = history.Readings[1:]; o.spec.Options.Cost != "" {
		history.Costs = o.column(o.spec.Options.Cost, 1)
	}
	o.proposer = propose.New(o.problem, history)
	return o.proposer
}

// column returns the named result of each modelled trial times the factor, or NaN where there is none.
func (o *Optimizer) column(name string, factor float64) []float64 {
	values := make([]float64, len(o.modelled))
	for g, i := range o.modelled {
		value, measured := o.trials[i].Results[name]
		if values[g] = factor * value; !measured {
			values[g] = math.NaN()
		}
	}
	return values
}

// informed returns the proposer, or [ErrNoResults] if it has none to go by.
func (o *Optimizer) informed() (*propose.Proposer, error) {
	if proposer := o.currentProposer(); len(o.modelled) > 0 {
		return proposer, nil
	}
	return nil, ErrNoResults
}

// ResultNames returns the objectives' names, and then those of the other results that the constraints and the cost name.
func (o *Optimizer) ResultNames() []string { return o.spec.ResultNames() }
