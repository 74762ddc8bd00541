package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"

	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/spec"
)

// console is where all output goes, so that users' text cannot drive a terminal.
type console struct {
	// reals are those of the study that was loaded.
	reals          spec.Reals
	stdout, stderr io.Writer
	json           bool
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isHazard is true of the characters that move a terminal's cursor, start its escape
// sequences or reorder its text.
func isHazard(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// escaped spells out each hazard in text. Bytes that are not UTF-8 become U+FFFD.
func escaped(text string, spell func(rune) string) string {
	var safe strings.Builder
	for _, r := range text {
		if isHazard(r) {
			safe.WriteString(spell(r))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// visible returns text as one harmless line.
func visible(text string) string {
	return escaped(text, func(r rune) string { return strings.Trim(strconv.QuoteRune(r), "'") })
}

// notice writes one line to standard error.
func (c *console) notice(line string) { fmt.Fprintln(c.stderr, visible(line)) }

// paragraph writes text to standard error after a prefix, with later lines indented to match.
func (c *console) paragraph(prefix, text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		c.notice(strings.TrimRight(prefix+strings.ReplaceAll(line, "\t", "    "), " \r\n"))
		prefix = strings.Repeat(" ", len(prefix))
	}
}

// line writes one line to standard output, for a person.
func (c *console) line(text string) error { return c.columns([]string{text}) }

// columns writes aligned rows to standard output, for a person. A row of one cell is a plain line.
func (c *console) columns(rows ...[]string) error {
	var aligned bytes.Buffer
	writer := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(writer, strings.TrimRight(strings.Join(visibleCells(row), "\t"), "\t"))
	}
	if err := writer.Flush(); err != nil {
		return err
	}
	_, err := aligned.WriteTo(c.stdout)
	return err
}

// data writes text for a program to standard output, as it is unless that is a terminal.
func (c *console) data(text string) error {
	if isTerminal(c.stdout) {
		text = strings.Join(visibleCells(strings.Split(text, "\n")), "\n")
	}
	_, err := io.WriteString(c.stdout, text)
	return err
}

// csv writes a table as data does.
func (c *console) csv(header []string, rows [][]string) error {
	var text strings.Builder
	if err := table.WriteCSV(&text, header, rows); err != nil {
		return err
	}
	return c.data(text.String())
}

func visibleCells(row []string) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = visible(cell)
	}
	return cells
}

// writeJSON writes a value to standard output on one line.
func writeJSON[T any](c *console, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// encoding/json leaves DEL and the hazards beyond ASCII as they are.
	_, err := fmt.Fprintln(c.stdout, escaped(string(c.reals.InDocument(bytes.TrimSpace(encoded.Bytes()))), func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }))
	return err
}

// writeJSONList writes an array, also for no items.
func writeJSONList[T any](c *console, items []T) error { return writeJSON(c, append([]T{}, items...)) }
