package table

import (
	"slices"
	"strings"
	"sync"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Measures names the results that a study goes by. A table needs a column for each.
type Measures struct {
	Objectives []string
	// Others are those that constraints and the cost name. A complete trial may lack them.
	Others []string
	// Derived are those that formulas give. They need no column, and one that they have is not read.
	Derived []string
	// Sheet, unless empty, is the sheet of a workbook that holds the results.
	Sheet string
	// Pool, unless nil, holds the study's candidates. In a table that lists them all, a row with no result is no trial until it has a number.
	Pool *Pool
}

func (m Measures) names() []string { return slices.Concat(m.Objectives, m.Others) }

// ReadResults returns a table's trials, one a row, under the numbers that it gives them (see [ledger.Renumber]). The
// file may also be the JSON form of a []lode.Trial, or a table saved from Optuna.
//
// Values are read by their parameter's type but are not held to its bounds, steps
// or categories. A missing file gives an error that also matches fs.ErrNotExist.
func ReadResults(path string, space lode.Space, results Measures, edits ...Edit) ([]lode.Trial, error) {
	f, err := Load(path)
	if err != nil {
		return nil, err
	}
	return f.Results(space, results, edits...)
}

// Results is [ReadResults] for a file in memory.
func (f File) Results(space lode.Space, results Measures, edits ...Edit) ([]lode.Trial, error) {
	if !f.isWorkbook() && isJSON(f.Name, f.Data) {
		return parseJSON(f.Name, f.Data, space, queryFor(space, results, edits...))
	}
	_, trials, err := f.parseResults(space, results, edits...)
	return trials, err
}

func (f File) parseResults(space lode.Space, results Measures, edits ...Edit) (*table, []lode.Trial, error) {
	t, err := f.open(queryFor(space, results, edits...))
	if err != nil {
		return nil, nil, err
	}
	trials, err := t.trials(space, results)
	return t, trials, err
}

// resultColumns is where the parts of a trial stand in a table.
type resultColumns struct {
	parameters           []parameterColumn
	objectives, required []measureColumn
	state, reason        int
	// others hold numbers, and texts hold text in some row.
	others, texts []int
	bookkeeping
	// optunaSpace is the checked space, if the table is Optuna's.
	optunaSpace *spec.Spec
}

// measureColumn is where a result that the study names stands, and its noise.
type measureColumn struct {
	name         string
	index, noise int
	verdicts     func() verdicts
}

func (t *table) trials(space lode.Space, results Measures) ([]lode.Trial, error) {
	columns, err := t.resultColumns(space, results)
	if err != nil {
		return nil, err
	}
	trials := make([]lode.Trial, 0, len(t.rows))
	var found faults
	t.id, t.sources = t.idColumn(), make([]int, 0, len(t.rows))
	for i, r := range t.rows {
		if t.isUnused(r, columns) || t.isRemark(r, columns.parameters) {
			t.unused = append(t.unused, i)
			continue
		} else if t.isCutShort(r, columns) {
			continue
		}
		trial, err := t.trial(r, columns)
		if found.add(err); found.full() {
			break
		}
		trials, t.sources = append(trials, trial), append(t.sources, i)
	}
	if len(found) > 0 {
		return nil, found.err()
	}
	trials = t.dropCandidates(trials, space, results.Pool, columns.objectives[0].index)
	ledger.Renumber(trials)
	return trials, nil
}

// isUnused reports a row without a point or a result. Formulas and constants that were filled down ahead give it neither, unless they give a whole point.
func (t *table) isUnused(r row, c *resultColumns) bool {
	lacking := false
	for i := range c.parameters {
		p := &c.parameters[i]
		if !r.blank(p.index) && !t.hasFormula(place{p.index, r.number}) && !p.constant {
			return false
		}
		lacking = lacking || r.blank(p.index) && !p.conditional && p.past == nil && p.role == "" && !p.lists(blank)
	}
	// A result must not be lost for want of its point.
	return (lacking || holdsNoPoint(r, c.parameters)) && !slices.ContainsFunc(c.objectives, func(objective measureColumn) bool {
		at, text := place{objective.index, r.number}, t.text(r, objective.index)
		if t.hasFormula(at) {
			return r.isNumber(at.column) && magnitude(r, at.column) != 0 && len(t.inputs(at)) > 0
		}
		// An error is what remains of such a formula in a copy of the values.
		return text != "" && outcomeOf(text) != lode.Pending && !isSpreadsheetError(text)
	})
}

// trial reads a row, and goes on past a faulty cell to find the others.
func (t *table) trial(r row, c *resultColumns) (trial lode.Trial, err error) {
	if err := t.checkWidth(r); err != nil {
		return trial, err
	}
	var found faults
	trial.Params, err = t.point(r, c.parameters)
	unread := t.readOutcome(r, c, &trial)
	found.add(err, unread)
	if trial.State == lode.Complete || c.state != absent || unread != nil {
		found.add(t.readOtherResults(r, c, &trial))
	}
	found.add(t.readBookkeeping(r, c.bookkeeping, &trial))
	if id := t.text(r, t.id); id != "" && len(id) <= ledger.LongestText && r.kind(t.id) != kindUncalculated {
		trial.Text = ledger.Join(trial.Text, map[string]string{IDName: id})
	}
	if err == nil {
		found.add(t.checkRoles(r, c.parameters, trial))
	}
	return trial, found.err()
}

func (t *table) resultColumns(space lode.Space, results Measures) (*resultColumns, error) {
	c := &resultColumns{}
	var (
		found faults
		err   error
	)
	c.parameters, err = t.parameterColumns(space)
	found.add(err)
	c.objectives, c.required = t.measureColumns(results.Objectives, &found), t.measureColumns(results.Others, &found)
	if len(found) > 0 {
		return nil, found.err()
	}
	if c.state, err = t.optional(stateColumn); err != nil {
		return nil, err
	}
	if c.reason, err = t.optional(reasonColumn); err != nil {
		return nil, err
	}
	if c.bookkeeping, err = t.bookkeeping(); err != nil {
		return nil, err
	}
	if t.isOptunas() {
		c.optunaSpace, _ = spec.New(space, spec.Options{}) // That of a related study does not check, and any value may be missing there.
	}
	if c.state != absent {
		c.others, err = t.otherResultColumns(c)
	}
	return c, err
}

func (t *table) measureColumns(names []string, found *faults) (columns []measureColumn) {
	for _, name := range names {
		index, err := t.required(name)
		noise, noiseErr := t.optional(name + noiseSuffix)
		found.add(err, noiseErr)
		t.readAsNumbers(index)
		t.readAsNumbers(noise)
		column := measureColumn{name: name, index: index, noise: noise}
		column.verdicts = sync.OnceValue(func() verdicts { return t.verdictsOf(index) })
		columns = append(columns, column)
	}
	return columns
}

func (t *table) otherResultColumns(c *resultColumns) ([]int, error) {
	claimed := map[int]bool{}
	for _, measure := range slices.Concat(c.objectives, c.required) {
		claimed[measure.index], claimed[measure.noise] = true, true
	}
	for _, parameter := range c.parameters {
		claimed[parameter.index] = true
	}
	var others []int
	seen := map[string]int{}
	for column, name := range t.names {
		if claimed[column] || name == "" || isOwn(name) {
			continue
		}
		isText := slices.ContainsFunc(t.rows, func(r row) bool {
			return !r.blank(column) && !r.isNumber(column) && outcomeOf(t.text(r, column)) == ""
		})
		first, repeated := seen[name]
		switch {
		case isText && !repeated && !strings.HasSuffix(name, noiseSuffix):
			c.texts = append(c.texts, column)
		case isText:
		case repeated:
			return nil, t.duplicate(first, column)
		default:
			seen[name], others = column, append(others, column)
		}
	}
	return others, nil
}

func (t *table) readOtherResults(r row, c *resultColumns, trial *lode.Trial) error {
	var found faults
	for _, measure := range c.required {
		_, err := t.readMeasure(r, measure, trial)
		found.add(err)
	}
	for _, measures := range [...][]measureColumn{c.objectives, c.required} {
		for _, measure := range measures {
			sd, given, err := t.noise(r, measure.noise)
			if found.add(err); given {
				setResult(trial, measure.name+noiseSuffix, sd)
			}
		}
	}
	for _, column := range c.others {
		if r.isNumber(column) {
			value, err := t.number(r, column)
			found.add(err)
			setResult(trial, t.names[column], value)
		}
	}
	for _, column := range c.texts {
		name, text := t.names[column], t.text(r, column)
		if _, isNumber := trial.Results[name]; text != "" && !isNumber && len(text) <= ledger.LongestText {
			trial.Text = ledger.Join(trial.Text, map[string]string{name: text})
		}
	}
	return found.err()
}

func setResult(trial *lode.Trial, name string, value float64) {
	if trial.Results == nil {
		trial.Results = lode.Results{}
	}
	trial.Results[name] = value
}
