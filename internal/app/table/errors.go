package table

import (
	"fmt"
	"strings"

	"github.com/lode/lode"
)

// inputError is a fault in a table. It is not a [lode.InputError], whose path
// leads into the study file.
type inputError struct{ error }

func (e inputError) Is(target error) bool { return target == lode.ErrInvalid }
func (e inputError) Unwrap() error        { return e.error }

func invalidf(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// place names the file and, in a workbook, the sheet.
func (t *table) place() string {
	if t.sheet == "" {
		return t.path
	}
	return fmt.Sprintf("%s, sheet %q", t.path, t.sheet)
}

func (t *table) rowErrorf(r row, format string, args ...any) error {
	return invalidf("%s, row %d: %s", t.place(), r.number, fmt.Sprintf(format, args...))
}

func (t *table) cellErrorf(r row, column int, format string, args ...any) error {
	return invalidf("%s, row %d, column %s: %s", t.place(), r.number,
		quote(trim(t.header.cell(column))), fmt.Sprintf(format, args...))
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}

// quote shows a user's text in a message, cut to a length that fits one.
func quote(text string) string {
	const longest = 80
	shown := 0
	for i := range text {
		if shown++; shown > longest {
			return fmt.Sprintf("%q…", text[:i])
		}
	}
	return fmt.Sprintf("%q", text)
}
