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
	var numbers [][]float64
	for _, p := range d.chooseParameters(profiles, goal) {
		if _, err := t.optional(p.name); err != nil { // two columns of one name
			return nil, err
		}
		parameter := lode.Parameter{Name: p.name}
		var values []float64
		if p.texts > 0 {
			parameter.Values = t.categories(rows, p.column, fold)
			if len(parameter.Values) < p.distinct && !slices.Contains(parameter.Values, lode.Bool(true)) {
				d.remarkf("In %s, spellings that differ only in case count as one; list both if they are two.", quote(p.name))
			}
		} else {
			if values, err = t.numbers(rows, p.column); err != nil {
				return nil, err
			}
			parameter = numericParameter(p.name, values)
		}
		if len(values) < len(rows) {
			values = nil // With blanks it is no part of a mixture.
		}
		d.Space, numbers = append(d.Space, parameter), append(numbers, values)
	}
	d.findMixture(numbers)
	if t.isOptunas() {
		if err := t.explainBlanks(d, rows); err != nil {
			return nil, err
		}
	}
	if len(d.Space) == 0 {
		return nil, invalidf("%s: no column can serve as a parameter. %s", t.place(), strings.Join(d.Remarks, " "))
	}
	t.query = queryFor(d.Space, measuresOf(d.Objective, d.Further))
	if _, err := t.trials(d.Space, t.query.results); err != nil {
		return nil, err
	}
	return d, nil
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
	var rows []row
	for _, r := range t.rows {
		if err := t.checkWidth(r); err != nil {
			return nil, err
		}
		filled := 0
		for _, p := range relevant {
			if !r.blank(p.column) {
				filled++
			}
		}
		if filled >= fewest {
			rows = append(rows, r)
		}
	}
	if len(rows) == 0 {
		return nil, t.rowErrorf(t.header, "no trial under this header to draft a study from")
	}
	return rows, nil
}

func (t *table) numbers(rows []row, column int) ([]float64, error) {
	var values []float64
	for _, r := range rows {
		if r.blank(column) {
			continue
		}
		value, err := t.number(r, column)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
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
		return cmp.Or(cmp.Compare(a.promise(), b.promise()), cmp.Compare(a.column, b.column))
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

func (d *Draft) chooseParameters(profiles []profile, goal int) []profile {
	others := slices.Delete(slices.Clone(profiles), goal, goal+1)
	others = slices.DeleteFunc(others, func(p profile) bool { return p.chosen })
	// A sweep over 1, 2, 3 and so on is no run number if nothing else was varied.
	isSweep := !slices.ContainsFunc(others, func(p profile) bool { return p.objection() == "" && !p.counts })
	// In a table that lode exported, the results follow the parameters.
	isExport := profiles[0].name == numberColumn
	var chosen []profile
	for _, p := range others {
		p.measured = p.measured || isExport && p.column > goal
		objection := p.objection()
		if objection == "" && p.counts && !isSweep {
			objection = "it counts the rows"
		}
		switch {
		case objection == "":
			if len(chosen) > 0 && chosen[len(chosen)-1].column < goal && goal < p.column {
				d.remarkf("%s stands after the objective; remove it and any that follow if they are measured, not set.", quote(p.name))
			}
			chosen = append(chosen, p)
		case p.name != "":
			d.remarkf("Left out %s: %s.", quote(p.name), objection)
		case p.filled() > 0:
			d.remarkf("Left out column %d: %s.", p.column+1, objection)
		}
	}
	return chosen
}

func (d *Draft) remarkf(format string, args ...any) {
	d.Remarks = append(d.Remarks, fmt.Sprintf(format, args...))
}
