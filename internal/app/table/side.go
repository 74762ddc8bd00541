package table

import (
	"cmp"
	"slices"
)

// block is a run of columns that have headings, from first up to end.
type block struct{ first, end int }

func (b block) filled(r row) bool {
	return slices.ContainsFunc(r.cells[min(b.first, len(r.cells)):min(b.end, len(r.cells))], isFilled)
}

// findExcelTable returns the Excel table that starts at the header and has most of the columns sought or, in a draft, of all. It may be nil.
func (t *table) findExcelTable() (found *excelTable) {
	sought, most := t.query.sought(), 0
	if t.query.parameters == nil {
		for _, key := range t.keys {
			if key != "" {
				sought[key] = true
			}
		}
	}
	for i := 0; t.worksheet != nil && i < len(t.worksheet.tables); i++ {
		e := &t.worksheet.tables[i]
		if count := fitOf(e.columns, sought).found; e.whole.top == t.header.number && count > most && 2*count >= len(sought) {
			found, most = e, count
		}
	}
	return found
}

// isTotals reports the number of the row that holds an Excel table's totals.
func (t *table) isTotals(number int) bool {
	e := t.excelTable
	return e != nil && e.data.bottom < number && number <= e.whole.bottom
}

// blocks cuts the header at empty cells and lode's own, at the edges of an Excel table, and before a name that returns over a few cells at the top.
func (t *table) blocks() (blocks []block) {
	e, firstOf := t.excelTable, map[string]int{}
	for column, key := range t.keys {
		if t.header.blank(column) || isOwn(key) {
			continue
		}
		twin, repeats := firstOf[key]
		if !repeats {
			firstOf[key] = column
		}
		if last := len(blocks) - 1; last < 0 || blocks[last].end < column || e != nil && (column == e.whole.left || column == e.whole.right+1) ||
			repeats && key != "" && twin >= blocks[last].first && !slices.Contains(t.names, stateColumn) && t.isStub(column, twin) {
			blocks = append(blocks, block{column, column})
		}
		blocks[len(blocks)-1].end++
	}
	return blocks
}

// isStub reports a column that is filled from the top, and at most half as far as another.
func (t *table) isStub(column, other int) bool {
	length := slices.IndexFunc(t.rows, func(r row) bool { return r.blank(column) })
	return length >= 0 && t.count(column) == length && t.count(other) >= max(2*length, 1)
}

func (t *table) count(column int) (filled int) {
	for _, r := range t.rows {
		if !r.blank(column) {
			filled++
		}
	}
	return filled
}

// setAside finds the side calculations: blocks beside the table proper whose rows are not its rows.
// Their columns lose their names, and so does any column outside the table that repeats one.
func (t *table) setAside() {
	t.aside = make([]bool, len(t.names))
	blocks := t.blocks()
	if len(blocks) < 2 || t.query.byWidth {
		return
	}
	sought := t.query.sought()
	found := func(b block) int {
		if t.query.parameters == nil {
			return 0 // The objective alone may stand apart from the settings.
		}
		return fitOf(t.names[b.first:b.end], sought).found
	}
	main := slices.MaxFunc(blocks, func(a, b block) int { return cmp.Or(found(a)-found(b), (a.end-a.first)-(b.end-b.first)) })
	for _, b := range blocks {
		// A second table of trials keeps its names, and is refused for them.
		if b == main || found(b) == len(sought) && t.query.parameters != nil && t.isTyped(b) {
			continue
		}
		isSide := t.isSide(b, main)
		for column := b.first; column < b.end; column++ {
			key := t.keys[column]
			if repeats := slices.Contains(t.keys[main.first:main.end], key); repeats || isSide && !sought[key] {
				t.aside[column], t.names[column], t.keys[column] = true, "", ""
			}
		}
	}
}

// isTyped reports a block that has more than one row in which no cell is a formula.
func (t *table) isTyped(b block) bool {
	typed := 0
	for _, r := range t.rows {
		hasFormula := false
		for column := b.first; column < b.end; column++ {
			hasFormula = hasFormula || t.hasFormula(place{column, r.number})
		}
		if b.filled(r) && !hasFormula {
			typed++
		}
	}
	return typed > 1
}

// isSide tells a side calculation from more columns of the same trials, as after an empty column for the eye.
func (t *table) isSide(b, main block) bool {
	for column := b.first; column < b.end; column++ {
		twin := main.first + slices.Index(t.keys[main.first:main.end], t.keys[column])
		if twin >= main.first && !isAmong(t.keys[column], noteWords) && t.count(column) != t.count(twin) {
			return true
		}
	}
	const mostAtFoot = 2 // such as a mean and its deviation
	beyond := 0
	for _, r := range t.rows {
		if b.filled(r) && !main.filled(r) {
			beyond++
		}
	}
	return beyond > mostAtFoot
}

// span returns the columns of the table proper, from the first that has a heading to the last that is not lode's own.
func (t *table) span() (b block) {
	for column := range t.names {
		if t.header.blank(column) || t.aside[column] || isOwn(t.names[column]) && b.end < column {
			continue
		}
		if b.end == 0 {
			b.first = column
		}
		b.end = column + 1
	}
	return b
}

// firstInside returns a row's first filled cell that is no part of a side calculation, or absent.
func (t *table) firstInside(r row, span block) int {
	start := 0 // A label may stand to the left of the headings.
	if slices.Contains(t.aside[:span.first], true) {
		start = span.first
	}
	for column := start; column < min(len(r.cells), span.end); column++ {
		if !t.aside[column] && !r.blank(column) {
			return column
		}
	}
	return absent
}
