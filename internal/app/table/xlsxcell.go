package table

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/lode/lode/internal/app/lazy"
)

// interpret turns stored values into what their cells mean, and drops the rows that show nothing.
func (w *workbook) interpret(sheet string, rows []row) ([]row, error) {
	// The iterator ends quietly at a fault in the XML. This parses the sheet strictly.
	if _, err := w.GetCellType(sheet, "A1"); err != nil {
		return nil, err
	}
	for i := range rows {
		r := &rows[i]
		r.kinds = make([]kind, len(r.cells))
		for column, stored := range r.cells {
			var err error
			if r.cells[column], r.kinds[column], err = w.meaning(sheet, address(column, r.number), stored); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(rows, row.empty), nil
}

func (w *workbook) meaning(sheet, cell, stored string) (string, kind, error) {
	if stored != "" && !isPlainNumber(stored) {
		return stored, kindText, nil
	}
	cellType, err := w.GetCellType(sheet, cell)
	if err != nil {
		return "", kindText, err
	}
	switch {
	case cellType == excelize.CellTypeBool && stored != "":
		return strconv.FormatBool(stored == "1"), kindText, nil
	case cellType != excelize.CellTypeNumber && cellType != excelize.CellTypeUnset:
		return stored, kindText, nil
	case stored == "":
		return w.uncalculated(sheet, cell)
	}
	number, numberErr := strconv.ParseFloat(stored, 64)
	style, styleErr := w.GetCellStyle(sheet, cell)
	if err := errors.Join(numberErr, styleErr); err != nil {
		return "", kindText, err
	}
	switch w.formatOf(style) {
	case dateFormat:
		shown, err := w.GetCellValue(sheet, cell, excelize.Options{})
		return shown, kindDate, err
	case percentFormat:
		number = shift(number, 2)
	}
	return formatNumber(number), kindNumber, nil
}

// uncalculated looks into a cell without a value, for a formula that should have given one.
func (w *workbook) uncalculated(sheet, cell string) (string, kind, error) {
	formula, err := w.GetCellFormula(sheet, cell)
	if err != nil || formula == "" {
		return "", kindText, err
	}
	// In a merged range, excelize answers for the first cell, whose value may be there.
	if value, err := w.GetCellValue(sheet, cell); err != nil || value != "" {
		return "", kindText, err
	}
	return "=" + formula, kindUncalculated, nil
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
