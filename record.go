package lode

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Add appends earlier trials, such as those of [Optimizer.Trials], and numbers them in order.
// If any is invalid, none is added.
//
// Each needs a value for every active parameter. Values outside the space still inform the model,
// but for 0 or less on a log range. With no State, a trial is complete if it has a result
// for each objective, and otherwise pending. A complete one without those is kept and ignored.
func (o *Optimizer) Add(trials ...Trial) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	added, points := make([]Trial, len(trials)), o.codec.Axes.NewPoints(len(trials))
	for i, trial := range trials {
		trial = trial.clone()
		trial.Number = len(o.trials) + i
		at := place{"trial " + strconv.Itoa(trial.Number)}
		unplaced, err := o.codec.Encode(at, points[i], trial.Params)
		if err != nil {
			return err
		}
		measured := o.spec.Lacking(trial.Results) == ""
		switch trial.State {
		case "", Complete:
			if measured {
				if err := o.settle(at, &trial); err != nil {
					return err
				}
			} else if trial.State == "" {
				trial.State = Pending
			}
		case Pending, Running, Failed, Pruned, Canceled:
		default:
			return at.In("state").Errorf("%q is not a state", trial.State)
		}
		dropNonFinite(trial.Results)
		if added[i] = trial; unplaced != "" {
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

// TellResults is Tell with named results, among which every objective must be.
// Telling the same again does nothing, and telling something else is refused.
func (o *Optimizer) TellResults(number int, results Results) error {
	return o.finish(number, func(at place, trial *Trial) error {
		if name := o.spec.Lacking(results); name != "" {
			return at.Errorf("has no result named %q", name)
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
		return at.Errorf("does not exist")
	}
	before, after := o.trials[number], o.trials[number]
	if err := change(at, &after); err != nil {
		return err
	}
	if before.State == Pending || before.State == Running {
		o.trials[number], o.proposer = after, nil
	} else if after.State != before.State || !maps.Equal(after.Results, before.Results) {
		return at.Errorf("is already %s, with another outcome", before.State)
	}
	return nil
}

// settle makes a trial with results for the objectives complete, or failed if a modelled result is not finite.
func (o *Optimizer) settle(at place, trial *Trial) error {
	trial.State = Complete
	for _, outcome := range slices.Backward(o.spec.Outcomes) {
		if noise := trial.Results[outcome.NoiseName()]; noise < 0 {
			return at.In(outcome.NoiseName()).Errorf("a standard error cannot be negative, as %v is", noise)
		}
		if value := trial.Results[outcome.Name]; !isFinite(value) {
			trial.State, trial.Reason = Failed, fmt.Sprintf("%s is %v", outcome.Name, value)
		}
	}
	dropNonFinite(trial.Results)
	return nil
}

// dropNonFinite removes what JSON cannot hold.
func dropNonFinite(results Results) {
	maps.DeleteFunc(results, func(_ string, value float64) bool { return !isFinite(value) })
}
