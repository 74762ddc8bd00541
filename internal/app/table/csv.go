package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// layout is how a text file is written.
type layout struct {
	text      string // the whole file, decoded
	separator rune
	lineEnd   string
}

// separators are tried in this order, and the last of equals wins. The comma
// comes first because it is the likeliest to stand inside a cell.
const separators = ",|;\t"

func decode(path string, data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		return "", invalidf(`%s, row %d: not UTF-8 text; save the file as "CSV UTF-8" or as .xlsx`, path, firstUndecodedLine(decoded))
	}
	return string(decoded), nil
}

func firstUndecodedLine(data []byte) int {
	number := 1
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			break
		}
		number++
	}
	return number
}

func parseText(path string, data []byte, q query) (*table, error) {
	text, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	t := &table{path: path, query: q, layout: &layout{text: text, lineEnd: firstLineEnd(text)}}
	if t.layout.lineEnd == "\r" {
		// encoding/csv knows no lone carriage return. No offset changes.
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if countCells(text) > maxCells {
		return nil, tooManyCells(path)
	}
	separator, declared := declaredSeparator(text)
	if !declared {
		separator = t.findSeparator(text)
	}
	t.layout.separator = separator
	rows, err := t.scan(text, separator, maxRows+headRows+1)
	if err != nil {
		return nil, err
	}
	if len(rows) > maxRows+headRows {
		return nil, tooManyRows(path)
	}
	if declared && len(rows) > 0 {
		rows = rows[1:]
	}
	if err := t.divide(rows); err != nil {
		return nil, err
	}
	return t, nil
}

func firstLineEnd(text string) string {
	i := strings.IndexAny(text, "\r\n")
	switch {
	case i < 0 || text[i] == '\n':
		return "\n"
	case strings.HasPrefix(strings.TrimLeft(text[i:], "\r"), "\n"):
		return "\r\n"
	default:
		return "\r"
	}
}

// countCells returns about the most cells that any separator would make.
func countCells(text string) int {
	most := 0
	for _, separator := range separators {
		most = max(most, strings.Count(text, string(separator)))
	}
	return most
}

// declaredSeparator reads a first line such as "sep=;", which Excel obeys.
func declaredSeparator(text string) (separator rune, declared bool) {
	line, _, _ := strings.Cut(text, "\n")
	line = strings.Trim(line, "\"\r")
	const prefix = "sep="
	if len(line) <= len(prefix) || !strings.EqualFold(line[:len(prefix)], prefix) {
		return 0, false
	}
	separator = rune(line[len(prefix)])
	return separator, strings.ContainsRune(separators, separator)
}

func (t *table) findSeparator(text string) rune {
	var (
		best    rune
		bestFit fit
	)
	for _, separator := range separators {
		if bestFit.found > 1 && !strings.ContainsRune(text, separator) {
			continue // It would make one column.
		}
		// A wrong separator may well misplace the quotes; the rows before that still count.
		rows, _ := t.scan(text, separator, headRows)
		if f := findHeader(rows, t.query); best == 0 || f.compare(bestFit) >= 0 {
			best, bestFit = separator, f
		}
	}
	return best
}

// scan returns up to limit rows that are not empty. With an error, it returns those before the fault.
func (t *table) scan(text string, separator rune, limit int) ([]row, error) {
	reader := newCSVReader(text, separator)
	rows := make([]row, 0, min(limit, strings.Count(text[:min(len(text), limit*100)], "\n")+1))
	number := 0
	for len(rows) < limit {
		start := int(reader.InputOffset())
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		read := text[start:reader.InputOffset()]
		record := strings.TrimLeft(read, "\r\n")
		number += 1 + strings.Count(read[:len(read)-len(record)], "\n")
		if errors.Is(err, csv.ErrBareQuote) {
			// As in 5" disc. Leniency is kept to this line: over a whole file,
			// it would let a quote that is never closed swallow the rows after it.
			lenient := newCSVReader(record, separator)
			lenient.LazyQuotes = true
			cells, err = lenient.Read()
		}
		r := row{number: number, start: start + len(read) - len(record), end: start + len(strings.TrimRight(read, "\r\n")), cells: cells}
		if err != nil {
			return rows, t.rowErrorf(r, "cell %d opens a quote that does not close at its end; write a quote inside quotes twice", len(cells)+1)
		}
		if !r.empty() {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

func newCSVReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return reader
}

// checkWidth refuses a row of a text file with more cells than the header, since
// they may have shifted. A shorter row merely ends in blanks.
func (t *table) checkWidth(r row) error {
	width := len(t.names)
	if t.layout == nil || len(r.cells) <= width || !slices.ContainsFunc(r.cells[width:], isFilled) {
		return nil
	}
	return t.rowErrorf(r, "%d cells under a header of %d; put quotes around a cell that holds %q",
		len(r.cells), width, string(t.layout.separator))
}
