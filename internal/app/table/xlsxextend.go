package table

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/app/lazy"
)

// growth is how a sheet's table grows, and so the ranges that cover it.
type growth struct {
	*table
	*addition
	// before is the table with its header, down to its last trial, and bottom its last row afterwards.
	before area
	bottom int
	// added counts the rows that had no point.
	added int
}

func (t *table) growthBy(a *addition) growth {
	span := t.span()
	g := growth{table: t, addition: a, before: area{span.first, t.header.number, span.end - 1, t.lastTrialRow()}, bottom: t.lastTrialRow()}
	for _, e := range a.entries {
		g.bottom, g.added = max(g.bottom, e.number), g.added+btoi(e.isFresh)
	}
	return g
}

// stopsShort reports a range in the table's columns that reaches its last trial, but not its last new row.
func (g growth) stopsShort(a area) bool {
	return a.left <= g.before.right && a.right >= g.before.left && a.top <= g.before.bottom+1 && g.before.bottom <= a.bottom && a.bottom < g.bottom
}

// grown is for the range of a filter or an Excel table. It also takes in the new columns beside it, which must be sorted with their rows.
func (g growth) grown(a area) area {
	if a.top != g.before.top || a.left > g.before.right || a.right < g.before.left {
		return a
	}
	if a.bottom = max(a.bottom, g.bottom); a.right+1 == g.firstNew {
		a.right += len(g.addition.names)
	}
	return a
}

// stretched extends each range in a formula that covers all the trials of the given sheet.
func (g growth) stretched(formula, sheet string) string {
	for _, t := range slices.Backward(termsOf(formula)) {
		if a, ok := parseArea(t.word); ok && t.sheet == sheet && a.top < a.bottom && a.top <= g.before.top+len(g.legends)+1 && g.stopsShort(a) {
			formula = strings.TrimRight(formula[:t.end], "0123456789") + strconv.Itoa(g.bottom) + formula[t.end:]
		}
	}
	return formula
}

// The patterns have three groups: what comes before a range, the range, and what comes after.
var (
	dimensionRange  = lazy.Pattern(`(<dimension ref=")([^"]*)(")`)
	filterRange     = lazy.Pattern(`(<(?:\w+:)?autoFilter\b[^>]*?\sref=")([^"]*)(")`)
	tableRange      = lazy.Pattern(`(<(?:\w+:)?table\s(?:[^>]*?\s)?ref=")([^"]*)(")`)
	validationRange = lazy.Pattern(`(?s)(<dataValidation\b[^>]*?\ssqref="|<x14:dataValidation\b.*?<xm:sqref>)([^"<]*)(["<])`)
	formatRange     = lazy.Pattern(`(?s)(<conditionalFormatting\b[^>]*?\ssqref="|<x14:conditionalFormatting\b.*?<xm:sqref>)([^"<]*)(["<])`)
	seriesRange     = lazy.Pattern(`(<(?:c:)?f>)([^<]*)(<)`)
)

func replaceRanges(content []byte, pattern *regexp.Regexp, change func(string) string) []byte {
	return pattern.ReplaceAllFunc(content, func(match []byte) []byte {
		m := pattern.FindSubmatch(match)
		before := html.UnescapeString(string(m[2]))
		if after := change(before); after != before {
			return slices.Concat(m[1], []byte(escapeXML(after)), m[3])
		}
		return match
	})
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A builder takes everything.
	return escaped.String()
}

// onArea applies a change to a text that is one range.
func onArea(change func(area) area) func(string) string {
	return func(text string) string {
		if a, ok := parseArea(text); ok && change(a) != a {
			return change(a).String()
		}
		return text
	}
}

// extendRanges edits the XML in place. To read a rule through excelize and add it again would lose whatever excelize has no field for.
func (g growth) extendRanges(w *workbook) {
	name := w.partOf(g.sheet)
	sheet := g.withoutOutdated(w.part(name))
	sheet = replaceRanges(sheet, dimensionRange(), func(string) string { return extentOf(sheet).String() })
	sheet = replaceRanges(sheet, filterRange(), onArea(g.grown))
	w.Pkg.Store(name, g.extendRules(g.extendRules(sheet, validationRange()), formatRange()))
	if e := g.excelTable; e != nil && g.grown(e.whole).overlaps(g.before) {
		w.Pkg.Store(e.part, g.extendTable(w.part(e.part), e))
	}
	stretched := func(formula string) string { return g.stretched(formula, g.sheet) }
	for key := range w.Pkg.Range {
		if name, _ := key.(string); strings.HasPrefix(name, "xl/charts/chart") {
			w.Pkg.Store(name, replaceRanges(w.part(name), seriesRange(), stretched))
		}
	}
	if names := w.WorkBook.DefinedNames; names != nil {
		for i, name := range names.DefinedName {
			if strings.HasPrefix(name.Name, "_xlnm.") { // the filter's range, and the area to print
				names.DefinedName[i].Data = stretched(name.Data)
			}
		}
	}
}

// extendRules extends the ranges of validations, or of conditional formats, but none into the rows of another below it.
func (g growth) extendRules(sheet []byte, pattern *regexp.Regexp) []byte {
	var all []area
	for _, m := range pattern.FindAllSubmatch(sheet, -1) {
		for text := range strings.FieldsSeq(string(m[2])) {
			if a, ok := parseArea(text); ok {
				all = append(all, a)
			}
		}
	}
	extended := onArea(func(a area) area {
		gained := area{a.left, a.bottom + 1, a.right, g.bottom}
		isBelow := func(other area) bool { return other.top > a.bottom && other.overlaps(gained) }
		if a.top > g.before.bottom {
			gained.top = g.before.bottom + 1 // Rows that were prepared have rules of their own, which go on.
		}
		if a.bottom > g.before.top+len(g.legends) && g.stopsShort(area{a.left, min(a.top, gained.top), a.right, a.bottom}) && !slices.ContainsFunc(all, isBelow) {
			a.bottom = g.bottom
		}
		return a
	})
	return replaceRanges(sheet, pattern, func(list string) string {
		ranges := strings.Fields(list)
		for i := range ranges {
			ranges[i] = extended(ranges[i])
		}
		return strings.Join(ranges, " ")
	})
}

var (
	columnCount = lazy.Pattern(`(<(?:\w+:)?tableColumns count=")(\d+)(")`)
	columnID    = lazy.Pattern(`tableColumn\s(?:[^>]*?\s)?id="(\d+)"`)
	columnsEnd  = lazy.Pattern(`</(\w+:)?tableColumns>`)
)

func (g growth) extendTable(content []byte, e *excelTable) []byte {
	whole := g.grown(area{e.whole.left, e.whole.top, e.whole.right, e.data.bottom})
	content = replaceRanges(content, filterRange(), func(string) string { return whole.String() })
	whole.bottom += e.whole.bottom - e.data.bottom
	content = replaceRanges(content, tableRange(), func(string) string { return whole.String() })
	end := columnsEnd().FindSubmatchIndex(content)
	if whole.right == e.whole.right || end == nil {
		return content
	}
	id, prefix := 0, content[max(end[2], 0):max(end[3], 0)]
	for _, m := range columnID().FindAllSubmatch(content, -1) {
		taken, _ := strconv.Atoi(string(m[1]))
		id = max(id, taken)
	}
	var added []byte
	for i, name := range g.addition.names {
		added = fmt.Appendf(added, `<%stableColumn id="%d" name="%s"/>`, prefix, id+1+i, escapeXML(strings.ReplaceAll(name, "\n", "_x000a_")))
	}
	content = slices.Concat(content[:end[0]], added, content[end[0]:])
	return replaceRanges(content, columnCount(), func(string) string { return strconv.Itoa(whole.right - whole.left + 1) })
}

var (
	cellName = lazy.Pattern(`<c r="([A-Z]+\d+)"`)
	// formulaCell has a cell's start, its name, its other attributes and its formula, as excelize writes them.
	formulaCell = lazy.Pattern(`(<c (?:xml:space="\w+" )?r="([A-Z]+\d+)")([^>]*)(><f[ >][^<]*</f>)(?:<v>[^<]*</v>)?</c>`)
	cellType    = lazy.Pattern(` t="\w+"`)
)

// extentOf returns the area from A1 to the last row and the last column of a sheet.
func extentOf(sheet []byte) area {
	extent := area{0, 1, 0, 1}
	for row := range bytes.SplitSeq(sheet, []byte("</row>")) {
		if m := cellName().FindSubmatch(row[max(bytes.LastIndex(row, []byte(`<c r="`)), 0):]); m != nil {
			last := placeOf(string(m[1]))
			extent.right, extent.bottom = max(extent.right, last.column), max(extent.bottom, last.row)
		}
	}
	return extent
}

// withoutOutdated takes the stored value from each formula of the new rows, and from those that never had their
// true one. LibreOffice calculates a formula that has none, but shows a stored one even if the file asks it not to.
func (g growth) withoutOutdated(sheet []byte) []byte {
	fresh, outdated := map[int]bool{}, map[place]bool{}
	for _, e := range g.entries {
		fresh[e.number] = e.isFresh
	}
	for _, at := range g.outdated {
		outdated[at] = true
	}
	return formulaCell().ReplaceAllFunc(sheet, func(match []byte) []byte {
		m := formulaCell().FindSubmatch(match)
		at := placeOf(string(m[2]))
		isInNewRow := (fresh[at.row] || at.row == g.bottom+1 && !g.hasFormula(at)) && g.before.left <= at.column && at.column <= g.before.right
		if !isInNewRow && !outdated[at] {
			return match
		}
		return slices.Concat(m[1], cellType().ReplaceAll(m[3], nil), m[4], []byte("</c>"))
	})
}
