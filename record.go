package lode

import (
	"fmt"
	"maps"
	"math"
	"strconv"

	"github.com/lode/lode/internal/propose"
)

// Add appends earlier trials, such as those of [Optimizer.Trials], and numbers them in order.
// If any is invalid, none is added.
//
// Each needs a value for every parameter. Values outside the space still inform the model,
// but for 0 or less on a log range. With no State, a trial is complete if it has a result
// for the objective, and otherwise pending. A complete one without that result is kept and ignored.
func (o *Optimizer) Add(trials ...Trial) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	added, points := make([]Trial, len(trials)), o.codec.axes.NewPoints(len(trials))
	for i, trial := range trials {
		trial = trial.clone()
		trial.Number = len(o.trials) + i
		at := place{"trial " + strconv.Itoa(trial.Number)}
		if err := o.codec.check(at, trial.Params); err != nil {
			return err
		}
		_, measured := trial.Results[o.objective.Name]
		switch trial.State {
		case "", Complete:
			if measured {
				if err := o.settle(at, &trial); err != nil {
					return err
				}
			} else if trial.State == "" {
				trial.State = Pending
			}
		case Pending, Running, Failed, Canceled:
		default:
			return at.in("state").errorf("%q is not a state", trial.State)
		}
		dropNonFinite(trial.Results)
		if added[i] = trial; o.codec.encode(points[i], trial.Params) != "" {
			points[i] = nil
		}
	}
	o.trials, o.points, o.proposer = append(o.trials, added...), append(o.points, points...), nil
	return nil
}

// Tell records the objective's value for a pending trial. NaN or an infinity fails the trial.
func (o *Optimizer) Tell(number int, value float64) error {
	return o.TellResults(number, Results{o.objective.Name: value})
}

// TellResults is Tell with named results, of which the objective must be one.
// Telling the same again does nothing, and telling something else is refused.
func (o *Optimizer) TellResults(number int, results Results) error {
	return o.finish(number, func(at place, trial *Trial) error {
		if _, measured := results[o.objective.Name]; !measured {
			return at.errorf("has no result named %q", o.objective.Name)
		}
		trial.Results = maps.Clone(results)
		return o.settle(at, trial)
	})
}

// Fail records that a pending trial gave no value. The search steers away from its point.
func (o *Optimizer) Fail(number int, reason string) error {
	return o.finish(number, func(_ place, trial *Trial) error {
		trial.State, trial.Results, trial.Reason = Failed, nil, reason
		return nil
	})
}

func (o *Optimizer) finish(number int, change func(at place, trial *Trial) error) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	at := place{"trial " + strconv.Itoa(number)}
	if number < 0 || number >= len(o.trials) {
		return at.errorf("does not exist")
	}
	before, after := o.trials[number], o.trials[number]
	if err := change(at, &after); err != nil {
		return err
	}
	if before.State == Pending || before.State == Running {
		o.trials[number], o.proposer = after, nil
	} else if after.State != before.State || !maps.Equal(after.Results, before.Results) {
		return at.errorf("is already %s, with another outcome", before.State)
	}
	return nil
}

// settle makes a trial with a result for the objective complete, or failed if that is not finite.
func (o *Optimizer) settle(at place, trial *Trial) error {
	if noise := trial.Results[o.objective.noiseName()]; noise < 0 {
		return at.in(o.objective.noiseName()).errorf("a standard error cannot be negative, as %v is", noise)
	}
	trial.State = Complete
	if value := trial.Results[o.objective.Name]; !isFinite(value) {
		trial.State, trial.Reason = Failed, fmt.Sprintf("%s is %v", o.objective.Name, value)
	}
	dropNonFinite(trial.Results)
	return nil
}

// dropNonFinite removes what JSON cannot hold.
func dropNonFinite(results Results) {
	maps.DeleteFunc(results, func(_ string, value float64) bool { return !isFinite(value) })
}

// currentProposer returns the proposer for the trials as they stand.
func (o *Optimizer) currentProposer() *propose.Proposer {
	if o.proposer != nil {
		return o.proposer
	}
	history, noiseName, anyNoise := propose.History{Count: len(o.trials)}, o.objective.noiseName(), false
	o.modelled = nil
	for i, x := range o.points {
		trial := &o.trials[i]
		value, measured := trial.Results[o.objective.Name]
		switch {
		case x == nil:
		case trial.State == Pending || trial.State == Running:
			history.Pending = append(history.Pending, x)
		case trial.State == Failed:
			history.Failed = append(history.Failed, x)
		case trial.State == Complete && measured:
			noise, given := trial.Results[noiseName]
			if anyNoise = anyNoise || given; !given {
				noise = math.NaN()
			}
			data := &history.Complete
			data.X, data.Y, data.Noise = append(data.X, x), append(data.Y, o.objective.sign()*value), append(data.Noise, noise)
			o.modelled = append(o.modelled, i)
		}
	}
	if !anyNoise {
		history.Complete.Noise = nil
	}
	o.proposer = propose.New(o.problem, history)
	return o.proposer
}
