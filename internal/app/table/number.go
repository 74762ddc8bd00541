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
	allColumns   = -2
)

// numeral is a number as it was written.
type numeral struct {
	value float64
	// shows is what its spelling proves.
	shows marks
	// doubt is the mark of a numeral such as 1,234, which may be a decimal mark
	// (giving value) or set off thousands.
	doubt marks
}

// scanNumber reads a finite number in any common notation. A percent sign is
// dropped, so 45% is 45.
func scanNumber(text string) (n numeral, ok bool) {
	if !isPlainNumber(text) {
		if text, n.shows, ok = plainNumber(text); !ok {
			return numeral{}, false
		}
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return numeral{}, false
	}
	n.value = value
	if n.shows&(groupingPoint|groupingComma) != 0 || !strings.Contains(text, ".") {
		return n, true
	}
	if n.shows == 0 {
		n.shows = decimalPoint
	}
	if mayBeThousands(text) {
		n.shows, n.doubt = 0, n.shows
	}
	return n, true
}

// isPlainNumber keeps the words, hexadecimals and underscores that ParseFloat accepts away from it.
func isPlainNumber(text string) bool {
	points := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.':
			points++
		case (c < '0' || c > '9') && c != '-' && c != '+' && c != 'e' && c != 'E':
			return false
		}
	}
	return text != "" && points <= 1
}

// mayBeThousands reports a plain number of one to three digits, a point and exactly three more.
func mayBeThousands(text string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "+-"), ".")
	return len(fraction) == 3 && isDigits(fraction) && isLeadingGroup(whole)
}

func isLeadingGroup(text string) bool { return len(text) <= 3 && isDigits(text) && text[0] != '0' }

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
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

// isNumber reports whether a cell is written as a number, even an ambiguous one.
func (r row) isNumber(column int) bool {
	_, ok := scanNumber(trim(r.cell(column)))
	return ok && r.kind(column) <= kindNumber
}

// number reads a cell that must hold a finite number.
func (t *table) number(r row, column int) (float64, error) {
	text := trim(r.cell(column))
	n, ok := scanNumber(text)
	if !ok || r.kind(column) > kindNumber {
		return 0, t.notANumber(r, column)
	}
	if n.doubt == 0 || r.kind(column) == kindNumber {
		return n.value, nil
	}
	thousands := math.Round(n.value * 1000)
	shown := t.marksOf(column)
	switch {
	case t.decimalMark(column) == n.doubt:
		return n.value, nil
	case shown == decimalComma|groupingPoint, shown == decimalPoint|groupingComma:
		return thousands, nil
	}
	return 0, t.cellErrorf(r, column, "%s is ambiguous: write %.0f if the mark sets off thousands, or add a 0 at the end if it is a decimal mark",
		quote(text), thousands)
}

func (t *table) notANumber(r row, column int) error {
	if err := t.checkCell(r, column); err != nil {
		return err
	}
	text := t.text(r, column)
	if isNonFinite(text) {
		return t.cellErrorf(r, column, "%s is not a finite number", quote(text))
	}
	return t.cellErrorf(r, column, "%s is not a number", quote(text))
}

// checkCell refuses a cell that holds no value of any type.
func (t *table) checkCell(r row, column int) error {
	switch text := trim(r.cell(column)); {
	case text == "":
		return t.cellErrorf(r, column, "the cell is blank, and needs a value")
	case r.kind(column) == kindDate:
		return t.cellErrorf(r, column, "the cell holds a date or time (%s); format it as a number or as text, and type it again", text)
	case r.kind(column) == kindUncalculated:
		return t.cellErrorf(r, column, "the formula %s was saved without its value; open the workbook in a spreadsheet program and save it", quote(text))
	case isSpreadsheetError(text):
		return t.cellErrorf(r, column, "the cell shows the spreadsheet error %s; mend its formula or type a value", text)
	}
	return nil
}

// decimalMark returns the mark that a column uses or, if it shows none, the table.
// Where nothing shows it, it is the point, except between semicolons, which go
// with either. It returns both marks, or neither, if there is no telling.
func (t *table) decimalMark(column int) marks {
	if shown := t.marksOf(column) & decimalMarks; shown != 0 {
		return shown
	}
	if shown := t.marksOf(allColumns) & decimalMarks; shown != 0 || t.layout != nil && t.layout.separator == ';' {
		return shown
	}
	return decimalPoint
}

// marksOf returns what the numerals of a column prove. A column of notes proves nothing.
func (t *table) marksOf(column int) marks {
	if shown, ok := t.marks[column]; ok {
		return shown
	}
	var shown marks
	if column == allColumns {
		for column := range t.names {
			shown |= t.marksOf(column)
		}
	} else {
		shown = t.scanMarks(column)
	}
	if t.marks == nil {
		t.marks = map[int]marks{}
	}
	t.marks[column] = shown
	return shown
}

func (t *table) scanMarks(column int) marks {
	var shown marks
	numbers, texts := 0, 0
	for _, r := range t.rows {
		text := trim(r.cell(column))
		if text == "" || r.kind(column) != kindText {
			continue
		}
		if n, ok := scanNumber(text); ok {
			shown |= n.shows
			numbers++
		} else if outcomeOf(text) == "" {
			texts++
		}
	}
	if texts > numbers {
		return 0
	}
	return shown
}

// formatNumber writes the fewest digits that read back exactly, in plain decimal
// unless that would take a long run of zeros.
func formatNumber(number float64) string {
	if size := math.Abs(number); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
