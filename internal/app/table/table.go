// Package table reads and writes the tables that users keep: results, points and
// pools of candidates, as CSV, TSV or xlsx.
//
// A table is read whole or not at all. Every fault in one matches [lode.ErrInvalid]
// and names the file, the row, the column and the cause.
package table

import "slices"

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
	// sheets counts those of the workbook.
	sheets int
	// layout is how a text file is written; it is nil for a workbook.
	layout *layout
	query  query
	header row
	// names holds the name that each column answers to, and keys the same folded.
	names, keys []string
	// rows leaves out empty rows, comments and repeats of the header.
	rows []row
	// givenRows holds the number of each row that gave a trial.
	givenRows []int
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

func tooLarge(path string) error {
	return invalidf("%s: larger than the limit of %d MB unpacked", path, maxBytes>>20)
}

func tooManyRows(path string) error {
	return invalidf("%s: more than the limit of a million rows", path)
}

func tooManyCells(path string) error {
	return invalidf("%s: more than the limit of %d million cells", path, maxCells/1_000_000)
}
