package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// outcomeOf returns the state that a word in place of a result stands for, if any.
func outcomeOf(text string) lode.State {
	switch strings.ToLower(text) {
	case "pending":
		return lode.Pending
	case "failed", "fail", "failure":
		return lode.Failed
	case "canceled", "cancelled", "n/a", "na":
		return lode.Canceled
	}
	if isNonFinite(text) {
		return lode.Failed
	}
	return ""
}

// stateOf reads the name of a state: lode's own, or Optuna's.
func stateOf(text string) (lode.State, bool) {
	switch state := lode.State(strings.ToLower(text)); state {
	case lode.Pending, lode.Running, lode.Complete, lode.Failed, lode.Canceled, lode.Declined, lode.Pruned:
		return state, true
	case "fail":
		return lode.Failed, true
	case "waiting", interrupted:
		return lode.Pending, true
	case "cancelled":
		return lode.Canceled, true
	default:
		return "", false
	}
}

const knownStates = "pending, running, complete, failed, pruned, canceled or declined"

// interrupted is written as the state of a running trial whose run has died.
const interrupted = "interrupted"

// readMeasure gives a trial the number in a result's cell, and returns the state that the cell stands for.
func (t *table) readMeasure(r row, c measureColumn, trial *lode.Trial) (lode.State, error) {
	if !r.blank(c.index) && !r.isNumber(c.index) {
		if read, err := t.readReading(r, c, trial); read || err != nil {
			return lode.Complete, err
		}
	}
	switch text := t.text(r, c.index); {
	case text == "" || t.awaitsCalculation(r, c.index):
		return lode.Pending, nil
	case r.isNumber(c.index):
		value, err := t.number(r, c.index)
		setResult(trial, c.name, value)
		return lode.Complete, err
	case outcomeOf(text) != "":
		return outcomeOf(text), nil
	default:
		return "", fmt.Errorf("%w; a result is a number, a limit such as <0.05, failed, canceled, or blank while pending", t.notANumber(r, c.index))
	}
}

// precedence says which state a row has when its objectives' cells disagree: the last.
var precedence = []lode.State{lode.Complete, lode.Pending, lode.Canceled, lode.Failed}

func (t *table) readOutcome(r row, c *resultColumns, trial *lode.Trial) error {
	var (
		deciding measureColumn
		found    faults
	)
	for _, objective := range c.objectives {
		state, err := t.readMeasure(r, objective, trial)
		found.add(err)
		if slices.Index(precedence, state) > slices.Index(precedence, trial.State) {
			trial.State, deciding = state, objective
		}
	}
	if !r.blank(c.state) {
		stated, ok := stateOf(t.text(r, c.state))
		if !ok {
			found.add(t.cellErrorf(r, c.state, "%s is not a state; expected %s", quote(t.text(r, c.state)), knownStates))
		}
		// What was typed in since the table was written outranks its state, except
		// that a trial which ended badly may have reported a number first.
		endedBadly := stated == lode.Failed || stated == lode.Canceled || stated == lode.Declined || stated == lode.Pruned
		if trial.State == lode.Pending || trial.State == lode.Complete && endedBadly {
			trial.State = stated
		}
	}
	trial.Reason = t.text(r, c.reason)
	if trial.State == lode.Pending && trial.Reason == "" && t.worksheet != nil {
		trial.Reason = t.whyPending(r, deciding)
	}
	if trial.State == lode.Failed && trial.Reason == "" {
		trial.Reason = "marked as failed in the table"
		if text := t.text(r, deciding.index); isNonFinite(text) {
			trial.Reason = fmt.Sprintf("%s is %s", deciding.name, text)
		}
	}
	return found.err()
}

// awaitsCalculation reports a formula with no value in a row that lode added, and that no spreadsheet program has opened since.
func (t *table) awaitsCalculation(r row, column int) bool {
	return r.kind(column) == kindUncalculated && !r.blank(slices.Index(t.keys, numberColumn))
}

// whyPending explains a result's cell that does not look pending.
func (t *table) whyPending(r row, c measureColumn) string {
	switch w := t.waits[place{c.index, r.number}]; {
	case w.shows != "":
		return fmt.Sprintf("row %d is read as pending: %s shows %s, but its formula %s", r.number, quote(c.name), w.shows, w.cause)
	case t.awaitsCalculation(r, c.index):
		return fmt.Sprintf("row %d is read as pending: the formula of %s has no value until a spreadsheet program saves it", r.number, quote(c.name))
	default:
		return ""
	}
}
