package table

import (
	"slices"

	"github.com/lode/lode"
)

// entry is what is written into one row.
type entry struct {
	// row is as the file has it, and has no cells if it is new.
	row
	// values is as wide as the table becomes. A blank leaves its cell as it is.
	values []lode.Value
	// isFresh marks a row that had no point, and so needs the formulas and formats of those above.
	isFresh bool
}

// lastTrialRow returns the number of the last row that has a point or, with none, that of the row above the first.
func (t *table) lastTrialRow() int {
	last := len(t.rows) - 1
	for i := len(t.unused) - 1; i >= 0 && t.unused[i] == last; i-- {
		last--
	}
	if last >= 0 {
		return t.rows[last].number
	} else if len(t.legends) > 0 {
		return t.legends[len(t.legends)-1].number
	}
	return t.header.number
}

// assignRows finds a row for each entry: its own in a scope file, or one that holds only an ID, or a new one.
func (t *table) assignRows(entries []entry, points []lode.Params) {
	var unplaced []*entry
	prepared := t.preparedRows()
	for i := range entries {
		e := &entries[i]
		if t.listed != nil {
			if key := pointKey(t.scope, points[i]); len(t.listed[key]) > 0 {
				e.row, t.listed[key] = t.rows[t.listed[key][0]], t.listed[key][1:]
				continue
			}
		}
		prepared = slices.DeleteFunc(prepared, func(r row) bool { return t.wouldOverwrite(r, e.values) })
		if e.isFresh = true; len(prepared) > 0 {
			e.row, prepared = prepared[0], prepared[1:]
		} else {
			unplaced = append(unplaced, e)
		}
	}
	if t.worksheet == nil {
		for i, e := range unplaced {
			e.number = t.last.number + 1 + i
		}
		return
	}
	// New rows stay together, in the first gap that has room for them all.
	taken := t.takenRows(entries)
	for number, placed := t.lastTrialRow()+1, 0; placed < len(unplaced); number++ {
		r := row{number: number}
		if i, found := slices.BinarySearchFunc(t.rows, number, func(r row, number int) int { return r.number - number }); found {
			r = t.rows[i]
		}
		if taken[number] || t.wouldOverwrite(r, unplaced[placed].values) {
			placed = 0
		} else {
			unplaced[placed].row, placed = r, placed+1
		}
	}
}

// preparedRows returns those that hold only an ID of the table's series. A heading or a footnote may stand in that column too.
func (t *table) preparedRows() (prepared []row) {
	if t.id == absent || len(t.unused) == 0 {
		return nil
	}
	shapes := map[string]bool{}
	for _, i := range t.sources {
		if id := t.text(t.rows[i], t.id); id != "" {
			shapes[shapeOf(id)] = true
		}
	}
	for _, i := range t.unused {
		r := t.rows[i]
		if r.blank(t.id) || !t.isVacant(r, t.id) {
			continue
		}
		if shape := shapeOf(t.text(r, t.id)); len(shapes) == 0 || shapes[shape] {
			prepared, shapes[shape] = append(prepared, r), true
		}
	}
	return prepared
}

// isVacant reports an unused row in which nothing is typed but in the given column, apart from what was filled down from the trials.
func (t *table) isVacant(r row, except int) bool {
	var model row
	if len(t.sources) > 0 {
		model = t.rows[t.sources[len(t.sources)-1]]
	}
	span := t.span()
	for column := range min(len(r.cells), span.end) {
		text := t.text(r, column)
		if text == "" || column == except || t.aside[column] || isOwn(t.names[column]) || column < span.first && slices.Contains(t.aside[:span.first], true) {
			continue
		}
		if !t.hasFormula(place{column, r.number}) && text != t.text(model, column) && outcomeOf(text) != lode.Pending {
			return false
		}
	}
	return true
}

// takenRows returns the numbers of the rows after the trials that a new one cannot have. An Excel table's totals give way.
func (t *table) takenRows(entries []entry) map[int]bool {
	taken := map[int]bool{}
	for _, i := range t.unused {
		taken[t.rows[i].number] = !t.isVacant(t.rows[i], absent)
	}
	for _, r := range t.skipped {
		taken[r.number] = !t.isTotals(r.number)
	}
	for _, e := range entries {
		taken[e.number] = true
	}
	return taken
}

// wouldOverwrite finds a formula that was filled down ahead, where another value is to go.
func (t *table) wouldOverwrite(r row, values []lode.Value) bool {
	for column, value := range values {
		if value != blank && t.hasFormula(place{column, r.number}) && t.plainValue(r, column) != value && !t.isTotals(r.number) {
			return true
		}
	}
	return false
}

// firstFreeColumn returns where so many new columns go: beside the table if there is room, and otherwise after all else.
func (t *table) firstFreeColumn(count int) int {
	if t.worksheet == nil {
		return len(t.names)
	}
	end, widest, isFree := t.span().end, len(t.names), true
	if e := t.excelTable; e != nil {
		end = max(end, e.whole.right+1)
	}
	for _, r := range t.below {
		// One more column stays empty, between them and a side calculation.
		widest, isFree = max(widest, len(r.cells)), isFree && !block{end, end + count + 1}.filled(r)
	}
	for at := range t.worksheet.formulas {
		if at.row >= t.header.number {
			widest, isFree = max(widest, at.column+1), isFree && (at.column < end || at.column > end+count)
		}
	}
	if isFree {
		return end
	} else if last := len(t.names) - 1; widest == len(t.names) && !isOwn(t.names[last]) && t.aside[last] {
		return widest + 1
	}
	return widest
}

// copyFollowers fills in the cells that follow from a parameter, such as a ligand's SMILES, from a row that has the same value.
func (t *table) copyFollowers(entries []entry, parameters []int) {
	const mostRows, mostColumns = 500, 300
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.isFresh }) {
		return
	}
	rows := make([]row, len(t.sources))
	for i, source := range t.sources {
		rows[len(rows)-1-i] = t.rows[source]
	}
	sample := rows[:min(len(rows), mostRows)]
	var profiles []profile
	for _, column := range parameters {
		if column < len(t.names) {
			profiles = append(profiles, t.profile(sample, column))
		}
	}
	for column := range min(len(t.names), mostColumns) {
		p := t.profile(sample, column)
		if t.isSought(column) || p.irrelevance() != "" || p.mentions(higherWords+" "+lowerWords) || p.isNamedAsAmount() || p.verdicts > 0 ||
			slices.ContainsFunc(sample, func(r row) bool { return t.hasFormula(place{column, r.number}) }) {
			continue
		}
		columns := t.encodeColumns(sample, append(slices.Clip(profiles), p))
		leader := slices.IndexFunc(columns[:len(profiles)], func(leader *coded) bool { return columns[len(profiles)].follows(leader, false) })
		for _, e := range entries {
			if leader < 0 || !e.isFresh || !e.blank(column) {
				continue
			}
			from := profiles[leader].column
			if i := slices.IndexFunc(rows, func(r row) bool { return !r.blank(column) && t.plainValue(r, from) == e.values[from] }); i >= 0 {
				if e.values[column] = t.plainValue(rows[i], column); p.texts > 0 {
					e.values[column] = lode.Text(t.text(rows[i], column))
				}
			}
		}
	}
}
