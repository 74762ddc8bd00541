package table

import (
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode/internal/app/lazy"
)

// place is a cell of a sheet. Columns count from 0 and rows from 1, as they do in a [row].
type place struct{ column, row int }

func (p place) String() string { return address(p.column, p.row) }

// area is a rectangle of cells, its edges included.
type area struct{ left, top, right, bottom int }

func (a area) String() string {
	if a.size() == 1 {
		return address(a.left, a.top)
	}
	return address(a.left, a.top) + ":" + address(a.right, a.bottom)
}

func (a area) size() int { return (a.right - a.left + 1) * (a.bottom - a.top + 1) }

func (a area) overlaps(b area) bool {
	return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom
}

func (a area) holds(p place) bool { return a.overlaps(area{p.column, p.row, p.column, p.row}) }

func (a area) places(yield func(place) bool) {
	for number := a.top; number <= a.bottom; number++ {
		for column := a.left; column <= a.right; column++ {
			if !yield(place{column, number}) {
				return
			}
		}
	}
}

// cornerPattern has the column and the row of one end of a reference, each with its dollar sign.
var cornerPattern = lazy.Pattern(`^(\$?[A-Za-z]{1,3})?(\$?\d{1,7})?$`)

// parseArea reads a reference such as B2, $B$2:D9, B:D or 2:9.
func parseArea(text string) (a area, ok bool) {
	first, second, isRange := strings.Cut(strings.ReplaceAll(text, "$", ""), ":")
	if !isRange {
		second = first
	}
	from, to := cornerPattern().FindStringSubmatch(first), cornerPattern().FindStringSubmatch(second)
	if first == "" || from == nil || to == nil || (from[1] == "") != (to[1] == "") || (from[2] == "") != (to[2] == "") ||
		!isRange && (from[1] == "" || from[2] == "") {
		return a, false
	}
	a = area{0, 1, excelize.MaxColumns - 1, excelize.TotalRows}
	if from[1] != "" {
		left, _ := excelize.ColumnNameToNumber(from[1])
		right, _ := excelize.ColumnNameToNumber(to[1])
		a.left, a.right = min(left, right)-1, max(left, right)-1
	}
	if from[2] != "" {
		top, _ := strconv.Atoi(from[2])
		bottom, _ := strconv.Atoi(to[2])
		a.top, a.bottom = min(top, bottom), max(top, bottom)
	}
	return a, a.left >= 0 && a.top >= 1 && a.bottom <= excelize.TotalRows
}

// term is a reference, a name or the name of a function, within a formula.
type term struct {
	// start and end bound all of it, and wordStart is where its word begins.
	start, wordStart, end int
	// In 'Plate 2'!B5 the sheet is Plate 2 and the word B5. Runs[[#This Row],[mass]] has the word Runs, and brackets.
	sheet, word, brackets string
	isCall                bool
}

// termPattern passes over texts and error values. The tokens of excelize's parser have
// no positions and lose their quotes, so a formula cannot be put together again from them.
var termPattern = lazy.Pattern(`"(?:[^"]|"")*"|#[A-Z/0_]+[!?]?|` +
	`('(?:[^']|'')+'!|(?:\[\d+\])?[\pL\pN_.]+!)?` +
	`([\pL\pN_.$\\]+(?::[\pL\pN_.$]+)?)?` +
	`(\(|\[(?:'.|[^\[\]']|\[(?:'.|[^\]'])*\])*\])?`)

func termsOf(formula string) (terms []term) {
	for _, m := range termPattern().FindAllStringSubmatchIndex(formula, -1) {
		group := func(i int) string { return formula[max(m[2*i], 0):max(m[2*i+1], 0)] }
		t := term{start: m[0], wordStart: m[4], end: m[1], sheet: strings.TrimSuffix(group(1), "!"), word: group(2), brackets: group(3)}
		if t.isCall = t.brackets == "("; t.isCall {
			t.brackets = ""
		}
		if strings.HasPrefix(t.sheet, "'") {
			t.sheet = strings.ReplaceAll(t.sheet[1:len(t.sheet)-1], "''", "'")
		}
		isNumber := t.word != "" && strings.IndexByte("0123456789.", t.word[0]) >= 0 && !strings.Contains(t.word, ":")
		isTruth := !t.isCall && (strings.EqualFold(t.word, "true") || strings.EqualFold(t.word, "false"))
		if t.word+t.brackets != "" && !isNumber && !isTruth {
			terms = append(terms, t)
		}
	}
	return terms
}

// function returns the name of the function that a term calls, without the prefix of a newer one.
func (t term) function() string { return strings.TrimPrefix(strings.ToUpper(t.word), "_XLFN.") }

// followsRow reports a reference that reads other cells when its formula is filled down.
func (t term) followsRow() bool {
	if t.brackets != "" {
		return strings.Contains(strings.ToLower(t.brackets), "#this row") || strings.HasPrefix(t.brackets, "[@")
	}
	_, isArea := parseArea(t.word)
	for corner := range strings.SplitSeq(t.word, ":") {
		if m := cornerPattern().FindStringSubmatch(corner); m == nil || m[2] == "" || m[2][0] == '$' {
			return false
		}
	}
	return isArea && !t.isCall
}

// moved returns a formula as it reads when it is copied so many columns to the right and rows down.
func moved(formula string, columns, rows int) string {
	var out strings.Builder
	copied := 0
	for _, t := range termsOf(formula) {
		word := t.word
		if t.isCall { // as in B2:INDEX(
			word = word[:max(strings.IndexByte(word, ':'), 0)]
		}
		if _, isArea := parseArea(word); !isArea || t.brackets != "" {
			continue
		}
		corners := strings.Split(word, ":")
		for i, corner := range corners {
			m := cornerPattern().FindStringSubmatch(corner)
			if column, err := excelize.ColumnNameToNumber(m[1]); err == nil {
				m[1], _ = excelize.ColumnNumberToName(column + columns)
			}
			if number, err := strconv.Atoi(m[2]); err == nil {
				m[2] = strconv.Itoa(number + rows)
			}
			corners[i] = m[1] + m[2]
		}
		out.WriteString(formula[copied:t.wordStart] + strings.Join(corners, ":"))
		copied = t.wordStart + len(word)
	}
	return out.String() + formula[copied:]
}
