package table

import (
	"bytes"
	"fmt"

	"github.com/xuri/excelize/v2"
)

// workbook is an open xlsx file.
type workbook struct {
	*excelize.File
	path    string
	formats map[int]numberFormat // by style
	parts   map[string]string    // by sheet
	// sheets holds those that were looked into, under their names in lower case.
	sheets map[string]*worksheet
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
	return use(&workbook{File: file, path: path, formats: map[int]numberFormat{}, sheets: map[string]*worksheet{}})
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
		t.sheets = len(w.worksheets())
		rows, err := w.scan(t.sheet, excelize.TotalRows)
		if err != nil {
			return err
		}
		if rows, err = t.interpret(w, rows); err != nil {
			return damaged(path, err)
		}
		return t.divide(rows)
	})
	return t, err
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
