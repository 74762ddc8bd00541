package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// Draft is a study as a table alone suggests it.
type Draft struct {
	Space     lode.Space
	Objective lode.Objective
	// Further holds the objectives after the first.
	Further []lode.Objective
	// Constraints are expressions that every row obeys, such as "a + b + c == 1".
	Constraints []string
	// Descriptors holds, under a parameter's name, the path of its table as the study file is to give it.
	Descriptors map[string]string
	// Sheet is the one that was read, of a workbook that has several.
	Sheet string
	// Candidates, unless empty, is the table that was read, as the study file is to name it: most of
	// its rows are yet to be chosen from. Example is one of them, which can stand in for the file.
	Candidates string
	Example    lode.Params
	// Remarks are sentences for the user: the guess, and each column left out, with the reason.
	Remarks []string
}

// Describe drafts a study from a table of results, which [File.Results] can then
// read with it. An objective without a name is guessed, and so is a workbook's sheet.
func (f File) Describe(sheet string, objective lode.Objective, further ...lode.Objective) (*Draft, error) {
	q := query{sheet: sheet}
	if objective.Name != "" {
		q.results = measuresOf(objective, further)
	}
	t, err := f.open(q)
	if err != nil {
		return nil, err
	}
	return t.draft(objective, further...)
}

func measuresOf(first lode.Objective, further []lode.Objective) Measures {
	measures := Measures{Objectives: []string{first.Name}}
	for _, objective := range further {
		measures.Objectives = append(measures.Objectives, objective.Name)
	}
	return measures
}

func (t *table) draft(objective lode.Objective, further ...lode.Objective) (*Draft, error) {
	t.takeUnitsOff(0)
	rows, err := t.trialRows()
	if err != nil {
		return nil, err
	}
	profiles := t.profiles(rows)
	d := &Draft{Objective: objective}
	if t.sheets > 1 {
		d.Sheet = t.sheet
	}
	goal, err := t.chooseObjective(d, profiles)
	if err != nil {
		return nil, err
	}
	for _, objective := range further {
		column, err := t.required(objective.Name)
		if err != nil {
			return nil, err
		}
		objective.Name, profiles[column].chosen = t.names[column], true
		d.Further = append(d.Further, objective)
	}
	const fewestInScope = 12 // Fewer are a planned batch.
	waiting, marked := t.waitingRows(rows, goal)
	isScope := marked >= fewestInScope && 2*marked > len(rows)
	s := t.selectSettings(rows, profiles, goal, 2*marked > len(rows))
	s.explain(d)
	numbers, err := s.draftSpace(d)
	if err != nil {
		return nil, err
	}
	if !isScope {
		d.findMixture(numbers)
	}
	if t.isOptunas() {
		if err := t.explainBlanks(d, rows); err != nil {
			return nil, err
		}
	}
	if len(d.Space) == 0 {
		return nil, invalidf("%s: no column can serve as a parameter. %s", t.place(), strings.Join(d.Remarks, " "))
	}
	t.query = queryFor(d.Space, measuresOf(d.Objective, d.Further))
	trials, err := t.trials(d.Space, t.query.results)
	isScope = isScope || t.listed != nil && 2*waiting > len(rows)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(t.keys, stateColumn) && (isScope || 2*waiting > len(rows) && listsEveryPoint(d.Space, trials)) {
		columns, _ := t.parameterColumns(d.Space) // All of it has just been read.
		d.Candidates = t.path
		d.Example, _ = t.point(rows[0], columns)
		d.remarkf("%d of the %d rows have no result, so they are taken for candidates to choose from. If they are under way, remove \"candidates\".", waiting, len(rows))
	}
	return d, nil
}

// draftSpace gives a draft its parameters. For each it returns the column's numbers, or nil if it has anything else.
func (s *selection) draftSpace(d *Draft) (numbers [][]float64, err error) {
	for _, p := range s.settings() {
		if _, err := s.optional(p.name); err != nil { // two columns of one name
			return nil, err
		}
		parameter := lode.Parameter{Name: p.name}
		var values []float64
		if p.texts > 0 {
			parameter.Values = s.categories(s.rows, p.column, fold)
			if len(parameter.Values) < p.distinct && !slices.Contains(parameter.Values, lode.Bool(true)) {
				d.remarkf("In %s, spellings that differ only in case count as one; list both if they are two.", quote(p.name))
			}
			s.describe(d, &parameter, p)
		} else if values = s.numbers(s.rows, p.column); s.tieOf(p).byLevels {
			parameter = lode.Levels(p.name, slices.Compact(slices.Sorted(slices.Values(values)))...)
		} else {
			parameter = numericParameter(p.name, values, !p.suggested)
		}
		if len(values) < len(s.rows) {
			values = nil // With blanks it is no part of a mixture.
		}
		d.Space, numbers = append(d.Space, parameter), append(numbers, values)
	}
	return numbers, nil
}

// trialRows leaves out rows that hold only a run number, a date or a lone remark,
// which would make every column seem to have a gap.
func (t *table) trialRows() ([]row, error) {
	if !slices.ContainsFunc(t.names, isName) {
		return nil, t.rowErrorf(t.header, "no header; put a row of names above the numbers")
	}
	relevant := slices.DeleteFunc(t.profiles(t.rows), func(p profile) bool { return p.irrelevance() != "" })
	fewest := 2
	if len(relevant) <= 2 {
		fewest = 1 // a pending trial of one parameter
	}
	var (
		rows  []row
		found faults
	)
	for _, r := range t.rows {
		found.add(t.checkWidth(r))
		filled, calculated, zeros := 0, 0, 0
		for _, p := range relevant {
			if !r.blank(p.column) {
				text := t.text(r, p.column)
				filled, calculated = filled+1, calculated+btoi(t.hasFormula(place{p.column, r.number}) || isSpreadsheetError(text))
				zeros += btoi(text == "0" && !t.hasFormula(place{p.column, r.number}))
			}
		}
		// Formulas may have been filled down over rows that are not yet in use. A copy of the values has zeros and errors there.
		if filled-calculated >= fewest && filled > calculated+zeros || filled >= fewest && 4*filled > 3*len(relevant) {
			rows = append(rows, r)
		}
	}
	if len(found) > 0 {
		return nil, found.err()
	}
	if len(rows) == 0 {
		return nil, t.rowErrorf(t.header, "no trial under this header to draft a study from")
	}
	return rows, nil
}

// numbers passes over a faulty cell, which the reading of the whole table then lists with the others.
func (t *table) numbers(rows []row, column int) (values []float64) {
	for _, r := range rows {
		if value := t.plainValue(r, column); value.IsNumber() {
			values = append(values, value.Float())
		}
	}
	return values
}

// chooseObjective completes the draft's objective, and returns its column.
func (t *table) chooseObjective(d *Draft, profiles []profile) (int, error) {
	if d.Objective.Name != "" {
		column, err := t.required(d.Objective.Name)
		if err == nil {
			d.Objective.Name = t.names[column]
		}
		return column, err
	}
	// Results tend to come last, so the last of equals wins.
	best := slices.MaxFunc(profiles, func(a, b profile) int {
		return cmp.Or(cmp.Compare(a.promise(), b.promise()), cmp.Compare(a.standing(), b.standing()), cmp.Compare(a.column, b.column))
	})
	if best.promise() == 0 {
		return absent, invalidf("%s: no column of numbers looks like a result; name one with --minimize or --maximize", t.place())
	}
	d.Objective = lode.Objective{Name: best.name, Maximize: best.seemsMaximized()}
	verb := "minimise"
	if d.Objective.Maximize {
		verb = "maximise"
	}
	d.remarkf("Guessed that the aim is to %s %s.", verb, quote(best.name))
	return best.column, nil
}

func (d *Draft) remarkf(format string, args ...any) {
	d.Remarks = append(d.Remarks, fmt.Sprintf(format, args...))
}
