package table

import (
	"fmt"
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

// pruned is the state of a trial that was ended early as hopeless.
const pruned lode.State = "pruned"

// stateOf reads the name of a state: lode's own, or Optuna's.
func stateOf(text string) (lode.State, bool) {
	switch state := lode.State(strings.ToLower(text)); state {
	case lode.Pending, lode.Running, lode.Complete, lode.Failed, lode.Canceled, pruned:
		return state, true
	case "fail":
		return lode.Failed, true
	case "waiting":
		return lode.Pending, true
	case "cancelled":
		return lode.Canceled, true
	default:
		return "", false
	}
}

const knownStates = "pending, running, complete, failed, pruned or canceled"

func (t *table) readOutcome(r row, c *resultColumns, trial *lode.Trial) error {
	text := t.text(r, c.objective)
	switch {
	case text == "":
		trial.State = lode.Pending
	case r.isNumber(c.objective):
		value, err := t.number(r, c.objective)
		if err != nil {
			return err
		}
		trial.State, trial.Results = lode.Complete, lode.Results{c.objectiveName: value}
	case outcomeOf(text) != "":
		trial.State = outcomeOf(text)
	default:
		return fmt.Errorf("%w; a result is a number, failed, canceled, or blank while pending", t.notANumber(r, c.objective))
	}
	if !r.blank(c.state) {
		stated, ok := stateOf(t.text(r, c.state))
		if !ok {
			return t.cellErrorf(r, c.state, "%s is not a state; expected %s", quote(t.text(r, c.state)), knownStates)
		}
		// What was typed in since the table was written outranks its state, except
		// that a trial which ended badly may have reported a number first.
		endedBadly := stated == lode.Failed || stated == lode.Canceled || stated == pruned
		if trial.State == lode.Pending || trial.State == lode.Complete && endedBadly {
			trial.State = stated
		}
	}
	trial.Reason = t.text(r, c.reason)
	if trial.State == lode.Failed && trial.Reason == "" {
		trial.Reason = "marked as failed in the table"
		if isNonFinite(text) {
			trial.Reason = fmt.Sprintf("%s is %s", c.objectiveName, text)
		}
	}
	return nil
}
