package table

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// largestNumber leaves room to number new trials after it.
const largestNumber = 1_000_000_000

// bookkeeping is where a table holds what lode knows of a trial besides its point and its outcome.
type bookkeeping struct {
	number, role, lost, step, well int
	curves                         []curveColumns
}

// curveColumns hold a result's interim reports as two JSON arrays, each of which fits a spreadsheet's cell.
type curveColumns struct {
	result        string
	steps, values int
}

// retitled matches the part of a bookkeeping column's name that is lode's own, with other separators, as in "Lode Role".
var retitled = regexp.MustCompile(`(?i)^lode[ .-]((number|state|reason|role|lost|step)$|(steps|curve)[ .-])`)

// ownSpelling returns a column's name as lode writes it, if it is one of those. The study's own names come first.
func (q query) ownSpelling(name string) string {
	own := retitled.FindString(name)
	if own == "" || slices.ContainsFunc(q.names(), func(sought string) bool { return fold(sought) == fold(name) }) {
		return name
	}
	return strings.NewReplacer(" ", "_", ".", "_", "-", "_").Replace(strings.ToLower(own)) + name[len(own):]
}

func (t *table) bookkeeping() (b bookkeeping, err error) {
	var errs [5]error
	b.number, errs[0] = t.optional(numberColumn)
	b.role, errs[1] = t.optional(roleColumn)
	b.lost, errs[2] = t.optional(lostColumn)
	b.step, errs[3] = t.optional(stepColumn)
	b.well, errs[4] = t.optional(spec.WellName)
	for column, key := range t.keys {
		result, found := strings.CutPrefix(key, stepsPrefix)
		if !found {
			continue
		}
		// The result is spelt as the study has it or, failing that, as the header does.
		named := t.query.results.names()
		if i := slices.IndexFunc(named, func(name string) bool { return fold(name) == result }); i >= 0 {
			result = named[i]
		} else if exact, found := strings.CutPrefix(t.names[column], stepsPrefix); found {
			result = exact
		}
		if values, err := t.optional(curvePrefix + result); err != nil {
			return b, err
		} else if values != absent {
			b.curves = append(b.curves, curveColumns{result, column, values})
		}
	}
	return b, cmp.Or(errs[:]...)
}

// readBookkeeping completes a trial that has its outcome. Its number is -1 if the row has none.
func (t *table) readBookkeeping(r row, b bookkeeping, trial *lode.Trial) error {
	if trial.Number = -1; !r.blank(b.number) && r.isNumber(b.number) {
		if number, err := t.number(r, b.number); err == nil {
			trial.Number = trialNumber(number)
		}
	}
	if b.role == absent {
		*trial = ledger.Upgrade(*trial)
	} else if trial.Role = lode.Role(strings.ToLower(t.text(r, b.role))); ledger.CheckRole(trial.Role) != nil {
		return t.cellErrorf(r, b.role, "%v", ledger.CheckRole(trial.Role))
	}
	if !r.blank(b.well) {
		trial.Text = ledger.Join(trial.Text, map[string]string{spec.WellName: t.text(r, b.well)})
	}
	if !r.blank(b.lost) {
		lost, err := strconv.ParseBool(t.text(r, b.lost))
		if err != nil {
			return t.cellErrorf(r, b.lost, "expected true or a blank, not %s", quote(t.text(r, b.lost)))
		}
		trial.Lost = lost && trial.State == lode.Failed
	}
	for _, c := range b.curves {
		if r.blank(c.values) {
			continue
		}
		var steps, values []float64
		if json.Unmarshal([]byte(t.text(r, c.steps)), &steps) != nil || json.Unmarshal([]byte(t.text(r, c.values)), &values) != nil || len(steps) != len(values) {
			return t.cellErrorf(r, c.values, "expected a list such as [0.9,0.5], as long as that of its steps in %s", quote(t.names[c.steps]))
		}
		curve := make([]lode.Interim, len(steps))
		for i := range curve {
			curve[i] = lode.Interim{Step: steps[i], Value: values[i]}
		}
		if err := ledger.CheckCurve(curve); err != nil {
			return t.cellErrorf(r, c.steps, "%v", err)
		}
		if trial.Curves == nil {
			trial.Step, trial.Curves = t.text(r, b.step), map[string][]lode.Interim{}
		}
		trial.Curves[c.result] = curve
	}
	return nil
}

// trialNumber returns -1 for a number that no trial can have.
func trialNumber(number float64) int {
	if number < 0 || number > largestNumber || number != math.Trunc(number) {
		return -1
	}
	return int(number)
}

// exportColumn is a column of an export.
type exportColumn struct {
	name string
	cell func(lode.Trial) lode.Value
}

// bookkeepingColumns returns those that follow an export's results. Of the rarer ones it has only those that some trial needs.
func bookkeepingColumns(trials []lode.Trial) []exportColumn {
	columns := []exportColumn{
		{stateColumn, func(t lode.Trial) lode.Value {
			if t.Interrupted {
				return lode.Text(interrupted)
			}
			return lode.Text(string(t.State))
		}},
		{reasonColumn, func(t lode.Trial) lode.Value { return lode.Text(t.Reason) }},
		{roleColumn, func(t lode.Trial) lode.Value { return lode.Text(string(t.Role)) }},
	}
	if slices.ContainsFunc(trials, func(t lode.Trial) bool { return t.Lost }) {
		columns = append(columns, exportColumn{lostColumn, func(t lode.Trial) lode.Value {
			if t.Lost {
				return lode.Bool(true)
			}
			return blank
		}})
	}
	for _, name := range []string{spec.WellName, IDName} {
		if slices.ContainsFunc(trials, func(t lode.Trial) bool { return t.Text[name] != "" }) {
			columns = append(columns, exportColumn{name, func(t lode.Trial) lode.Value { return lode.Text(t.Text[name]) }})
		}
	}
	results := curveNames(trials)
	if len(results) > 0 {
		columns = append(columns, exportColumn{stepColumn, func(t lode.Trial) lode.Value { return lode.Text(t.Step) }})
	}
	for _, result := range results {
		columns = append(columns,
			exportColumn{stepsPrefix + result, func(t lode.Trial) lode.Value {
				return listCell(t.Curves[result], func(report lode.Interim) float64 { return report.Step })
			}},
			exportColumn{curvePrefix + result, func(t lode.Trial) lode.Value {
				return listCell(t.Curves[result], func(report lode.Interim) float64 { return report.Value })
			}})
	}
	return columns
}

// curveNames returns, in order, the results of which some trial has a curve.
func curveNames(trials []lode.Trial) []string {
	names := map[string]bool{}
	for _, trial := range trials {
		for name := range trial.Curves {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func listCell(curve []lode.Interim, part func(lode.Interim) float64) lode.Value {
	if len(curve) == 0 {
		return blank
	}
	numbers := make([]float64, len(curve))
	for i, report := range curve {
		numbers[i] = part(report)
	}
	text, _ := json.Marshal(numbers) // A curve's numbers are finite.
	return lode.Text(string(text))
}
