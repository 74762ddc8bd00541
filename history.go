package lode

import (
	"maps"
	"math"
	"slices"

	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/prune"
	"github.com/lode/lode/internal/spec"
)

// currentProposer returns the proposer for the trials as they stand.
func (o *Optimizer) currentProposer() *propose.Proposer {
	if o.proposer != nil {
		return o.proposer
	}
	problem := o.todaysProblem()
	history, estimates := propose.History{Pruned: map[int]bool{}}, o.currentPruner().Estimates()
	if o.spec.Fidelities() != nil {
		problem, estimates = o.withFidelity(problem)
	}
	var results, doubts []Results // of each modeled trial
	o.modeled = nil
	for i, x := range o.points {
		trial := &o.ledger.Trials()[i]
		if !ledger.IsConfirmation(*trial) {
			history.Count++
		}
		x, known := o.spec.Fidelities().AtTop(o.inContext(x, trial.Params)), trial.Results
		rough := o.spec.Fidelities().Misses(trial.Params)
		if trial.State == Pruned && len(trial.Curves) > 0 || rough { // Its results are not the final ones.
			known = estimates[trial.Number].Results
		}
		switch {
		case x == nil || !ledger.IsEvidence(*trial) && trial.State != Declined:
		case ledger.IsOpen(*trial), trial.State == Declined:
			history.Pending = append(history.Pending, x)
		case trial.State != Failed && o.rules.Lacking(known) == "":
			if trial.State == Pruned || rough {
				history.Pruned[len(o.modeled)] = true
			}
			history.Complete.X, o.modeled, results = append(history.Complete.X, x), append(o.modeled, i), append(results, known)
			doubts = append(doubts, estimates[trial.Number].Doubts)
		case trial.State != Complete:
			history.Failed = append(history.Failed, x)
		}
	}
	problem.Others, o.bounds = slices.Clone(problem.Others), map[string]spec.Bounds{}
	for i, outcome := range o.spec.Outcomes {
		readings := propose.Readings{Y: column(results, outcome.Name, outcome.Sign()), Noise: column(results, outcome.NoiseName(), 1)}
		if !slices.ContainsFunc(readings.Noise, isFinite) {
			readings.Noise = nil
		}
		if len(estimates) > 0 {
			for _, doubt := range doubts {
				readings.Doubt = append(readings.Doubt, doubt[outcome.Name])
			}
		}
		engine := &problem.Outcome
		if i > 0 {
			engine = &problem.Others[i-1]
		}
		o.allowForKind(outcome, results, &readings, engine)
		history.Readings = append(history.Readings, readings)
	}
	maps.Copy(o.bounds, o.spec.Options.Bounds)
	first := history.Readings[0]
	history.Complete.Censored = first.Censored
	history.Complete.Y, history.Complete.Noise, history.Complete.Doubt = first.Y, first.Noise, first.Doubt
	if history.Readings = history.Readings[1:]; o.spec.Options.Cost != "" {
		history.Costs = column(results, o.spec.Options.Cost, 1)
	}
	o.proposer = propose.New(problem, history)
	return o.proposer
}

func (o *Optimizer) currentPruner() *prune.Pruner {
	if o.pruner == nil {
		o.pruner = prune.New(o.spec, &o.ledger)
	}
	return o.pruner
}

// column returns the named one of each of some results times the factor, or NaN where there is none.
func column(results []Results, name string, factor float64) []float64 {
	values := make([]float64, len(results))
	for i := range results {
		value, measured := results[i][name]
		if values[i] = factor * value; !measured {
			values[i] = math.NaN()
		}
	}
	return values
}

// informed returns the proposer, or [ErrNoResults] if it has none to go by.
func (o *Optimizer) informed() (*propose.Proposer, error) {
	if proposer := o.currentProposer(); len(o.modeled) > 0 {
		return proposer, o.checkAverage()
	}
	return nil, ErrNoResults
}

// ResultNames returns the objectives' names, and then those of the other results that the constraints and the cost name.
func (o *Optimizer) ResultNames() []string { return o.spec.ResultNames() }
