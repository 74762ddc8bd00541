package runner

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/app/lazy"
)

const (
	separators = " \t,;"
	// closers may follow a number, as the end of what holds it.
	closers = `)]}>|"'!:*` + "`"
	// longestValue leaves room for any float64 in plain decimal.
	longestValue = 512
)

var (
	// commaNumber matches 0,5 and 1,234.5 and 1.234,5, which would otherwise be read up to the comma.
	commaNumber = lazy.Pattern(`^([-+]?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d[\d.]*)+(?:[eE][-+]?\d+)?)(?:[ \t,;)\]}>|"'!%]|$)`)
	// splitNumber matches 1 234 and 1'234, and 1.5 e-3 and 1.5 x 10^3, which would otherwise be read up to the gap.
	splitNumber = lazy.Pattern(`^([-+]?[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?)(?:[ \t,;)\]}>|"'!.]|$)|^([-+]?[\d.]+ (?:[eE][-+]\d+|[x×*] ?10[\^*⁻¹²³⁴-⁹]\S*))`)
)

// isWrapper reports a type of PyTorch, NumPy, JAX or TensorFlow that prints a number in brackets.
func isWrapper(name []byte) bool {
	switch string(bytes.TrimRight(name[bytes.LastIndexByte(name, '.')+1:], "0123456789")) {
	case "tensor", "Tensor", "array", "Array", "DeviceArray", "float", "int", "uint", "Decimal":
		return true
	}
	return false
}

// quantity is a finite number, and the unit that followed it, if any did.
type quantity struct {
	number float64
	unit   unit
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func digitAt(text []byte, i int) bool { return i < len(text) && isDigit(text[i]) }

func skipSpaces(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

// wordEnd returns the length of what could be a number at the start of text, without the dots that may end a sentence.
func wordEnd(text []byte) (end int) {
	for ; end < len(text); end++ {
		c := text[end]
		if c == '.' && end+1 < len(text) && text[end+1] == '.' || !isDigit(c) && !isLetter(c) && c != '.' && c != '-' && c != '+' && c != '_' {
			break
		}
	}
	if end > 0 && text[end-1] == '.' {
		end--
	}
	return end
}

func finite(text []byte) (float64, bool) {
	if len(text) == 0 || len(text) > longestValue || isLetter(text[0]) {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// readQuantity reads the value that text starts with, and returns its length. That is 0 unless it is one finite number.
func readQuantity(text []byte) (q quantity, length int) {
	end := wordEnd(text)
	number, ok := finite(text[:end])
	if !ok {
		return readWrapped(text)
	}
	rest := text[end:]
	if len(rest) > 0 && rest[0] != '.' && strings.IndexByte(separators+closers, rest[0]) < 0 || goesOn(text, end) {
		return q, 0
	}
	if len(rest) == 0 || rest[0] != ' ' {
		return quantity{number: number}, end
	}
	q, length = withUnit(number, rest)
	return q, end + length
}

// goesOn reports whether the number in text[:end] is only the start of what was meant.
func goesOn(text []byte, end int) bool {
	if end+1 >= len(text) {
		return false
	}
	switch next := text[end+1]; text[end] {
	case ',':
		return isDigit(next) && commaNumber().Match(text)
	case ':', '\'', '*':
		return isDigit(next)
	case ' ': // The pattern is slow, so it gets only what is close.
		grouped := end <= 4 && isDigit(next) && digitAt(text, end+3) && !digitAt(text, end+4)
		power := next == 0xc3 || end+2 < len(text) && strings.IndexByte("eEx*", next) >= 0 && !isLetter(text[end+2]) && text[end+2] != '='
		return (grouped || power) && splitNumber().Match(text)
	}
	return false
}

// wrapped returns what is inside tensor(…), np.float64(…) and their like at the start of text, and the length of it all.
func wrapped(text []byte) (inside []byte, length int) {
	open := wordEnd(text)
	if open == len(text) || text[open] != '(' || !isWrapper(text[:open]) {
		return nil, 0
	}
	text = text[:min(len(text), longestValue)]
	if end := valueEnd(text, open+1, false); end < len(text) && text[end] == ')' {
		return text[open+1 : valueEnd(text, open+1, true)], end + 1
	}
	return nil, 0
}

// readWrapped reads tensor(0.5), tensor([0.5], device='cuda:0'), Decimal('0.5') and [0.5].
func readWrapped(text []byte) (q quantity, length int) {
	inside, length := wrapped(text)
	if length == 0 && len(text) > 0 && text[0] == '[' {
		length = min(valueEnd(text, 1, false)+1, len(text))
		inside = text[:length]
	}
	number, ok := finite(bytes.Trim(inside, "[]' "))
	if !ok {
		return q, 0
	}
	return quantity{number: number}, length
}

// token returns the value that text starts with, as it was written.
func token(text []byte) []byte {
	text = text[:min(len(text), longestValue+1)]
	if _, length := wrapped(text); length > 0 {
		return text[:length]
	}
	if match := commaNumber().FindSubmatch(text); match != nil {
		return match[1]
	}
	if match := splitNumber().FindSubmatch(text); match != nil {
		return text[:len(match[1])+len(match[2])]
	}
	if end := bytes.IndexAny(text, separators); end >= 0 {
		return text[:end]
	}
	return text
}

// whyNoNumber ends the sentence "loss was reported as", for a value that [readQuantity] refused.
func whyNoNumber(value []byte, quote func(string) string) string {
	unquoted := bytes.Trim(value, `"'`)
	_, isNumber := finite(unquoted)
	digits := len(value) - len(bytes.TrimLeft(value, "+-.0123456789"))
	_, hasUnit := unitNamed(value[digits:])
	switch shown := quote(string(unquoted)); {
	case commaNumber().Match(value):
		return shown + "; print it with a decimal point and no commas"
	case splitNumber().Match(value):
		return shown + "; print one number, with no gap in it"
	case isNumber && len(unquoted) < len(value):
		return fmt.Sprintf("the text %s; print the number without quotes", shown)
	case hasUnit && digits > 0:
		return shown + ", which is not a finite number; put a space before a unit"
	default:
		return shown + ", which is not a finite number"
	}
}
