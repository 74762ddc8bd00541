package table

import (
	"slices"

	"github.com/lode/lode"
)

// ReadResults returns a table's trials, one a row, numbered in order from 0. The
// file may also be the JSON form of a []lode.Trial, or a table saved from Optuna.
//
// Values are read by their parameter's type but are not held to its bounds, steps
// or categories. A missing file gives an error that also matches fs.ErrNotExist.
func ReadResults(path string, space lode.Space, objective string, edits ...Edit) ([]lode.Trial, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if isJSON(path, data) {
		return parseJSON(path, data, space, queryFor(space, objective, edits...))
	}
	_, trials, err := parseResults(path, data, space, objective, edits...)
	return trials, err
}

func parseResults(path string, data []byte, space lode.Space, objective string, edits ...Edit) (*table, []lode.Trial, error) {
	t, err := parse(path, data, queryFor(space, objective, edits...))
	if err != nil {
		return nil, nil, err
	}
	trials, err := t.trials(space, objective)
	return t, trials, err
}

// resultColumns is where the parts of a trial stand in a table.
type resultColumns struct {
	objectiveName, noiseName        string
	parameters                      []parameterColumn
	objective, noise, state, reason int
	others                          []int
}

func (t *table) trials(space lode.Space, objective string) ([]lode.Trial, error) {
	columns, err := t.resultColumns(space, objective)
	if err != nil {
		return nil, err
	}
	trials := make([]lode.Trial, 0, len(t.rows))
	for _, r := range t.rows {
		if r.blank(columns.objective) && holdsNoPoint(r, columns.parameters) {
			continue
		}
		trial := lode.Trial{Number: len(trials)}
		if trial.Params, err = t.point(r, columns.parameters); err != nil {
			return nil, err
		}
		if err := t.readOutcome(r, columns, &trial); err != nil {
			return nil, err
		}
		if trial.State == lode.Complete || columns.state != absent {
			if err := t.readOtherResults(r, columns, &trial); err != nil {
				return nil, err
			}
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

func (t *table) resultColumns(space lode.Space, objective string) (*resultColumns, error) {
	c := &resultColumns{objectiveName: objective, noiseName: objective + noiseSuffix}
	var err error
	if c.parameters, err = t.parameterColumns(space); err != nil {
		return nil, err
	}
	if c.objective, err = t.required(objective); err != nil {
		return nil, err
	}
	if c.noise, err = t.optional(c.noiseName); err != nil {
		return nil, err
	}
	if c.state, err = t.optional(stateColumn); err != nil {
		return nil, err
	}
	if c.reason, err = t.optional(reasonColumn); err != nil {
		return nil, err
	}
	if c.state != absent {
		c.others, err = t.otherResultColumns(c)
	}
	return c, err
}

func (t *table) otherResultColumns(c *resultColumns) ([]int, error) {
	claimed := map[int]bool{c.objective: true, c.noise: true}
	for _, parameter := range c.parameters {
		claimed[parameter.index] = true
	}
	var others []int
	seen := map[string]int{}
	for column, name := range t.names {
		if claimed[column] || name == "" || isOwn(name) || slices.ContainsFunc(t.rows, func(r row) bool {
			return !r.blank(column) && !r.isNumber(column) && outcomeOf(t.text(r, column)) == ""
		}) {
			continue
		}
		if first, ok := seen[name]; ok {
			return nil, t.duplicate(first, column)
		}
		seen[name] = column
		others = append(others, column)
	}
	return others, nil
}

func (t *table) readOtherResults(r row, c *resultColumns, trial *lode.Trial) error {
	sd, given, err := t.noise(r, c.noise)
	if err != nil {
		return err
	}
	if given {
		setResult(trial, c.noiseName, sd)
	}
	for _, column := range c.others {
		if r.isNumber(column) {
			value, err := t.number(r, column)
			if err != nil {
				return err
			}
			setResult(trial, t.names[column], value)
		}
	}
	return nil
}

func setResult(trial *lode.Trial, name string, value float64) {
	if trial.Results == nil {
		trial.Results = lode.Results{}
	}
	trial.Results[name] = value
}
