// Package table reads and writes the tables that users keep: results, points and
// pools of candidates, as CSV, TSV or xlsx.
//
// A table is read whole or not at all. Every fault in one matches [lode.ErrInvalid]
// and names the file, the row, the column and the cause.
package table

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

const (
	maxRows  = 1_000_000
	maxBytes = 256 << 20
	// maxCells bounds memory where bytes do not: an empty cell takes one byte of a
	// file, or none, and sixteen once read.
	maxCells = 64_000_000
	// headRows is how many rows that are not empty are searched for the header.
	headRows = 50
)

// table is a header and the rows under it, not yet given any meaning.
type table struct {
	path  string
	sheet string // empty unless the file is a workbook
	// layout is how a text file is written; it is nil for a workbook.
	layout *layout
	query  query
	header row
	// names holds the name that each column answers to, and keys the same folded.
	names, keys []string
	// rows leaves out empty rows, comments and repeats of the header.
	rows []row
	// last is the file's last row that is not empty.
	last row
	// marks caches what each column, and under allColumns the table, shows of its notation.
	marks map[int]marks
}

// row is one row of a file.
type row struct {
	number int // from 1, as a spreadsheet shows it
	end    int // in a text file, the offset of the row's line end
	cells  []string
	kinds  []kind // nil in a text file
}

// kind is what a workbook says that a cell holds.
type kind uint8

const (
	kindText kind = iota
	kindNumber
	kindDate
	kindUncalculated // a formula that was saved without its value
)

// absent stands for a column that the table does not have. Its cells are blank.
const absent = -1

func (r row) cell(column int) string {
	if column == absent || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) kind(column int) kind {
	if column == absent || column >= len(r.kinds) {
		return kindText
	}
	return r.kinds[column]
}

func (r row) blank(column int) bool { return trim(r.cell(column)) == "" }

func (r row) empty() bool { return !slices.ContainsFunc(r.cells, isFilled) }

func isFilled(cell string) bool { return trim(cell) != "" }

// open reads the table in a file that best answers a query.
func open(path string, q query) (*table, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, data, q)
}

// parse goes by a file's content, since its name often lies.
func parse(path string, data []byte, q query) (*table, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return parseWorkbook(path, data, q)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, invalidf("%s: this is an old .xls workbook, or one with a password; %s", path, saveAsAdvice)
	case isJSON(path, data):
		return nil, invalidf("%s: this is JSON, where CSV, TSV or xlsx is needed", path)
	default:
		return parseText(path, data, q)
	}
}

const saveAsAdvice = "save it as plain .xlsx or as CSV"

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close() //nolint:errcheck // nothing was written
	info, err := file.Stat()
	if err != nil {
		return nil, unreadable(path, err)
	}
	if info.Size() > maxBytes {
		return nil, tooLarge(path)
	}
	// A pipe has no size, so the read is bounded as well.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, maxBytes+1)); err != nil {
		return nil, unreadable(path, err)
	}
	if data.Len() > maxBytes {
		return nil, tooLarge(path)
	}
	return data.Bytes(), nil
}

func unreadable(path string, err error) error {
	return invalidf("%s: cannot be read: %w", path, withoutPath(err))
}

// withoutPath strips the operation and path from an error of the file system.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}

func tooLarge(path string) error {
	return invalidf("%s: larger than the limit of %d MB unpacked", path, maxBytes>>20)
}

func tooManyRows(path string) error {
	return invalidf("%s: more than the limit of a million rows", path)
}

func tooManyCells(path string) error {
	return invalidf("%s: more than the limit of %d million cells", path, maxCells/1_000_000)
}
