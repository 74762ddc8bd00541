package store

import (
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// quotedMark, which Unicode sets aside for a program's own use, starts text that is stored in Go's quotes.
	quotedMark = "\uFFFF"
	// asciiMark, the control character "substitute", does so in a database that holds only part of Unicode.
	asciiMark = "\x1a"
)

func quotedInASCII(text string) string { return asciiMark + strconv.QuoteToASCII(text) }

// textColumn reads and writes any string, though PostgreSQL takes no NUL and nothing but UTF-8.
type textColumn struct{ value *string }

func asText(value *string) textColumn { return textColumn{value} }

// Value implements [driver.Valuer].
func (c textColumn) Value() (driver.Value, error) {
	if text := *c.value; !utf8.ValidString(text) || strings.Contains(text, "\x00") || strings.HasPrefix(text, quotedMark) || strings.HasPrefix(text, asciiMark) {
		return quotedMark + strconv.Quote(text), nil
	}
	return *c.value, nil
}

// Scan implements [database/sql.Scanner].
func (c textColumn) Scan(source any) error {
	text, ok := source.(string)
	if !ok {
		return fmt.Errorf("expected text, found %T", source)
	}
	*c.value = unquoted(text)
	return nil
}

func unquoted(stored string) string {
	for _, mark := range []string{quotedMark, asciiMark} {
		if quoted, marked := strings.CutPrefix(stored, mark); marked {
			if text, err := strconv.Unquote(quoted); err == nil {
				return text
			}
		}
	}
	return stored
}
