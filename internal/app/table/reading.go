package table

import (
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/reading"
)

// verdicts is what the cells of a result's column show of it, where "fail" may be its value or the end of a trial.
type verdicts struct {
	// quantity is set by a number other than 0 and 1, and by a limit.
	quantity bool
	// pass and passed are set by those words.
	pass, passed bool
}

func (t *table) verdictsOf(column int) (v verdicts) {
	for _, r := range t.rows {
		if r.isNumber(column) {
			value, _ := t.number(r, column)
			v.quantity = v.quantity || value != 0 && value != 1
		} else if text := t.text(r, column); text != "" {
			parsed, _ := reading.ParseWith(text, func(limit string) (float64, bool) { return 0, isNumeral(limit) })
			v.quantity = v.quantity || parsed.Censored()
			v.pass, v.passed = v.pass || parsed.Text == "pass", v.passed || strings.EqualFold(text, "passed")
		}
	}
	return v
}

// readReading gives a trial the reading in a cell that holds a limit, or pass or fail, and reports whether it did.
//
// "fail" is a reading beside "pass", and for any result but an objective. "failed" is one beside "passed".
// In a column of quantities neither is, and nor is yes or no.
func (t *table) readReading(r row, c measureColumn, trial *lode.Trial) (read bool, err error) {
	text := t.text(r, c.index)
	parsed, ok := reading.ParseWith(text, func(limit string) (value float64, ok bool) {
		bare := row{number: r.number, cells: make([]string, c.index+1)}
		if bare.cells[c.index] = limit; bare.isNumber(c.index) {
			value, err = t.number(bare, c.index)
			return value, err == nil
		}
		return 0, false
	})
	if strings.EqualFold(text, "failed") && c.verdicts().passed {
		parsed, ok = reading.Parse("fail")
	}
	if !ok || parsed.Kind == reading.Binary && c.verdicts().quantity ||
		parsed.Text == "fail" && !c.verdicts().pass && slices.Contains(t.query.results.Objectives, c.name) && !t.statesComplete(r) {
		return false, err
	}
	setResult(trial, c.name, parsed.Value)
	trial.Text = ledger.Join(trial.Text, map[string]string{c.name: parsed.Text})
	return true, nil
}

// statesComplete reports a row that lode exported as a complete trial.
func (t *table) statesComplete(r row) bool {
	column := slices.Index(t.keys, stateColumn)
	return column >= 0 && t.text(r, column) == string(lode.Complete)
}
