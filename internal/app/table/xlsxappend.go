package table

import (
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
)

func (t *table) extendWorkbook(data []byte, a *addition) (extended []byte, err error) {
	err = withWorkbook(t.path, data, func(w *workbook) error {
		g := t.growthBy(a)
		if err := t.moveTotals(w, g); err != nil {
			return err
		}
		if err := t.addCells(w, a); err != nil {
			return invalidf("%s: the rows cannot be added: %w", t.place(), err)
		}
		// This brings the sheet's XML up to date, for the changes that excelize has no call for.
		if _, err := w.bytes(); err != nil {
			return err
		}
		g.extendRanges(w)
		extended, err = w.bytes()
		return err
	})
	return extended, err
}

func (t *table) addCells(w *workbook, a *addition) error {
	for i, name := range a.names {
		cell := address(a.firstNew+i, t.header.number)
		if err := w.setLike(t.sheet, cell, address(max(t.span().end-1, 0), t.header.number), lode.Text(name)); err != nil {
			return err
		}
		if err := w.widen(t.sheet, a.firstNew+i, name); err != nil {
			return err
		}
	}
	span, fills := t.span(), t.fills()
	for _, e := range a.entries {
		for column, value := range e.values {
			at, model := place{column, e.number}, place{column, e.number}
			isInside := span.first <= column && column < span.end && !t.aside[column]
			if e.isFresh && len(t.sources) > 0 && (isInside || value != blank) {
				model.row = t.rows[t.sources[len(t.sources)-1]].number
			}
			var err error
			if origin, isFilledDown := fills[column]; isFilledDown && e.isFresh && value == blank && e.blank(column) && !t.hasFormula(at) {
				err = t.fillDown(w, origin, at)
			} else if value != blank || model != at {
				err = w.setLike(t.sheet, at.String(), model.String(), t.withUnit(value, column))
			}
			if err != nil {
				return err
			}
		}
	}
	// Formulas elsewhere keep their stored values, which the new rows may have outdated.
	return w.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)})
}

// fills returns, for each column that formulas work out, the cell to fill down from: the lowest
// that has one, unless numbers have been typed in its place since in most rows.
func (t *table) fills() map[int]place {
	fills, span := map[int]place{}, t.span()
	for column := span.first; column < span.end && len(t.worksheet.formulas) > 0; column++ {
		if t.aside[column] || isOwn(t.names[column]) {
			continue
		}
		var (
			found []place
			typed int
		)
		for _, source := range slices.Backward(t.sources) {
			if r := t.rows[source]; t.hasFormula(place{column, r.number}) {
				found = append(found, place{column, r.number})
			} else if len(found) == 0 && r.isNumber(column) {
				typed++
			}
		}
		if first := (place{column, t.lastTrialRow() + 1}); len(t.sources) == 0 && t.hasFormula(first) {
			found = append(found, first)
		}
		for i, at := range found {
			if typed <= len(found) && t.isPattern(at, found[i+1:]) {
				fills[column] = at
				break
			}
		}
	}
	return fills
}

// isPattern tells a formula that holds for any row from one that has a row's own reading in it, such as =12.3/45,
// a copy of which would pass for a result. It either repeats the one above, or reads something that is typed into its row.
func (t *table) isPattern(at place, above []place) bool {
	f := t.worksheet.formulas[at]
	terms := termsOf(f.text)
	if extent, _ := parseArea(f.array); f.array != "" && extent.size() > 1 || len(terms) == 0 {
		return false
	}
	if len(above) > 0 && moved(t.worksheet.formulas[above[0]].text, 0, at.row-above[0].row) == f.text {
		return true
	}
	if len(above) == 0 && len(t.sources) <= 1 || !t.isSought(at.column) {
		return slices.ContainsFunc(terms, term.followsRow)
	}
	return slices.ContainsFunc(t.inputs(at), func(column int) bool { return !t.isSought(column) && !t.hasFormula(place{column, at.row}) })
}

func (t *table) fillDown(w *workbook, origin, at place) error {
	style, err := w.GetCellStyle(t.sheet, origin.String())
	if err != nil {
		return err
	}
	if err := w.SetCellStyle(t.sheet, at.String(), at.String(), style); err != nil {
		return err
	}
	f := t.worksheet.formulas[origin]
	var options excelize.FormulaOpts
	if f.array != "" {
		options = excelize.FormulaOpts{Type: new(excelize.STCellFormulaTypeArray), Ref: new(at.String())}
	}
	return w.SetCellFormula(t.sheet, at.String(), moved(f.text, 0, at.row-origin.row), options)
}

// setLike sets a cell, and gives it the format of a model cell unless it has one of its own.
func (w *workbook) setLike(sheet, cell, model string, value lode.Value) error {
	style, err := w.GetCellStyle(sheet, cell)
	if err != nil {
		return err
	}
	if style == 0 {
		if style, err = w.GetCellStyle(sheet, model); err != nil {
			return err
		}
		if err := w.SetCellStyle(sheet, cell, cell, style); err != nil {
			return err
		}
	}
	return w.set(sheet, cell, value)
}

// moveTotals moves the row of totals of an Excel table to below its new rows.
func (t *table) moveTotals(w *workbook, g growth) error {
	e := t.excelTable
	if e == nil || e.whole.bottom == e.data.bottom || g.bottom <= e.data.bottom {
		return nil
	}
	old := area{e.whole.left, e.whole.bottom, e.whole.right, e.whole.bottom}
	if t.isInTheWay(area{old.left, old.top + 1, old.right, g.bottom + 1}) || w.isReferredTo(t.sheet, old) {
		return invalidf("%s, row %d: the table's totals cannot move down, as cells lie below them or a formula refers to them; insert %d empty rows above them",
			t.place(), old.top, g.added)
	}
	c := w.calculator()
	for from := range old.places {
		source, target := from.String(), address(from.column, g.bottom+1)
		style, err := w.GetCellStyle(t.sheet, source)
		errs := faults{}
		errs.add(err, w.SetCellStyle(t.sheet, target, target, style), w.SetCellStyle(t.sheet, source, source, 0))
		if f, isFormula := t.worksheet.formulas[from]; isFormula {
			errs.add(w.SetCellFormula(t.sheet, target, g.stretched(f.text, "")))
		} else if label := c.stored(cell{t.worksheet, from}); label.IsNumber() {
			errs.add(w.SetCellDefault(t.sheet, target, label.String()))
		} else {
			errs.add(w.set(t.sheet, target, label))
		}
		if errs.add(w.SetCellDefault(t.sheet, source, "")); len(errs) > 0 {
			return errs[0]
		}
		delete(t.worksheet.formulas, from)
	}
	return nil
}

func (t *table) isInTheWay(a area) bool {
	for at := range t.worksheet.formulas {
		if a.holds(at) {
			return true
		}
	}
	return slices.ContainsFunc(t.below, func(r row) bool {
		return a.top <= r.number && r.number <= a.bottom && block{a.left, a.right + 1}.filled(r)
	})
}

// isReferredTo reports a formula anywhere that names, by their address, cells of one row.
func (w *workbook) isReferredTo(sheet string, cells area) bool {
	for _, name := range w.worksheets() {
		s := w.worksheet(name)
		for at, f := range s.formulas {
			for _, t := range termsOf(f.text) {
				if target, a, ok := w.resolve(s, at, t); ok && t.brackets == "" && target.name == sheet && a.top == a.bottom && a.overlaps(cells) {
					return true
				}
			}
		}
	}
	return false
}
