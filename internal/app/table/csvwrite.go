package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/lode/lode"
)

// WriteCSV writes a table for a program to read: commas, line feeds, and no text escaped.
func WriteCSV(w io.Writer, header []string, rows [][]string) error {
	writer := csv.NewWriter(w)
	if err := writer.Write(header); err != nil {
		return err
	}
	return writer.WriteAll(rows)
}

// cellText spells a value with a decimal point, neither escaped nor quoted.
func cellText(value lode.Value) string {
	if value.IsNumber() {
		return formatNumber(value.Float())
	}
	return value.String()
}

// field spells a value for a column of a text file.
func (t *table) field(value lode.Value, column int) string {
	separator := string(t.layout.separator)
	text := cellText(value)
	if value.IsNumber() {
		text = t.inNotation(text, column) + t.units[column]
	} else {
		// Every separator is quoted: a spreadsheet that splits at another one
		// than the file's could otherwise start a cell with a formula.
		text, separator = escape(text), separators
	}
	if strings.ContainsAny(text, separator) || strings.ContainsAny(text, "\"\r\n") || text != trim(text) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// inNotation gives a plain number the decimal mark of its column.
func (t *table) inNotation(plain string, column int) string {
	mark := t.decimalMark(column)
	if mark != decimalPoint && mark != decimalComma && mayBeThousands(plain) {
		plain += "0" // nothing else in the file would decide it
	}
	if mark == decimalComma || mark == 0 {
		return strings.Replace(plain, ".", ",", 1)
	}
	return plain
}

func (t *table) line(record []lode.Value) string {
	fields := make([]string, len(record))
	for column, value := range record {
		fields[column] = t.field(value, column)
	}
	return strings.Join(fields, string(t.layout.separator))
}

// extendText keeps every cell of the file as it is written.
func (t *table) extendText(data []byte, a *addition) ([]byte, error) {
	var out bytes.Buffer
	text, separator, copied := t.layout.text, string(t.layout.separator), 0
	copyThrough := func(end int) {
		out.WriteString(text[copied:end])
		copied = end
	}
	if len(a.names) > 0 {
		copyThrough(t.header.end)
		out.WriteString(separator + t.line(texts(a.names)))
	}
	entries := a.entries
	for _, r := range slices.Concat(t.legends, t.rows) {
		if len(entries) > 0 && entries[0].number == r.number {
			copyThrough(r.start)
			out.WriteString(t.filledIn(r, entries[0].values))
			copied, entries = r.end, entries[1:]
		} else if len(a.names) > 0 {
			copyThrough(r.end)
			out.WriteString(strings.Repeat(separator, max(0, a.width()-len(r.cells))))
		}
	}
	copyThrough(t.last.end)
	for _, e := range entries {
		out.WriteString(t.layout.lineEnd + t.line(e.values))
	}
	if out.WriteString(text[copied:]); copied == len(text) {
		out.WriteString(t.layout.lineEnd)
	}
	return encodedLike(data, out.Bytes())
}

// filledIn returns a row's text with the values that are not blank in place of its cells.
func (t *table) filledIn(r row, values []lode.Value) string {
	separator := string(t.layout.separator)
	pieces := strings.Split(t.layout.text[r.start:r.end], separator)
	fields := make([]string, max(len(r.cells), len(values)))
	for column := range fields {
		// A cell takes one piece, and one more for each separator inside its quotes.
		taken := min(1+strings.Count(r.cell(column), separator), len(pieces))
		fields[column], pieces = strings.Join(pieces[:taken], separator), pieces[taken:]
		if column < len(values) && values[column] != blank {
			fields[column] = t.field(values[column], column)
		}
	}
	return strings.Join(fields, separator)
}

const utf8BOM = "\ufeff"

// encodedLike gives UTF-8 text the byte-order mark and the encoding of an original.
func encodedLike(original, text []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(original, []byte(utf8BOM)):
		return append([]byte(utf8BOM), text...), nil
	case bytes.HasPrefix(original, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(original, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	default:
		return text, nil
	}
}

// markedIfNeeded gives a new file the byte-order mark without which Excel garbles all but ASCII.
func markedIfNeeded(text []byte) []byte {
	if bytes.HasPrefix(text, []byte(utf8BOM)) || utf8.RuneCount(text) == len(text) {
		return text
	}
	return append([]byte(utf8BOM), text...)
}

func encodeText(separator rune, records [][]lode.Value) []byte {
	t := &table{layout: &layout{separator: separator}}
	var out bytes.Buffer
	for _, record := range records {
		out.WriteString(t.line(record) + "\n")
	}
	return markedIfNeeded(out.Bytes())
}
