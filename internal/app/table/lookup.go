package table

import (
	"strings"

	"github.com/lode/lode"
)

// lookups are the functions that fetch a row's reading from elsewhere, such as an instrument's sheet.
const lookups = "VLOOKUP XLOOKUP INDEX MATCH SUMIF SUMIFS AVERAGEIF AVERAGEIFS"

// lookUp knows the forms that seek an equal value. It starts from what the arguments lack.
func (e *evaluation) lookUp(name string, o operand, x []operand) operand {
	isZero := func(i int) bool { return i < len(x) && x[i].known && x[i].value.Float() == 0 }
	var found operand
	switch {
	case name == "VLOOKUP" && isZero(3) && x[1].cells != nil:
		keys := *x[1].cells
		keys.right = keys.left
		found = e.fetch(x[1].cells, e.match(x[0], &keys), x[2])
	case name == "XLOOKUP" && (len(x) == 3 || len(x) == 4):
		if found = e.fetch(x[2].cells, e.match(x[0], x[1].cells), knownAs(lode.Number(1))); len(x) == 4 {
			found = recovered(found, x[3], true)
		}
	case name == "MATCH" && isZero(2):
		found = e.match(x[0], x[1].cells)
	case name == "INDEX" && len(x) >= 2:
		found = e.fetch(x[0].cells, x[1], append(x, knownAs(lode.Number(1)))[2])
	case strings.HasSuffix(name, "IF") && len(x) == 3:
		found = e.overMatches(strings.TrimSuffix(name, "IF"), x[2], x[:2])
	case strings.HasSuffix(name, "IFS") && len(x)%2 == 1:
		found = e.overMatches(strings.TrimSuffix(name, "IFS"), x[0], x[1:])
	}
	found.lack = sourcesOf(o, found).lack
	return found
}

func notThere(isForeseen bool) *lack {
	return &lack{cause: "looks up what is not there", isForeseen: isForeseen}
}

// matches returns the rows, from 0, in which a column equals a key. It declines a key that may be a pattern or a comparison.
func (e *evaluation) matches(key operand, keys *cellRange) (rows []int, ok bool) {
	if !key.known || key.isError() || key.value == blank || keys == nil || keys.left != keys.right || strings.ContainsAny(key.value.String(), "*?~<=>") {
		return nil, false
	}
	index, done := e.indexes[*keys]
	if !done {
		index = map[lode.Value][]int{}
		for p := range e.clipped(keys).places {
			other := e.value(cell{keys.sheet, p})
			if !other.known {
				index = nil
				break
			}
			index[lookupKey(other.value)] = append(index[lookupKey(other.value)], p.row-keys.top)
		}
		e.indexes[*keys] = index
	}
	return index[lookupKey(key.value)], index != nil
}

// lookupKey is the same for values that a spreadsheet holds equal.
func lookupKey(value lode.Value) lode.Value {
	if value.IsNumber() {
		return lode.Number(fifteenDigits(value.Float()))
	}
	return lode.Text(strings.ToLower(value.String()))
}

func (e *evaluation) match(key operand, keys *cellRange) operand {
	switch rows, ok := e.matches(key, keys); {
	case !ok:
		return operand{}
	case len(rows) == 0:
		return operand{lack: notThere(true)}.with(lode.Text("#N/A"))
	default:
		return knownAs(lode.Number(float64(rows[0] + 1)))
	}
}

// fetch returns the cell of a range at a row and a column, which count from 1.
func (e *evaluation) fetch(r *cellRange, row, column operand) operand {
	o := sourcesOf(row, column)
	x, ok := o.asNumbers(row, column)
	if !ok || r == nil || !(x[0] >= 1 && x[1] >= 1 && x[0] <= float64(r.bottom-r.top+1) && x[1] <= float64(r.right-r.left+1)) {
		return o
	}
	return e.input(e.at.sheet, cell{r.sheet, place{r.left + int(x[1]) - 1, r.top + int(x[0]) - 1}}, true)
}

// overMatches aggregates the cells of a column in whose rows each pair of a range and a key agree.
func (e *evaluation) overMatches(name string, column operand, pairs []operand) operand {
	var rows []int
	hits := map[int]int{}
	for i := 0; i < len(pairs); i += 2 {
		var ok bool
		if rows, ok = e.matches(pairs[i+1], pairs[i].cells); !ok || column.cells == nil {
			return operand{}
		}
		for _, row := range rows {
			hits[row]++
		}
	}
	var cells []operand
	for _, row := range rows {
		if p := (place{column.cells.left, column.cells.top + row}); hits[row] == len(pairs)/2 {
			cells = append(cells, operand{cells: &cellRange{column.cells.sheet, area{p.column, p.row, p.column, p.row}, true}})
		}
	}
	o := e.aggregate(name, cells)
	if len(cells) == 0 {
		o.lack = notThere(false)
	}
	return o
}
