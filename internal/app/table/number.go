package table

import (
	"math"
	"strings"

	"github.com/lode/lode/internal/reading"
)

// allColumns stands for the whole table where a column is asked for.
const allColumns = -2

// isNumber reports whether a cell is written as a number, even an ambiguous one.
func (r row) isNumber(column int) bool {
	n, ok := scanNumeral(trim(r.cell(column)))
	// Converting is the slow part, and only an exponent or hundreds of digits can overflow.
	const longestSafe = 200
	if ok && (len(n.plain) > longestSafe || strings.IndexByte(n.plain, 'e') >= 0 || strings.IndexByte(n.plain, 'E') >= 0) {
		_, ok = n.value()
	}
	return ok && r.kind(column) <= kindNumber
}

// number reads a cell that must hold a finite number.
func (t *table) number(r row, column int) (float64, error) {
	text := trim(r.cell(column))
	n, _ := scanNumeral(text)
	value, ok := n.value()
	if !ok || r.kind(column) > kindNumber {
		return 0, t.notANumber(r, column)
	}
	if doubt, found := t.doubts[place{column, r.number}]; found {
		return 0, t.cellErrorf(r, column, "%s", doubt)
	}
	if n.doubt == 0 || r.kind(column) != kindText || t.decimalMark(column) == n.doubt {
		return value, nil
	}
	thousands := math.Round(value * 1000)
	if shown := t.marksOf(column); shown == decimalComma|groupingPoint || shown == decimalPoint|groupingComma {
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
	if doubt, found := t.doubts[place{column, r.number}]; found {
		return t.cellErrorf(r, column, "%s", doubt)
	}
	if isNonFinite(text) {
		return t.cellErrorf(r, column, "%s is not a finite number", quote(text))
	}
	return t.cellErrorf(r, column, "%s is not a number", quote(text))
}

// checkCell refuses a cell that holds no value of any type.
func (t *table) checkCell(r row, column int) error {
	switch text := trim(r.cell(column)); {
	case text == "" && t.waits[place{column, r.number}].cause != "":
		return t.cellErrorf(r, column, "the cell needs a value, but its formula %s", t.waits[place{column, r.number}].cause)
	case text == "":
		return t.cellErrorf(r, column, "the cell is blank, and needs a value")
	case r.kind(column) == kindDate:
		return t.cellErrorf(r, column, "the cell holds a date or time (%s); format it as a number or as text, and type it again", text)
	case r.kind(column) == kindUncalculated:
		return t.cellErrorf(r, column, "the formula %s was saved without its value; open the workbook in Excel and save it, or in LibreOffice press Ctrl+Shift+F9 and save it", quote(text))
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
		n, ok := scanNumeral(text)
		if !ok {
			_, ok = reading.ParseWith(text, func(limit string) (_ float64, ok bool) { n, ok = scanNumeral(limit); return 0, ok })
		}
		if ok {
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
