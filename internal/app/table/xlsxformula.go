package table

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/lode/lode/internal/app/lazy"
)

// formula is what a cell that has one stores.
type formula struct {
	text string
	// array is the extent of an array formula.
	array string
	// showsNothing marks one that was calculated and gave the empty text.
	showsNothing bool
}

// worksheet is what a sheet holds beside its values.
type worksheet struct {
	name     string
	formulas map[place]formula
	// zeros counts the formulas whose stored value is 0, and values those with any other.
	zeros, values int
	// used is the area outside which no cell is stored.
	used   area
	tables []excelTable
}

// excelTable is a range that was formatted as a table.
type excelTable struct {
	part, name string
	// whole includes the header and the totals, which data does not.
	whole, data area
	columns     []string
}

type storedRow struct {
	Number int `xml:"r,attr"`
	Cells  []struct {
		Name    string  `xml:"r,attr"`
		Type    string  `xml:"t,attr"`
		Value   *string `xml:"v"`
		Formula *struct {
			Text   string `xml:",chardata"`
			Type   string `xml:"t,attr"`
			Extent string `xml:"ref,attr"`
			Shared string `xml:"si,attr"`
		} `xml:"f"`
	} `xml:"c"`
}

var formulaTag = lazy.Pattern(`[<:]f[ >]`)

// worksheet returns the sheet of a name, with no formula if it has none or does not exist.
func (w *workbook) worksheet(name string) *worksheet {
	if s, known := w.sheets[strings.ToLower(name)]; known {
		return s
	}
	s := &worksheet{name: name, formulas: map[place]formula{}}
	if i := slices.IndexFunc(w.GetSheetList(), func(listed string) bool { return strings.EqualFold(listed, name) }); i >= 0 {
		s.name = w.GetSheetList()[i]
	}
	w.sheets[strings.ToLower(name)] = s
	s.tables = w.tablesOf(s.name)
	if content := w.part(w.partOf(s.name)); bytes.Contains(content, []byte("f>")) && formulaTag().Match(content) {
		s.readFormulas(content)
	}
	return s
}

// readFormulas reads the XML itself. excelize does not tell a stored empty text from no value,
// and it spoils references to other sheets where cells share one formula. It finds faults in the XML, though.
func (s *worksheet) readFormulas(content []byte) {
	var (
		decoder = xml.NewDecoder(bytes.NewReader(content))
		origins = map[string]place{}
		at      place
	)
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		var r storedRow
		if start, ok := token.(xml.StartElement); !ok || start.Name.Local != "row" || decoder.DecodeElement(&r, &start) != nil {
			continue
		}
		at = place{-1, max(r.Number, at.row+1)}
		for _, cell := range r.Cells {
			if at.column++; cell.Name != "" {
				at = placeOf(cell.Name)
			}
			s.used = area{0, 1, max(s.used.right, at.column), max(s.used.bottom, at.row)}
			if cell.Formula == nil {
				continue
			}
			f := formula{text: strings.TrimPrefix(cell.Formula.Text, "="), showsNothing: cell.Type == "str" && cell.Value != nil && *cell.Value == ""}
			switch origin, seen := origins[cell.Formula.Shared]; {
			case cell.Formula.Type == "array":
				f.array = cell.Formula.Extent
			case cell.Formula.Type == "shared" && f.text != "":
				origins[cell.Formula.Shared] = at
			case cell.Formula.Type == "shared" && seen:
				f.text = moved(s.formulas[origin].text, at.column-origin.column, at.row-origin.row)
			}
			if s.formulas[at] = f; cell.Value != nil && *cell.Value == "0" {
				s.zeros++
			} else if cell.Value != nil && *cell.Value != "" {
				s.values++
			}
		}
	}
}

func (w *workbook) tablesOf(sheet string) (tables []excelTable) {
	for _, part := range w.related(w.partOf(sheet)) {
		var stored struct {
			XMLName xml.Name `xml:"table"`
			Name    string   `xml:"displayName,attr"`
			Extent  string   `xml:"ref,attr"`
			Headers int      `xml:"headerRowCount,attr"`
			Totals  int      `xml:"totalsRowCount,attr"`
			Columns []struct {
				Name string `xml:"name,attr"`
			} `xml:"tableColumns>tableColumn"`
		}
		stored.Headers = 1
		if xml.Unmarshal(w.part(part), &stored) != nil {
			continue
		}
		if whole, ok := parseArea(stored.Extent); ok {
			t := excelTable{part: part, name: stored.Name, whole: whole, data: area{whole.left, whole.top + stored.Headers, whole.right, whole.bottom - stored.Totals}}
			for _, column := range stored.Columns {
				t.columns = append(t.columns, strings.ReplaceAll(column.Name, "_x000a_", "\n"))
			}
			tables = append(tables, t)
		}
	}
	slices.SortFunc(tables, func(a, b excelTable) int { return strings.Compare(a.part, b.part) })
	return tables
}

// resolve returns the cells that a term stands for, in a formula at the given place.
func (w *workbook) resolve(s *worksheet, at place, t term) (*worksheet, area, bool) {
	if t.sheet != "" {
		s = w.worksheet(t.sheet)
	}
	if a, isArea := parseArea(t.word); isArea && t.brackets == "" {
		return s, a, w.partOf(s.name) != ""
	}
	for _, name := range w.GetDefinedName() {
		if !strings.EqualFold(name.Name, t.word) || name.Scope != s.name && name.Scope != "Workbook" {
			continue
		}
		if terms := termsOf(name.RefersTo); len(terms) == 1 && terms[0].end-terms[0].start == len(name.RefersTo) && !terms[0].followsRow() {
			a, isArea := parseArea(terms[0].word)
			return w.worksheet(terms[0].sheet), a, isArea && w.partOf(terms[0].sheet) != ""
		}
	}
	for _, sheet := range append([]string{s.name}, w.GetSheetList()...) {
		for _, table := range w.worksheet(sheet).tables {
			if strings.EqualFold(table.name, t.word) || t.word == "" && sheet == s.name && table.whole.holds(at) {
				a, ok := table.resolve(at, t)
				return w.worksheet(sheet), a, ok
			}
		}
	}
	return s, area{}, false
}

var (
	tableItem   = lazy.Pattern(`\[((?:'.|[^\]'])*)\]|((?:'.|[^\[\],:@ '])(?:'.|[^\[\]'])*)`)
	tableEscape = lazy.Pattern(`'(.)`)
)

// resolve reads a structured reference, such as [mass] or [[#This Row],[first]:[last]].
func (e excelTable) resolve(at place, t term) (area, bool) {
	a := e.data
	if t.followsRow() {
		a.top, a.bottom = at.row, at.row
	}
	var columns []int
	for _, m := range tableItem().FindAllStringSubmatch(strings.TrimSuffix(strings.TrimPrefix(t.brackets, "["), "]"), -1) {
		item := fold(tableEscape().ReplaceAllString(m[1]+m[2], "$1"))
		if i := slices.IndexFunc(e.columns, func(name string) bool { return fold(name) == item }); i >= 0 {
			columns = append(columns, e.data.left+i)
		} else if item != "#this row" && item != "#data" {
			return a, false
		}
	}
	if len(columns) > 0 {
		a.left, a.right = slices.Min(columns), slices.Max(columns)
	}
	return a, a.top <= a.bottom
}
