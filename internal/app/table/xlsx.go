package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

// workbook is an open xlsx file.
type workbook struct {
	*excelize.File
	path    string
	formats map[int]numberFormat // by style
}

// withWorkbook opens a workbook for the length of a call.
func withWorkbook(path string, data []byte, use func(*workbook) error) (err error) {
	// excelize indexes by what a file claims, so a damaged one can make it panic.
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(path, fmt.Errorf("%v", cause))
		}
	}()
	if err := checkArchive(path, data); err != nil {
		return err
	}
	// With both limits equal, nothing is unpacked into temporary files.
	file, err := excelize.OpenReader(bytes.NewReader(data),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: maxBytes, UnzipXMLSizeLimit: maxBytes})
	if err != nil {
		return damaged(path, err)
	}
	defer file.Close() //nolint:errcheck // it holds only memory
	return use(&workbook{File: file, path: path, formats: map[int]numberFormat{}})
}

func damaged(path string, cause error) error {
	return invalidf("%s: the workbook is damaged (%w); open it in a spreadsheet program and save it again", path, cause)
}

func parseWorkbook(path string, data []byte, q query) (*table, error) {
	t := &table{path: path, query: q}
	err := withWorkbook(path, data, func(w *workbook) (err error) {
		if err := w.checkSheets(); err != nil {
			return err
		}
		if t.sheet, err = w.findSheet(q); err != nil {
			return err
		}
		rows, err := w.scan(t.sheet, excelize.TotalRows)
		if err != nil {
			return err
		}
		if rows, err = w.interpret(t.sheet, rows); err != nil {
			return damaged(path, err)
		}
		return t.divide(rows)
	})
	return t, err
}

// findSheet returns the sheet that best answers a query. It never chooses
// between two that hold trials, as that would silently drop some.
func (w *workbook) findSheet(q query) (string, error) {
	type candidate struct {
		name string
		fit  fit
		// priority is 1 for rows under the header, and 2 more for a sheet that is not hidden.
		priority int
	}
	var candidates []candidate
	for _, name := range w.GetSheetList() {
		rows, err := w.scan(name, headRows)
		if err != nil {
			return "", err
		}
		c := candidate{name: name, fit: findHeader(rows, q)}
		if len(rows) > c.fit.index+1 {
			c.priority++
		}
		if visible, _ := w.GetSheetVisible(name); visible && len(rows) > 0 {
			c.priority += 2
		}
		candidates = append(candidates, c)
	}
	if len(candidates) == 0 {
		return "", damaged(w.path, errors.New("it has no sheet"))
	}
	rank := func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.fit.found, a.fit.found), cmp.Compare(b.priority, a.priority))
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(rank(a, b), b.fit.compare(a.fit)) })
	best := candidates[0]
	if len(candidates) > 1 && len(q.parameters) > 0 && best.fit.found == len(q.names()) &&
		best.priority%2 == 1 && rank(best, candidates[1]) == 0 {
		return "", invalidf("%s: sheets %q and %q both have rows under the study's columns; join them, or hide the one not to be read",
			w.path, best.name, candidates[1].name)
	}
	return best.name, nil
}

// scan returns up to limit rows that have a value or a formula, as they are stored.
func (w *workbook) scan(sheet string, limit int) ([]row, error) {
	iterator, err := w.Rows(sheet)
	if err != nil {
		return nil, damaged(w.path, err)
	}
	var rows []row
	total := 0
	for number := 1; len(rows) < limit && iterator.Next(); number++ {
		cells, err := iterator.Columns()
		if err != nil {
			return nil, damaged(w.path, err)
		}
		if total += len(cells); total > maxCells {
			return nil, tooManyCells(w.path)
		}
		if len(cells) > 0 {
			rows = append(rows, row{number: number, cells: cells})
		}
	}
	if err := iterator.Close(); err != nil {
		return nil, damaged(w.path, err)
	}
	return rows, nil
}
