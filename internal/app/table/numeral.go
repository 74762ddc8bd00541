package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// marks is a set of facts about how numbers are written.
type marks uint8

const (
	decimalPoint marks = 1 << iota
	decimalComma
	groupingPoint
	groupingComma

	decimalMarks = decimalPoint | decimalComma
)

// numeral is a number as it was written.
type numeral struct {
	// plain is its spelling for ParseFloat.
	plain string
	// shows is what its spelling proves.
	shows marks
	// doubt is the mark of a numeral such as 1,234, which may be a decimal mark
	// (as it is in plain) or set off thousands.
	doubt marks
}

// scanNumeral recognises a number in any common notation. A percent sign is
// dropped, so 45% is 45.
func scanNumeral(text string) (n numeral, ok bool) {
	n.plain = text
	if !isPlainNumber(text) {
		if n.plain, n.shows, ok = plainNumber(text); !ok {
			return numeral{}, false
		}
	}
	if n.shows&(groupingPoint|groupingComma) != 0 || strings.IndexByte(n.plain, '.') < 0 {
		return n, true
	}
	if n.shows == 0 {
		n.shows = decimalPoint
	}
	if mayBeThousands(n.plain) {
		n.shows, n.doubt = 0, n.shows
	}
	return n, true
}

func isNumeral(text string) bool {
	_, ok := scanNumeral(text)
	return ok
}

// value fails for a numeral too large for a float64.
func (n numeral) value() (value float64, finite bool) {
	value, err := strconv.ParseFloat(n.plain, 64)
	return value, err == nil
}

// isPlainNumber holds for what ParseFloat accepts, less its words, hexadecimals and underscores.
func isPlainNumber(text string) bool {
	rest, whole := skipDigits(skipSign(text))
	fraction := 0
	if rest != "" && rest[0] == '.' {
		rest, fraction = skipDigits(rest[1:])
	}
	exponent := 1
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		rest, exponent = skipDigits(skipSign(rest[1:]))
	}
	return rest == "" && whole+fraction > 0 && exponent > 0
}

func skipSign(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

func skipDigits(text string) (rest string, count int) {
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return text[count:], count
}

// mayBeThousands reports a plain number of one to three digits, a point and exactly three more.
func mayBeThousands(text string) bool {
	point := len(text) - len(".000")
	return point > 0 && text[point] == '.' && isDigits(text[point+1:]) && isLeadingGroup(skipSign(text[:point]))
}

func isLeadingGroup(text string) bool { return len(text) <= 3 && isDigits(text) && text[0] != '0' }

func isDigits(text string) bool {
	rest, count := skipDigits(text)
	return count > 0 && rest == ""
}

// plainNumber respells a number for ParseFloat, and says what its marks were.
func plainNumber(text string) (plain string, shows marks, ok bool) {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return "", 0, false
	}
	text = trim(strings.TrimSuffix(strings.Map(plainRune, unescape(text)), "%"))
	digits := strings.TrimLeft(text, "+-")
	sign := text[:len(text)-len(digits)]

	whole, fraction := digits, ""
	if i := strings.LastIndexAny(digits, ".,"); i >= 0 && strings.IndexByte(digits, digits[i]) == i {
		whole, fraction, shows = digits[:i], "."+digits[i+1:], decimalPoint
		if digits[i] == ',' {
			shows = decimalComma
		}
	}
	if i := strings.IndexAny(whole, "., "); i >= 0 {
		groups := strings.Split(whole, whole[i:i+1])
		if !isLeadingGroup(groups[0]) ||
			slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 || !isDigits(group) }) {
			return "", 0, false
		}
		switch whole[i] {
		case '.':
			shows = decimalComma | groupingPoint
		case ',':
			shows = decimalPoint | groupingComma
		}
		whole = strings.Join(groups, "")
	}
	plain = sign + whole + fraction
	return plain, shows, isPlainNumber(plain)
}

func plainRune(r rune) rune {
	switch r {
	case '−', '–':
		return '-'
	case '\u00a0', '\u2009', '\u202f', '\'', '’': // each sets off thousands somewhere
		return ' '
	}
	if '！' <= r && r <= '～' { // the full-width forms of East Asian keyboards
		return r - '！' + '!'
	}
	return r
}

// isNonFinite reports the ways in which programs print a number that is not one.
func isNonFinite(text string) bool {
	switch strings.ToLower(strings.TrimLeft(text, "+-−")) {
	case "nan", "inf", "infinity", "∞":
		return true
	}
	value, _ := strconv.ParseFloat(text, 64)
	return math.IsInf(value, 0)
}

// formatNumber writes the fewest digits that read back exactly, in plain decimal
// unless that would take a long run of zeros.
func formatNumber(number float64) string {
	if size := math.Abs(number); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
