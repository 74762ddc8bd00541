package lode

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lode/lode/internal/propose"
)

// Best returns the complete trial that the model believes best, of those that are within the bounds and probably
// feasible, with that belief in Predicted. Under noise it is not the luckiest reading. With several objectives it is
// the member of the [Optimizer.Front] that balances them. With none it returns [ErrNoResults] or [ErrInfeasible].
//
// Under a context it is the best for today's, which may be settings that have not been tried there: their Number is -1.
// With workloads it is the best settings that have run on all: see the Workloads of a [Trial].
func (o *Optimizer) Best(ctx context.Context) (Trial, error) {
	var suspects []Suspect
	best, err := o.chosen(func(p *propose.Proposer) ([]propose.Choice, error) {
		choice, err := p.Best(ctx)
		if err != nil {
			return nil, err
		}
		models, err := p.Models(ctx)
		suspects = o.suspects(models)
		return []propose.Choice{choice}, err
	})
	if err != nil {
		return Trial{}, err
	}
	best[0].Suspect = suspects
	return best[0], nil
}

// Front returns the Pareto set: the trials, as for [Optimizer.Best], that the model believes
// no other to beat in every objective. The best in the first objective comes first.
func (o *Optimizer) Front(ctx context.Context) ([]Trial, error) {
	return o.chosen(func(p *propose.Proposer) ([]propose.Choice, error) { return p.Front(ctx) })
}

// LeaveOneOut returns the trials that the model holds. In each, Predicted is what the
// other trials alone say of its modelled results: at their end, and at the highest fidelity. With no result yet it returns [ErrNoResults].
func (o *Optimizer) LeaveOneOut(ctx context.Context) ([]Trial, error) {
	return o.chosen(func(p *propose.Proposer) ([]propose.Choice, error) { return p.LeaveOneOut(ctx) })
}

// chosen returns the trials that the proposer picks, with its beliefs.
func (o *Optimizer) chosen(choose func(*propose.Proposer) ([]propose.Choice, error)) ([]Trial, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	proposer, err := o.informed()
	if err != nil {
		return nil, err
	}
	choices, err := choose(proposer)
	if err != nil {
		if f := o.spec.Fidelities(); f != nil && errors.Is(err, propose.ErrNoneInside) {
			return nil, fmt.Errorf("%w within the bounds with %s at its highest, %v", ErrNoResults, f.Name, f.Highest)
		}
		return nil, public(err)
	}
	trials := make([]Trial, len(choices))
	for i, choice := range choices {
		trials[i] = o.recommended(choice)
	}
	return trials, nil
}

// public turns the engine's reason for having no answer into the package's.
func public(err error) error {
	switch {
	case errors.Is(err, propose.ErrNoneInside):
		return fmt.Errorf("%w within the bounds", ErrNoResults)
	case errors.Is(err, propose.ErrNoneOnAll):
		return noneOnAll{err}
	case errors.Is(err, propose.ErrInfeasible):
		return ErrInfeasible
	default:
		return err
	}
}

// noneOnAll matches [ErrNoResults], whose own words would be untrue: there may be many complete trials.
type noneOnAll struct{ error }

func (noneOnAll) Is(target error) bool { return target == ErrNoResults }

// Predict returns the model's belief and the policy's score at each point, which may lie outside
// the space. With no result yet it returns [ErrNoResults]. A point may also give, under the first
// objective's name with "_se" appended, the noise deviation that a measurement there would have.
// One with no context is in today's, and one with no workload stands for the average over them.
// With a fidelity, every prediction is for the highest.
func (o *Optimizer) Predict(ctx context.Context, points ...Params) ([]Prediction, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	coordinates, noise, err := o.locate(points)
	if err != nil {
		return nil, err
	}
	proposer, err := o.informed()
	if err != nil {
		return nil, err
	}
	beliefs, policy, err := proposer.Predict(ctx, coordinates, noise)
	if err != nil {
		return nil, public(err)
	}
	predictions := make([]Prediction, len(points))
	for i, belief := range beliefs {
		params := maps.Clone(points[i])
		delete(params, o.objective.NoiseName())
		params = o.atTop(o.withContext(params))
		predictions[i] = Prediction{params, o.predicted(belief, params), finiteOrNil(belief.Feasible), finiteOrNil(belief.Score), policy}
	}
	return predictions, nil
}

// locate checks points, and returns their coordinates and the noise that each states, or NaN.
func (o *Optimizer) locate(points []Params) (coordinates [][]float64, noise []float64, err error) {
	coordinates, noise = o.codec.Axes.NewPoints(len(points)), make([]float64, len(points))
	o.currentProposer() // for today's context
	for i, params := range points {
		at := place{"points", strconv.Itoa(i)}
		unplaced, err := o.codec.Encode(at, coordinates[i], params)
		if err != nil {
			return nil, nil, err
		}
		if unplaced != "" {
			return nil, nil, at.In(unplaced).Errorf("a log range has no place for %v", params[unplaced])
		}
		coordinates[i] = o.spec.Fidelities().AtTop(o.inContext(coordinates[i], params))
		if workload, given := params[o.codec.Workload()]; o.problem.Workloads != nil && !given {
			coordinates[i][o.problem.Workloads.Axis] = math.NaN()
		} else if given && !slices.Contains(o.codec.Workloads(), o.codec.Listed(o.codec.Workload(), workload)) {
			return nil, nil, at.In(o.codec.Workload()).Errorf("%q is not among the workloads", workload)
		}
		if noise[i], err = o.objective.StatedNoise(at, params); err != nil {
			return nil, nil, err
		}
	}
	return coordinates, noise, nil
}

// predicted returns the estimates by the names of their results. What the parameters alone give is exact.
func (o *Optimizer) predicted(p propose.Prediction, params Params) map[string]Estimate {
	estimates := make(map[string]Estimate, len(p.Estimates))
	if cost := p.Estimates[len(o.spec.Outcomes)]; cost != nil {
		estimates[o.spec.Options.Cost] = Estimate(*cost)
	}
	for i, outcome := range o.spec.Outcomes {
		if p.Estimates[i] != nil {
			estimates[outcome.Name] = outcome.Estimate(*p.Estimates[i])
		}
	}
	for name, bounds := range o.bounds {
		if estimate, modeled := estimates[name]; modeled {
			estimates[name] = bounds.Confine(estimate)
		}
	}
	for name, value := range o.spec.Evaluate(params, nil) {
		if isFinite(value) {
			estimates[name] = Estimate{Mean: value, Lower: value, Upper: value, MeasurementLower: value, MeasurementUpper: value}
		}
	}
	return estimates
}

func finiteOrNil(x float64) *float64 {
	if !isFinite(x) {
		return nil
	}
	return &x
}
