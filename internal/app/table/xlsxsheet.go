package table

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// sheetFit says how well a sheet answers a query.
type sheetFit struct {
	name string
	fit  fit
	// preferred is 1 for the sheet that the query hints at, and 2 for a list of candidates where one is sought.
	preferred int
	// priority is 1 for rows under the header, and 2 more for a sheet that is not hidden.
	priority int
}

// findSheet returns the sheet that a query names, or else the one that answers it best.
// It never chooses between two that hold trials, as that would silently drop some.
func (w *workbook) findSheet(q query) (string, error) {
	names := w.worksheets()
	if len(names) == 0 {
		return "", damaged(w.path, errors.New("it has no sheet"))
	}
	if q.sheet != "" {
		return w.sheetNamed(q.sheet)
	}
	sheets := make([]sheetFit, len(names))
	for i, name := range names {
		var err error
		if sheets[i], err = w.fitOf(name, q); err != nil {
			return "", err
		}
	}
	rank := func(a, b sheetFit) int {
		return cmp.Or(cmp.Compare(b.fit.found, a.fit.found), cmp.Compare(b.priority, a.priority), cmp.Compare(b.preferred, a.preferred))
	}
	slices.SortStableFunc(sheets, func(a, b sheetFit) int { return cmp.Or(rank(a, b), b.fit.compare(a.fit)) })
	best := sheets[0]
	if len(sheets) > 1 && len(q.parameters) > 0 && best.fit.found == len(q.names()) && best.priority%2 == 1 && rank(best, sheets[1]) == 0 {
		advice := `say which to read with "sheet: NAME" in the study file, or with --sheet`
		if q.results.Objectives == nil || q.hint != "" {
			advice = "hide the one not to be read"
		}
		return "", invalidf("%s: sheets %q and %q both have rows under the study's columns; %s", w.path, best.name, sheets[1].name, advice)
	}
	return best.name, nil
}

func (w *workbook) fitOf(sheet string, q query) (sheetFit, error) {
	rows, err := w.scan(sheet, headRows)
	if err != nil {
		return sheetFit{}, err
	}
	s := sheetFit{name: sheet, fit: findHeader(rows, q)}
	if len(rows) > s.fit.index+1 {
		s.priority++
	}
	if visible, _ := w.GetSheetVisible(sheet); visible && len(rows) > 0 {
		s.priority += 2
	}
	if q.without != "" && len(rows) > 0 && !slices.ContainsFunc(rows[s.fit.index].cells, func(cell string) bool { return fold(cell) == fold(q.without) }) {
		s.preferred = 2
	} else if fold(sheet) == fold(q.hint) {
		s.preferred = 1
	}
	return s, nil
}

// worksheets leaves out the sheets that hold only a chart.
func (w *workbook) worksheets() []string {
	return slices.DeleteFunc(w.GetSheetList(), func(name string) bool { return strings.Contains(w.partOf(name), "chartsheets/") })
}

func (w *workbook) sheetNamed(wanted string) (string, error) {
	names := w.worksheets()
	if slices.Contains(names, wanted) {
		return wanted, nil
	}
	if i := slices.IndexFunc(names, func(name string) bool { return fold(name) == fold(wanted) }); i >= 0 {
		return names[i], nil
	}
	return "", invalidf("%s: no sheet is named %s; it has %s", w.path, quote(wanted), quoteAll(names))
}
