package table

import (
	"slices"

	"github.com/lode/lode"
)

// Earlier is like [File.Results] for the table of a related study, which may lack any of the
// parameters and results, or a parameter's value in some rows. It needs one parameter and one result.
func (f File) Earlier(space lode.Space, results Measures, edits ...Edit) ([]lode.Trial, error) {
	space = slices.Clone(space)
	for i := range space {
		space[i].When, space[i].Role = "optional", "" // The reader asks only whether there is a condition.
	}
	q := queryFor(space, results, edits...)
	q.sheet, q.hint = "", results.Sheet // It is another workbook, though perhaps laid out alike.
	if !f.isWorkbook() && isJSON(f.Name, f.Data) {
		return parseJSON(f.Name, f.Data, space, q)
	}
	t, err := f.open(q)
	if err != nil {
		return nil, err
	}
	lacks := func(name string) bool {
		column, err := t.optional(name)
		return column == absent && err == nil
	}
	if !slices.ContainsFunc(space, func(p lode.Parameter) bool { return !lacks(p.Name) }) {
		_, err := t.required(space[0].Name)
		return nil, err
	}
	space = slices.DeleteFunc(space, func(p lode.Parameter) bool { return lacks(p.Name) && q.editOf(p.Name).Past == nil })
	present := slices.DeleteFunc(slices.Concat(results.names(), results.Derived), lacks)
	if len(present) == 0 {
		_, err := t.required(results.Objectives[0])
		return nil, err
	}
	// The first says how a trial ended.
	return t.trials(space, Measures{Objectives: present[:1], Others: present[1:]})
}
