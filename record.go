package lode

import (
	"maps"
	"strings"

	"github.com/lode/lode/internal/ledger"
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
	return o.put(trials, func(i int) int { return o.ledger.Next() + i })
}

// Restore is like [Optimizer.Add] for trials that are kept elsewhere, such as in your database. Each keeps
// its Number, and replaces the trial of that number, whatever its outcome. New trials are numbered after the highest.
func (o *Optimizer) Restore(trials ...Trial) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.put(trials, func(i int) int { return trials[i].Number })
}

func (o *Optimizer) put(trials []Trial, numberOf func(i int) int) error {
	admitted, points := make([]Trial, len(trials)), o.codec.Axes.NewPoints(len(trials))
	for i, trial := range trials {
		if trial.Number = numberOf(i); trial.Number < 0 {
			return ledger.At(trial.Number).Errorf("its number cannot be negative")
		}
		trial = o.rules.View(trial)
		unplaced, err := o.codec.Encode(ledger.At(trial.Number), points[i], trial.Params)
		if err != nil {
			return err
		}
		if admitted[i], err = o.rules.Admit(ledger.Clone(trial)); err != nil {
			return err
		}
		if unplaced != "" || ledger.IsConfirmation(trial) {
			points[i] = nil
		}
	}
	o.ledger.Grow(len(admitted))
	for i, trial := range admitted {
		if before, err := o.ledger.Find(trial.Number); err == nil && before.Role == trial.Role && maps.Equal(before.Params, trial.Params) {
			o.update(before, trial)
			continue
		}
		position := o.ledger.Put(trial)
		if position == len(o.points) {
			o.points = append(o.points, nil)
		}
		o.points[position], o.proposer, o.pruner = points[i], nil, nil
	}
	return nil
}

// update replaces a trial by one at the same point. The models outlive a change that leaves it open.
func (o *Optimizer) update(before, after Trial) {
	if o.ledger.Put(after); !ledger.IsOpen(before) || !ledger.IsOpen(after) {
		o.proposer, o.pruner = nil, nil
	}
}

// Tell records the objective's value for a pending trial. NaN or an infinity fails the trial.
// If the objective is derived, the value is that of the measured result which its formula needs.
func (o *Optimizer) Tell(number int, value float64) error {
	measured, _ := o.spec.Measured()
	return o.TellResults(number, Results{measured[0]: value})
}

// TellResults is Tell with named results, among which every objective must be. A number under the
// name of a context parameter is the value that really held; for a category, Restore the trial with it.
// Telling the same again does nothing, and telling something else is an [ErrConflict].
// A trial that is told far short of the usual last step of its curve gets a Note that says so.
func (o *Optimizer) TellResults(number int, results Results) error {
	return o.tell(ledger.Report{Number: number, State: Complete, Results: results})
}

// TellReadings is TellResults for a trial with readings that are not plain numbers. Each is a limit, such as "<0.05",
// ">=90", "n.d." or "trace", which is modelled as censored, or "pass" or "fail", "yes" or "no", whose probability is modelled.
func (o *Optimizer) TellReadings(number int, results Results, readings map[string]string) error {
	return o.tell(ledger.Report{Number: number, State: Complete, Results: results, Text: readings})
}

// Report records what a pending trial has measured on the way, which must include the step that [Options] names in
// Prune and the first objective. If it returns true the trial is pruned: stop it, and tell nothing more.
func (o *Optimizer) Report(number int, results Results) (prune bool, err error) {
	state, err := o.change(number, func(trial Trial) (Trial, bool, error) {
		return o.rules.Interim(trial, ledger.Report{Results: results}, o.currentPruner().ShouldPrune)
	})
	return err == nil && state == Pruned, err
}

// TellText gives a trial a result that is text, such as a checkpoint's path, before or after its outcome.
// Once the trial has an outcome, another text under the same name is an [ErrConflict].
func (o *Optimizer) TellText(number int, name, text string) error {
	_, err := o.change(number, func(trial Trial) (Trial, bool, error) {
		return o.rules.Tell(trial, ledger.Report{State: trial.State, Text: map[string]string{name: text}})
	})
	return err
}

// Fail records that a pending trial gave no value. The search steers away from its point.
func (o *Optimizer) Fail(number int, reason string) error {
	return o.tell(ledger.Report{Number: number, State: Failed, Reason: reason})
}

// Cancel sets a pending trial aside. It has no effect on the search, and its point may be suggested again.
func (o *Optimizer) Cancel(number int) error {
	return o.tell(ledger.Report{Number: number, State: Canceled})
}

// Decline is like [Optimizer.Cancel] for a point that is not to be suggested again.
func (o *Optimizer) Decline(number int) error {
	return o.tell(ledger.Report{Number: number, State: Declined})
}

func (o *Optimizer) tell(report ledger.Report) error {
	_, err := o.change(report.Number, func(trial Trial) (Trial, bool, error) {
		if err := ledger.CheckBinary(report, o.ledger.Trials); err != nil {
			return trial, false, err
		}
		told, changed, err := o.rules.Tell(trial, report)
		if warning := o.rules.EndedEarly(told, o.ledger.Trials()); warning != "" {
			told.Note = strings.TrimPrefix(told.Note+"; "+warning, "; ")
		}
		return told, changed, err
	})
	return err
}

// change applies one of the ledger's rules to a trial, and returns the state that it then has.
func (o *Optimizer) change(number int, rule func(Trial) (after Trial, changed bool, err error)) (State, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	before, err := o.ledger.Find(number)
	if err != nil {
		return "", err
	}
	after, changed, err := rule(before)
	if after = o.rules.View(after); changed && maps.Equal(before.Params, after.Params) {
		o.update(before, after)
	} else if changed { // It reported another context.
		err = o.put([]Trial{after}, func(int) int { return number })
	}
	return after.State, err
}
