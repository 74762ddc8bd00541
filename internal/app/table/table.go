// Package table reads and writes the tables that users keep: results, points and
// pools of candidates, as CSV, TSV or xlsx.
//
// A table is read whole or not at all. Every fault in one matches [lode.ErrInvalid]
// and names the file, the row, the column and the cause.
package table

import (
	"slices"

	"github.com/lode/lode"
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
	// sheets counts those of the workbook.
	sheets int
	// worksheet is nil for a text file. Of its formulas, waits has those that lack
	// an input, and outdated those whose stored value is not what they give.
	worksheet *worksheet
	waits     map[place]waiting
	outdated  []place
	// excelTable is the one that holds the rows, if any.
	excelTable *excelTable
	// layout is how a text file is written; it is nil for a workbook.
	layout *layout
	query  query
	header row
	// names holds the name that each column answers to, and keys the same folded.
	names, keys []string
	// rows leaves out empty rows, comments and repeats of the header.
	rows []row
	// legends are the rows of units or types, and skipped the other rows with cells in the table's columns that are no trials.
	legends, skipped []row
	// below holds every row of a workbook from the header down.
	below []row
	// last is the file's last row that is not empty.
	last row
	// marks caches what each column, and under allColumns the table, shows of its notation.
	marks map[int]marks
	// units holds the unit of each column that was read as numbers, with the space before it, and
	// doubts what is wrong with a number that is written unlike the rest of its column.
	units  map[int]string
	doubts map[place]string
	// aside marks the columns of a side calculation.
	aside []bool

	// The rest is known once the rows have been read as trials. id is the column that names them, or absent.
	id int
	// These index rows: sources that of each trial, unused those with no point, and listed those of a scope file's candidates, by point.
	sources, unused []int
	listed          map[string][]int
	// scope holds the parameters that make such a point.
	scope lode.Space
}

// row is one row of a file.
type row struct {
	number int // from 1, as a spreadsheet shows it
	// In a text file, start is the offset of the row, and end that of its line end.
	start, end int
	cells      []string
	kinds      []kind // nil in a text file
}

// kind is what a workbook says that a cell holds.
type kind uint8

const (
	kindText    kind = iota
	kindPercent      // a number, which is a hundred times what is stored
	kindNumber
	kindDate
	kindUncalculated // a formula whose value neither the file nor lode knows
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
