package table

import (
	"bytes"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
)

func appendedTo(t *testing.T, f File, points ...lode.Params) File {
	t.Helper()
	appended, err := f.Append(oneReal, only("y"), suggesting(points...))
	check(t, err)
	return File{f.Name, appended.Data}
}

func opened(t testing.TB, f File) *excelize.File {
	t.Helper()
	book, err := excelize.OpenReader(bytes.NewReader(f.Data))
	check(t, err)
	return book
}

func formulaAt(t *testing.T, f File, cell string) string {
	t.Helper()
	formula, err := opened(t, f).GetCellFormula(dataSheet, cell)
	check(t, err)
	return formula
}

// shownRows returns a table as [bothKinds] takes it, without formulas.
func shownRows(t *testing.T, f File) (lines []string) {
	t.Helper()
	if !f.isWorkbook() {
		for line := range strings.Lines(string(f.Data)) {
			lines = append(lines, strings.ReplaceAll(strings.TrimRight(line, ",\n"), ",", "|"))
		}
		return lines
	}
	rows, err := opened(t, f).GetRows(dataSheet)
	check(t, err)
	for _, cells := range rows {
		lines = append(lines, strings.TrimRight(strings.Join(cells, "|"), "|"))
	}
	return lines
}

func wantXML(t testing.TB, f File, part string, pieces ...string) {
	t.Helper()
	xml := string((&workbook{File: opened(t, f)}).part(part))
	for _, piece := range pieces {
		if !strings.Contains(xml, piece) {
			t.Errorf("%s lacks %s:\n%s", part, piece, xml)
		}
	}
}

const firstSheet, firstTable = "xl/worksheets/sheet1.xml", "xl/tables/table1.xml"

func validate(t testing.TB, f *excelize.File, cells string) {
	t.Helper()
	rule := excelize.NewDataValidation(true)
	rule.Sqref = cells
	check(t, rule.SetRange(0, 200, excelize.DataValidationTypeDecimal, excelize.DataValidationOperatorBetween))
	check(t, f.AddDataValidation(dataSheet, rule))
}

func addBars(t testing.TB, f *excelize.File, cells string) {
	t.Helper()
	check(t, f.SetConditionalFormat(dataSheet, cells, []excelize.ConditionalFormatOptions{
		{Type: "data_bar", Criteria: "=", MinType: "min", MaxType: "max", BarColor: "#638EC6", BarSolid: true},
	}))
}

func TestAppendExtendsWhatCoversTheTable(t *testing.T) {
	f := appendedTo(t, sheetOf(t, func(f *excelize.File) {
		check(t, f.AddTable(dataSheet, &excelize.Table{Range: "A2:D4", Name: "Screen"}))
		for _, cells := range []string{"A3:A4", "B3:B4", "B5:B5", "B1", "K3:K4"} {
			validate(t, f, cells)
		}
		addBars(t, f, "D3:D4")
		addBars(t, f, "C3:C900")
		check(t, f.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Area", RefersTo: "Runs!$A$1:$D$4", Scope: dataSheet}))
		check(t, f.AddChart(dataSheet, "M1", &excelize.Chart{Type: excelize.Scatter, Series: []excelize.ChartSeries{
			{Name: "Runs!$D$2", Categories: "Runs!$A$3:$A$4", Values: "Runs!$D$3:$D$4"},
		}}))
	}, "theory|50", "x|mass|net|y", "1|21|=Screen[[#This Row],[mass]]-1→20|=C3/$B$1→40%", "2|11|=Screen[[#This Row],[mass]]-1→10|=C4/$B$1→20%"),
		atX(3), atX(4))

	wantEqual(t, outcomes(t, f), "40 20 pending pending")
	wantEqual(t, []string{formulaAt(t, f, "C6"), formulaAt(t, f, "D6")}, []string{"Screen[[#This Row],[mass]]-1", "C6/$B$1"})
	wantXML(t, f, firstTable, `ref="A2:E6"><autoFilter ref="A2:E6"`, `<tableColumns count="5">`, `<tableColumn id="5" name="lode_number"/></tableColumns>`)
	wantXML(t, f, firstSheet, `<dimension ref="A1:E6"`, `sqref="A3:A6"`, `sqref="B3:B4"`, `sqref="B5:B6"`, `sqref="B1"`, `sqref="K3:K4"`,
		`sqref="D3:D6"`, `sqref="C3:C900"`)
	wantXML(t, f, "xl/workbook.xml", "Runs!$A$1:$D$6")
	wantXML(t, f, "xl/charts/chart1.xml", "Runs!$D$2<", "Runs!$A$3:$A$6", "Runs!$D$3:$D$6")

	book := opened(t, f)
	check(t, book.SetCellInt(dataSheet, "B5", 31))
	buffer, err := book.WriteToBuffer()
	check(t, err)
	wantEqual(t, outcomes(t, File{f.Name, buffer.Bytes()}), "40 20 60 pending")
}

func TestAppendExtendsNewerRulesAndAFilter(t *testing.T) {
	f := sheetOf(t, func(f *excelize.File) { check(t, f.AutoFilter(dataSheet, "A1:B3", nil)) }, "x|y", "1|2", "3|4")
	const xm = ` xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main" xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main"`
	f.Data = []byte(editSheet(t, string(f.Data), "</worksheet>", `<extLst><ext uri="a"`+xm+`><x14:conditionalFormattings><x14:conditionalFormatting>`+
		`<x14:cfRule type="iconSet"/><xm:sqref>B2:B3</xm:sqref></x14:conditionalFormatting></x14:conditionalFormattings></ext><ext uri="b"`+xm+`><x14:dataValidations>`+
		`<x14:dataValidation type="list"><x14:formula1><xm:f>Lists!A1:A3</xm:f></x14:formula1><xm:sqref>A2 A3</xm:sqref></x14:dataValidation></x14:dataValidations></ext></extLst></worksheet>`))
	wantXML(t, appendedTo(t, f, atX(5)), firstSheet, `<autoFilter ref="A1:C4"`, "<xm:sqref>B2:B4<", "<xm:sqref>A2 A3:A4<", "Lists!A1:A3<")
}

func TestAppendFillsDownOnlyWhatHoldsForAnyRow(t *testing.T) {
	for want, rows := range map[string][]string{
		"B5*2":  {"1|5|=B2*2→10", "2|6|=B3*2→12", "3||failed"},
		"B5*3":  {"1|5|=B2*2→10", "2|6|=B3*2→12", "3|1|=B4*3→3"},
		"A5*10": {"1||=A2*10→10", "2||=A3*10→20", "3||=7.5/A4→2.5"},
		"":      {"1||=12.3/45→0.27", "2||=4/A3→2", "3||=7.5/A4→2.5"},
	} {
		wantEqual(t, formulaAt(t, appendedTo(t, sheetOf(t, nil, append([]string{"x|b|y"}, rows...)...), atX(9)), "C5"), want)
	}
	abandoned := sheetOf(t, nil, "x|b|y", "1|5|=B2*2→10", "2||7", "3||8")
	wantEqual(t, formulaAt(t, appendedTo(t, abandoned, atX(9)), "C5"), "")

	// lode cannot calculate this one, but it has no value to misread.
	wantEqual(t, outcomes(t, appendedTo(t, sheetOf(t, nil, "x|y", "3|=GAMMA(A2)→2", "4|=GAMMA(A3)→6"), atX(9))), "2 6 pending")
}

func TestAppendFillsRowsThatHoldOnlyAnID(t *testing.T) {
	for _, f := range bothKinds(t, "Exp ID|x|y|notes", "E-8|1|5", "E-9", "E-10|2|6", "Second day", "E-11|||vial broke", "E-12", "E-13") {
		appended, err := f.Append(oneReal, only("y"), suggesting(atX(3), atX(4)))
		check(t, err)
		wantEqual(t, appended.Rows, []int{3, 7})
		wantEqual(t, appended.Filled, []string{"3 (E-9)", "7 (E-12)"})
		f = appendedTo(t, File{f.Name, appended.Data}, atX(5), atX(6))
		wantEqual(t, shownRows(t, f), []string{
			"Exp ID|x|y|notes|lode_number", "E-8|1|5", "E-9|3|||2", "E-10|2|6||1", "Second day", "E-11|||vial broke", "E-12|4|||3", "E-13|5|||4", "|6|||5",
		})
		trials, err := f.Results(oneReal, only("y"))
		check(t, err)
		wantEqual(t, trials[2], lode.Trial{Number: 1, State: lode.Complete, Params: atX(2), Results: lode.Results{"y": 6}, Text: map[string]string{IDName: "E-10"}})

		exported, err := Encode("e.csv", oneReal, only("y"), trials)
		check(t, err)
		again, err := File{"e.csv", exported}.Results(oneReal, only("y"))
		check(t, err)
		wantEqual(t, again, trials)
	}
	quoted := appendedTo(t, File{"r.csv", []byte("run;x;y;by\r\n\"1\";0,5;2;\"a;\nb\"\r\n\"2\";;; \"a;\nb\"\r\n")}, atX(1.5))
	wantEqual(t, string(quoted.Data), "run;x;y;by;lode_number\r\n\"1\";0,5;2;\"a;\nb\";\r\n\"2\";1,5;; \"a;\nb\";1\r\n")
}

func TestPreparedRowsLoseTheirOutdatedValues(t *testing.T) {
	f := appendedTo(t, sheetOf(t, nil, "No.|x|theory|mass|y", "1|1|=B2*50→50|20|=D2/C2→40%", "=A2+1→2||=B3*50→0||=D3/C3→#DIV/0!"), atX(2), atX(3))
	wantXML(t, f, firstSheet, `<c r="C2"><f>B2*50</f><v>50</v></c>`, `<c r="C3"><f>B3*50</f></c>`, `<c r="E3" s="1"><f>D3/C3</f></c>`, `<c r="C4"><f>B4*50</f></c>`)
	wantEqual(t, outcomes(t, f), "40 pending pending")

	placeholders := appendedTo(t, sheetOf(t, nil, "x|b|y", "1|5|=B2*2→0", "2|0|=B3*2→0"), atX(3))
	wantXML(t, placeholders, firstSheet, `<c r="C2"><f>B2*2</f></c>`)
	wantEqual(t, outcomes(t, placeholders), "10 0 pending")
}

func TestAppendWritesUnitsAndWhatFollows(t *testing.T) {
	space := lode.Space{lode.Categories("ligand", "PPh3", "dppf", "XPhos"), lode.Real("dose", 0, 50), lode.Levels("scale", 0.2)}
	at := func(ligand string) lode.Params {
		return lode.Params{"ligand": lode.Text(ligand), "dose": lode.Number(12.5), "scale": lode.Number(0.2)}
	}
	for _, f := range bothKinds(t, "ID|ligand|SMILES|dose|scale|colour|y", "a1|PPh3|P(c1)|20 mg|0.2|red|5", "a2|dppf|[Fe]|30 mg|0.2|blue|6", "a3||||0.2") {
		appended, err := f.Append(space, only("y"), suggesting(at("dppf"), at("XPhos")))
		check(t, err)
		wantEqual(t, shownRows(t, File{f.Name, appended.Data})[3:], []string{"a3|dppf|[Fe]|12.5 mg|0.2|||2", "|XPhos||12.5 mg|0.2|||3"})
	}
}

func TestAppendBesideASideCalculation(t *testing.T) {
	f := appendedTo(t, sheetOf(t, nil, "x|y||y|n", "1|5||=MAX(B:B)→5|1", "|||7|2", "|||8|3", "", "Yields by HPLC"), atX(2), atX(3))
	wantEqual(t, shownRows(t, f), []string{"x|y||y|n||lode_number", "1|5||5|1", "2|||7|2||1", "3|||8|3||2", "", "Yields by HPLC"})
	wantEqual(t, formulaAt(t, f, "D3"), "")
	wantEqual(t, shownRows(t, appendedTo(t, f, atX(4), atX(5)))[4:], []string{"", "Yields by HPLC", "4||||||3", "5||||||4"})
}

func TestAppendMovesTotals(t *testing.T) {
	withTotals := func(more ...string) File {
		f := sheetOf(t, func(f *excelize.File) { check(t, f.AddTable(dataSheet, &excelize.Table{Range: "A1:C4", Name: "T"})) },
			append([]string{"ID|x|y", "a|1|5", "b|2|7", "Total|=SUM(B2:B3)→3|=SUBTOTAL(101,T[y])→6"}, more...)...)
		f.Data = []byte(editSheet(t, string(f.Data), `ref="A1:C4"><autoFilter ref="A1:C4"`, `ref="A1:C4" totalsRowCount="1"><autoFilter ref="A1:C3"`))
		return f
	}
	f := appendedTo(t, appendedTo(t, withTotals(), atX(3), atX(4)), atX(5))
	wantEqual(t, outcomes(t, f), "5 7 pending pending pending")
	wantEqual(t, shownRows(t, f)[3:], []string{"|3||2", "|4||3", "|5||4", "Total"})
	wantEqual(t, []string{formulaAt(t, f, "B7"), formulaAt(t, f, "C7"), formulaAt(t, f, "C4")}, []string{"SUM(B2:B6)", "SUBTOTAL(101,T[y])", ""})
	wantXML(t, f, firstTable, `ref="A1:D7" totalsRowCount="1"><autoFilter ref="A1:D6"`)

	for _, obstacle := range []string{"A footnote", "||||=C4*2→12"} {
		_, err := withTotals(obstacle).Append(oneReal, only("y"), suggesting(atX(3), atX(4)))
		wantInvalid(t, err, "row 4: the table's totals cannot move down")
	}
}

func TestTotalsOfASideTable(t *testing.T) {
	f := sheetOf(t, func(f *excelize.File) {
		check(t, f.AddTable(dataSheet, &excelize.Table{Range: "D1:F3", Name: "Stock"}))
	},
		"x|y||salt|g|mL", "1|5||KF|2|3", "2|7||Total|2|3")
	f.Data = []byte(editSheet(t, string(f.Data), `ref="D1:F3"><auto`, `ref="D1:F3" totalsRowCount="1"><auto`))
	f = appendedTo(t, f, atX(3))
	wantEqual(t, outcomes(t, f), "5 7 pending")
	wantXML(t, f, firstTable, `ref="D1:F3" totalsRowCount`)
}
