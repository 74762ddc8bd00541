package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/lode/lode/internal/app/lazy"
)

// interpret turns stored values into what their cells mean, and drops the rows that show nothing.
func (t *table) interpret(w *workbook, rows []row) ([]row, error) {
	// The iterator ends quietly at a fault in the XML. This parses the sheet strictly.
	if _, err := w.GetCellType(t.sheet, "A1"); err != nil {
		return nil, err
	}
	t.worksheet, t.waits = w.worksheet(t.sheet), map[place]waiting{}
	calculator := w.calculator()
	for i := range rows {
		r := &rows[i]
		r.kinds = make([]kind, len(r.cells))
		for column, stored := range r.cells {
			var err error
			if at := (place{column, r.number}); t.hasFormula(at) {
				r.cells[column], r.kinds[column], err = t.formulaMeaning(calculator, at)
			} else {
				r.cells[column], r.kinds[column], err = w.meaning(t.sheet, at.String(), stored)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(rows, row.empty), nil
}

func (w *workbook) meaning(sheet, cell, stored string) (string, kind, error) {
	if !isPlainNumber(stored) {
		return stored, kindText, nil
	}
	switch cellType, err := w.GetCellType(sheet, cell); {
	case cellType == excelize.CellTypeBool:
		return strconv.FormatBool(stored == "1"), kindText, nil
	case err != nil || cellType != excelize.CellTypeNumber && cellType != excelize.CellTypeUnset:
		return stored, kindText, err
	}
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return "", kindText, err
	}
	return w.shown(sheet, cell, number)
}

// shown returns a number as the format of a cell makes it.
func (w *workbook) shown(sheet, cell string, number float64) (string, kind, error) {
	style, err := w.GetCellStyle(sheet, cell)
	if err != nil {
		return "", kindText, err
	}
	switch w.formatOf(style) {
	case dateFormat:
		date, err := w.GetCellValue(sheet, cell, excelize.Options{})
		return cmp.Or(date, formatNumber(number)), kindDate, err
	case percentFormat:
		return formatNumber(shift(number, 2)), kindPercent, nil
	default:
		return formatNumber(number), kindNumber, nil
	}
}

// waiting is a cell that is read as blank, since its formula lacks an input.
type waiting struct {
	cause string
	// shows is its value, if a person might take that for a result.
	shows string
}

func (t *table) formulaMeaning(c *calculator, p place) (text string, k kind, err error) {
	at := cell{t.worksheet, p}
	result := c.value(at)
	if text = result.value.String(); result.value.IsNumber() {
		text, k, err = c.shown(t.sheet, p.String(), result.value.Float())
	}
	if stored := c.stored(at); stored != blank && (stored != result.value || !result.known) {
		t.outdated = append(t.outdated, p)
	}
	switch {
	case result.lack != nil && result.isNothing():
		t.waits[p] = waiting{cause: result.lack.cause}
		return result.lack.word, kindText, err
	case result.lack != nil:
		t.waits[p] = waiting{result.lack.cause, text}
		return "", kindText, err
	case !result.known:
		return "=" + t.worksheet.formulas[p].text, kindUncalculated, err
	default:
		return text, k, err
	}
}

func (t *table) hasFormula(at place) bool {
	if t.worksheet == nil {
		return false
	}
	_, found := t.worksheet.formulas[at]
	return found
}

// numberFormat is how a cell's format changes the meaning of its number.
type numberFormat uint8

const (
	plainFormat numberFormat = iota
	percentFormat
	dateFormat
)

func (w *workbook) formatOf(styleID int) numberFormat {
	format, known := w.formats[styleID]
	if !known {
		// A workbook need not have styles at all.
		if style, err := w.GetStyle(styleID); err == nil {
			format = classify(style)
		}
		w.formats[styleID] = format
	}
	return format
}

// classify knows the built-in formats by their numbers in ECMA-376.
func classify(style *excelize.Style) numberFormat {
	switch id := style.NumFmt; {
	case style.CustomNumFmt != nil:
		return classifyCode(*style.CustomNumFmt)
	case id == 9 || id == 10:
		return percentFormat
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 45 <= id && id <= 47, 50 <= id && id <= 58:
		return dateFormat
	default:
		return plainFormat
	}
}

// literals are the quoted and escaped parts of a format. A percent sign among them
// scales nothing, though the parser reports it like any other.
var literals = lazy.Pattern(`"[^"]*"|[\\_*].`)

func classifyCode(code string) numberFormat {
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(literals().ReplaceAllString(code, "")) {
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypePercent:
				return percentFormat
			case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
				return dateFormat
			}
		}
	}
	return plainFormat
}

// shift moves the decimal point, where multiplying would make 0.07 into 7.000000000000001.
func shift(number float64, places int) float64 {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(number, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	shifted, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(power+places), 64)
	return shifted
}
