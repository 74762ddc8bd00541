package table

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/reading"
)

// These bound the work on one workbook. A formula beyond them is not calculated.
const (
	mostCellsRead = 20_000_000
	deepestChain  = 5000
)

// calculator works out formulas, for two things that a file does not store. One is whether a formula has its
// inputs: a yield that was filled down over planned rows shows 0, a conversion 100 and a ratio #DIV/0!. The
// other is its value, if no spreadsheet program has calculated it.
//
// excelize calculates too, but follows no blank through a formula, and gives 0 for an error inside a call.
type calculator struct {
	*workbook
	cells map[cell]operand
	// indexes holds the rows of each value in a column that was searched, or nil if some value is unknown.
	indexes          map[cellRange]map[lode.Value][]int
	depth, cellsRead int
}

type cell struct {
	sheet *worksheet
	place
}

// operand is the value of a cell or of a part of a formula, and where it came from.
type operand struct {
	value lode.Value
	known bool
	// isEmpty marks a cell with nothing in it, which is 0 in arithmetic, as the empty text is not.
	isEmpty bool
	// lack is the input that it should have had, if any.
	lack *lack
	// isReading marks what comes from a filled cell of its own row, and isTerm such a cell, filled or not, or a plain sum of them.
	isReading, isTerm bool
	// cells, unless nil, is the range that it stands for.
	cells *cellRange
}

// lack says why a value means nothing yet.
type lack struct {
	// cause completes "its formula …", and word is what was typed in place of the reading, such as "failed".
	cause, word string
	// isForeseen marks one that the formula provides for. It counts only if the formula then comes to nothing.
	isForeseen bool
}

type cellRange struct {
	sheet *worksheet
	area
	// followsRow says that it moves as its formula is filled down.
	followsRow bool
}

func knownAs(value lode.Value) operand { return operand{value: value, known: true} }

func (o operand) isError() bool { return o.known && isSpreadsheetError(o.value.String()) }

// isNothing reports what a formula gives for want of anything better.
func (o operand) isNothing() bool {
	read, _ := reading.Parse(o.value.String())
	return !o.known || o.value == blank || o.value == lode.Number(0) || o.isError() || outcomeOf(o.value.String()) != "" || read.Kind == reading.Binary
}

func (w *workbook) calculator() *calculator {
	return &calculator{workbook: w, cells: map[cell]operand{}, indexes: map[cellRange]map[lode.Value][]int{}}
}

// stored returns the value that the file has for a cell.
func (c *calculator) stored(at cell) lode.Value {
	text, _ := c.GetCellValue(at.sheet.name, at.String())
	if !isPlainNumber(text) && text != "TRUE" && text != "FALSE" {
		return lode.Text(text)
	}
	number, _ := strconv.ParseFloat(text, 64)
	switch cellType, _ := c.GetCellType(at.sheet.name, at.String()); cellType {
	case excelize.CellTypeBool:
		return lode.Bool(number != 0 || text == "TRUE")
	case excelize.CellTypeNumber, excelize.CellTypeUnset:
		return lode.Number(number)
	default:
		return lode.Text(text)
	}
}

// value returns what a cell shows once the workbook is calculated, and what its formula lacks.
//
// A stored value stands, unless it is 0. XlsxWriter stores that for every formula, and LibreOffice saves it again unchecked.
func (c *calculator) value(at cell) operand {
	if c.cellsRead++; c.cellsRead > mostCellsRead && c.depth > 0 {
		return operand{}
	}
	if result, done := c.cells[at]; done {
		return result
	}
	result := knownAs(c.stored(at))
	f, isFormula := at.sheet.formulas[at.place]
	if !isFormula {
		result.isEmpty = result.value == blank
		c.cells[at] = result
		return result
	}
	c.cells[at] = operand{} // for a circular reference to find
	own := c.evaluate(at, f)
	const negligible = 1e-12
	switch isZero := own.value.IsNumber() && math.Abs(own.value.Float()) < negligible; {
	case f.showsNothing || result.value != blank && result.value != lode.Number(0):
	case result.value == blank:
		result = operand{value: own.value, known: own.known}
	case !own.known:
		result.known = !c.hasPlaceholders(at.sheet)
	case !isZero: // If something has calculated the sheet, and disagrees, neither is trusted.
		result = operand{value: own.value, known: at.sheet.values == 0}
	}
	if own.lack == nil && result.value == lode.Text("#N/A") && strings.Contains(f.text, "LOOKUP(") {
		own.lack = notThere(true)
	}
	if own.lack != nil && (!own.lack.isForeseen && own.lack.word == "" || result.isNothing()) {
		result.lack = &lack{cause: own.lack.cause, word: own.lack.word}
	}
	c.cells[at] = result
	return result
}

// hasPlaceholders reports a sheet whose formulas all show 0, where that is unlikely to be their value.
func (c *calculator) hasPlaceholders(s *worksheet) bool {
	const mostByChance = 2
	properties, _ := c.GetCalcProps()
	return s.values == 0 && (s.zeros > mostByChance || properties.FullCalcOnLoad != nil && *properties.FullCalcOnLoad)
}

// input returns a cell's value for a formula of the given sheet, to which it is a reading if isOwn is set.
func (c *calculator) input(reader *worksheet, at cell, isOwn bool) operand {
	o := c.value(at)
	if !isOwn {
		o.lack = nil
		return o
	}
	if text := trim(o.value.String()); o.lack == nil && o.known && (text == "" || outcomeOf(text) != "" && text != "Na") { // That is sodium.
		name := at.String()
		if at.sheet != reader {
			name = at.sheet.name + "!" + name
		}
		o.lack = &lack{cause: "reads " + name + ", which is blank", word: text}
	}
	o.isReading, o.isTerm = o.lack == nil, true
	return o
}

// clipped returns the part of a range that may hold anything.
func (c *calculator) clipped(r *cellRange) area {
	if r.sheet.used.top == 0 { // It has no formula, and so has not been read yet.
		r.sheet.readFormulas(c.part(c.partOf(r.sheet.name)))
		r.sheet.used.top = 1
	}
	return area{r.left, r.top, min(r.right, max(r.left, r.sheet.used.right)), min(r.bottom, max(r.top, r.sheet.used.bottom))}
}
