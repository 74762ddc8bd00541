package table

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
)

// address returns a cell's name, or past the edge of a sheet "", which excelize refuses.
func address(column, rowNumber int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, rowNumber)
	return name
}

// placeOf is the inverse of [address].
func placeOf(name string) place {
	column, number, _ := excelize.CellNameToCoordinates(name)
	return place{column - 1, number}
}

// set stores a value under its own type, so that no text becomes a formula.
func (w *workbook) set(sheet, cell string, value lode.Value) error {
	switch value {
	case blank:
		return nil
	case lode.Bool(true), lode.Bool(false):
		return w.SetCellBool(sheet, cell, value.Bool())
	}
	if !value.IsNumber() {
		return w.SetCellStr(sheet, cell, xmlSafe(value.String()))
	}
	number := value.Float()
	style, err := w.GetCellStyle(sheet, cell)
	if err != nil {
		return err
	}
	if w.formatOf(style) == percentFormat {
		number = shift(number, -2)
	}
	// SetCellFloat would round to 15 digits.
	return w.SetCellDefault(sheet, cell, formatNumber(number))
}

var notForXML = lazy.Pattern(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]|_x[[:xdigit:]]{4}`)

// xmlSafe writes the characters that XML cannot hold, such as those of colour
// codes, as _xHHHH_, and likewise the underscore of a text that looks like that.
// excelize decodes these on reading, but stores a shared string as it is given.
func xmlSafe(text string) string {
	return notForXML().ReplaceAllStringFunc(text, func(match string) string {
		runes := []rune(match)
		return fmt.Sprintf("_x%04X_%s", runes[0], string(runes[1:]))
	})
}

// widen makes room in a column for its heading.
func (w *workbook) widen(sheet string, column int, heading string) error {
	name, err := excelize.ColumnNumberToName(column + 1)
	if err != nil {
		return err
	}
	const margin = 3 // widths count digits, which are narrower than some letters
	wanted := float64(min(utf8.RuneCountInString(heading)+margin, excelize.MaxColumnWidth))
	if width, err := w.GetColWidth(sheet, name); err != nil || width >= wanted {
		return err
	}
	return w.SetColWidth(sheet, name, name, wanted)
}

func (w *workbook) bytes() ([]byte, error) {
	buffer, err := w.WriteToBuffer()
	return buffer.Bytes(), err
}

func encodeWorkbook(sheet string, records [][]lode.Value) ([]byte, error) {
	w := &workbook{File: excelize.NewFile(), formats: map[int]numberFormat{}}
	defer w.Close() //nolint:errcheck // it holds only memory
	sheet = cmp.Or(sheet, w.GetSheetName(0))
	if err := w.SetSheetName(w.GetSheetName(0), sheet); err != nil {
		return nil, invalidf("no sheet can be named %s: %w", quote(sheet), err)
	}
	for column, heading := range records[0] {
		if err := w.widen(sheet, column, heading.String()); err != nil {
			return nil, err
		}
	}
	for i, record := range records {
		for column, value := range record {
			if err := w.set(sheet, address(column, i+1), value); err != nil {
				return nil, err
			}
		}
	}
	return w.bytes()
}
