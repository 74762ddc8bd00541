package table

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lode/lode/internal/app/lazy"
)

// isPadding covers every space, the non-breaking ones included, and the
// invisible marks that pasting leaves behind.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

func trim(text string) string {
	// Nearly every cell starts and ends in visible ASCII.
	if last := len(text) - 1; last < 0 || text[0]-'!' <= '~'-'!' && text[last]-'!' <= '~'-'!' {
		return text
	}
	return strings.TrimFunc(text, isPadding)
}

// fold returns the same key for texts that differ only in case, padding or Unicode form.
func fold(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(norm.NFKC.String(text), isPadding), " "))
}

// escape keeps a spreadsheet from taking a text for a formula. A text that
// already looks escaped gains an apostrophe too, so unescape is its exact inverse.
func escape(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

func unescape(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	return text
}

func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, "' \n")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}

// isSpreadsheetError recognises what spreadsheets show for a formula gone wrong, in any language.
func isSpreadsheetError(text string) bool {
	if !strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "Err:") {
		return false
	}
	return spreadsheetError().MatchString(text)
}

var spreadsheetError = lazy.Pattern(`^(#[¡¿]?[\p{Lu}/0_]+[!?]|#N/[AD]|#NV|###+|Err:\d+)$`)
