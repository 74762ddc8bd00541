package table

import (
	"errors"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestPlainNumbersAreThoseOfParseFloat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]{0,2}[0-9]{0,2}\.?[0-9.]{0,2}([eE][-+]{0,2}[0-9.]{0,3})?`).Draw(t, "text")
		_, err := strconv.ParseFloat(text, 64)
		if isPlainNumber(text) == errors.Is(err, strconv.ErrSyntax) {
			t.Fatalf("%q: plain is %t, but ParseFloat gave %v", text, isPlainNumber(text), err)
		}
	})
}
