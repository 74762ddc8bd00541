package table

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/lode/lode"
)

// sheetOf returns a workbook with the given rows, in which | parts the cells. A cell is a number,
// a percentage, a text, or a formula with no value, or with the one that follows →.
func sheetOf(t testing.TB, edit func(*excelize.File), rows ...string) File {
	t.Helper()
	f := excelize.NewFile()
	check(t, f.SetSheetName("Sheet1", dataSheet))
	percent, err := f.NewStyle(&excelize.Style{NumFmt: 9})
	check(t, err)
	for i, line := range rows {
		for column, text := range strings.Split(line, "|") {
			name := address(column, i+1)
			formula, value, _ := strings.Cut(text, "→")
			if !strings.HasPrefix(text, "=") {
				formula, value = "", text
			}
			if number, found := strings.CutSuffix(value, "%"); found && isPlainNumber(number) {
				value = number + "e-2"
				check(t, f.SetCellStyle(dataSheet, name, name, percent))
			}
			switch {
			case formula != "":
				check(t, f.SetCellFormula(dataSheet, name, formula[1:]+"→"+value))
			case isPlainNumber(value):
				check(t, f.SetCellDefault(dataSheet, name, value))
			case value != "":
				check(t, f.SetCellStr(dataSheet, name, value))
			}
		}
	}
	if edit != nil {
		edit(f)
	}
	var data []byte
	check(t, editParts(f, func(xml string) string {
		return storedValue.ReplaceAllStringFunc(xml, func(match string) string {
			m := storedValue.FindStringSubmatch(match)
			if m[2] == "" {
				return "><f>" + m[1] + "</f>"
			}
			return map[bool]string{true: ` t="e"`}[isSpreadsheetError(m[2])] + "><f>" + m[1] + "</f><v>" + m[2] + "</v>"
		})
	}, &data))
	return File{"r.xlsx", data}
}

var storedValue = regexp.MustCompile(` t="str"><f>([^<]*)→([^<]*)</f>`)

// editParts saves a workbook with a change to the XML of its sheets and tables.
func editParts(f *excelize.File, change func(string) string, data *[]byte) error {
	w := &workbook{File: f}
	if _, err := w.bytes(); err != nil {
		return err
	}
	for key := range f.Pkg.Range {
		if name := key.(string); strings.HasPrefix(name, "xl/worksheets/sheet") || strings.HasPrefix(name, "xl/tables/") {
			f.Sheet.Delete(name)
			f.Pkg.Store(name, []byte(change(string(w.part(name)))))
		}
	}
	var err error
	*data, err = w.bytes()
	return err
}

// outcomes spells each trial as its y, or else its state.
func outcomes(t testing.TB, f File) string {
	t.Helper()
	trials, err := f.Results(oneReal, only("y"))
	check(t, err)
	var spelled []string
	for _, trial := range trials {
		if trial.State == lode.Complete {
			spelled = append(spelled, fmt.Sprintf("%.6g", trial.Results["y"]))
		} else {
			spelled = append(spelled, string(trial.State))
		}
	}
	return strings.Join(spelled, " ")
}

func TestMoved(t *testing.T) {
	for formula, want := range map[string]string{
		`E5/$B$1*100`:                            `E7/$B$1*100`,
		`SUM(E$2:E5)+$E5+LOG10(e5)+1E5+2.5E+3`:   `SUM(E$2:E7)+$E7+LOG10(E7)+1E5+2.5E+3`,
		`'Q1 A5''s'!B5&"A5 ""B5"""&Q1!C5:D6`:     `'Q1 A5''s'!B7&"A5 ""B5"""&Q1!C7:D8`,
		`VLOOKUP(A5,Stock!A:C,2,FALSE)*MW_2+5:5`: `VLOOKUP(A7,Stock!A:C,2,FALSE)*MW_2+7:7`,
		`T1[[#This Row],[A5 '[mg']]]/T1[B5]+A5`:  `T1[[#This Row],[A5 '[mg']]]/T1[B5]+A7`,
		`SUM(B5:INDEX(B:B,C5))+#REF!+[1]S!A5`:    `SUM(B7:INDEX(B:B,C7))+#REF!+[1]S!A7`,
	} {
		wantEqual(t, moved(formula, 0, 2), want)
	}
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SampledFrom([]string{"B5", "$C$9", "D$2:E7", `"B5"`, "'a b'!F3", "T[x]", "LN(G4)", "C:C", "name", "3.5"})
		formula := strings.Join(rapid.SliceOfN(parts, 1, 6).Draw(t, "parts"), "+")
		columns, rows := rapid.IntRange(0, 900).Draw(t, "columns"), rapid.IntRange(0, 9000).Draw(t, "rows")
		if back := moved(moved(formula, columns, rows), -columns, -rows); back != formula {
			t.Fatalf("%s came back as %s", formula, back)
		}
	})
}

func TestFormulaThatLacksItsReading(t *testing.T) {
	for row, want := range map[string]string{
		"||=B3/50*100→0":                                 "pending",
		"0||=B3/50*100→0":                                "0",
		"|40|=B3/C3→0":                                   "pending",
		"20||=B3/C3→#DIV/0!":                             "pending",
		"||=100-B3→100":                                  "pending",
		"40||=(B3-C3)/B3→100%":                           "pending",
		"|=B3*2→0|=C3+5→5":                               "pending",
		"||=IFERROR(B3/C3,0)→0":                          "pending",
		`||=IF(B3="",0,B3*2)→0`:                          "pending",
		`0||=IF(B3="",0,B3*2)→0`:                         "0",
		`||=IF(ISBLANK(B3),"",B3*2)`:                     "pending",
		`3||=IF(C3="",B3,C3)→3`:                          "3",
		`0||=IF(C3="",B3,C3)→0`:                          "0",
		`3||=IF(C3="",B3*2,B3*C3)→6`:                     "6",
		"||=SUM(B3:C3)→0":                                "pending",
		"3||=AVERAGE(B3:C3)→3":                           "3",
		"3||=AVERAGE(B3, C3)→3":                          "3",
		"|3|=(B3+C3)/2→1.5":                              "1.5",
		"|3|=A3+B3*C3→2":                                 "pending",
		"Failed||=B3*2→#VALUE!":                          "failed",
		"failed||=IFERROR(B3*2,0)→0":                     "failed",
		"n/a||=B3*2":                                     "canceled",
		"||=LC!B3*2→0":                                   "pending",
		"||=VLOOKUP(A3,LC!A:B,2,0)→#N/A":                 "pending",
		"||=VLOOKUP(A3,LC!A:B,2,0)":                      "pending",
		"||=VLOOKUP(7,LC!A:B,2,0)*2→0":                   "pending",
		"||=VLOOKUP(8,LC!A:B,2,0)*2→0":                   "0",
		"||=ROUND(XLOOKUP(A3,LC!A:A,LC!B:B,0),1)→0":      "pending",
		"||=XLOOKUP(8,LC!A:A,LC!B:B)+1":                  "1",
		"||=100-INDEX(LC!B:B,MATCH(7,LC!A:A,0))→100":     "pending",
		"||=LOOKUP(A3,LC!A:B)+VLOOKUP(A3,LC!A:B,2)→#N/A": "pending",
		"3||=B3*IFERROR(VLOOKUP(A3,LC!A:B,2,0),1)→3":     "3",
		`0||=B3-IF(C3="",0,C3)→0`:                        "0",
		`||=IF(B3>50,1,0)→0`:                             "pending",
		`||=IF(OR(B3="",B3=0),7,B3)→7`:                   "7",
		`||=IF(B3="clear","pass","fail")`:                "pending",
		`||=IF(B3="","n/a",B3)`:                          "pending",
		"||=MAX(0,B3-5)→0":                               "pending",
		"||=GAMMA(B3+1)→1":                               "pending",
		"3||=GEOMEAN(B3:C3)→3":                           "3",
		"||=SUMIF(LC!A:A,A3,LC!B:B)→0":                   "pending",
		"||=SUMIF(LC!A:A,8,LC!B:B)→0":                    "0",
	} {
		t.Run(row, func(t *testing.T) {
			f := sheetOf(t, func(f *excelize.File) {
				_, err := f.NewSheet("LC")
				check(t, err)
				check(t, f.SetSheetCol("LC", "A1", &[]int{8, 7}))
				check(t, f.SetCellInt("LC", "B1", 0))
			}, "x|b|c|y", "1|5||=B2*2→10", "2|"+row)
			wantEqual(t, outcomes(t, f), "10 "+want)
		})
	}
	trials, err := sheetOf(t, nil, "x|b|y", "1||=100-B2→100", "2||=B3*2→0", "||=100-B4→100").Results(oneReal, only("y"))
	check(t, err)
	wantEqual(t, trials, []lode.Trial{
		{State: lode.Pending, Params: atX(1), Reason: `row 2 is read as pending: "y" shows 100, but its formula reads B2, which is blank`},
		{State: lode.Pending, Params: atX(2), Number: 1},
	})
	_, err = sheetOf(t, nil, "x|b|y", "=B2*2→0||5").Results(oneReal, only("y"))
	wantInvalid(t, err, `row 2, column "x": the cell needs a value, but its formula reads B2, which is blank`)
}

func TestFormulasThatNothingHasCalculated(t *testing.T) {
	asTable := func(f *excelize.File) {
		check(t, f.AddTable(dataSheet, &excelize.Table{Range: "A2:D5", Name: "Screen"}))
		check(t, f.SetDefinedName(&excelize.DefinedName{Name: "theory", RefersTo: "Runs!$B$1"}))
	}
	// XlsxWriter stores 0, and openpyxl nothing.
	for _, stored := range []string{"→0", ""} {
		for _, formula := range []string{"=C#/$B$1*100", "=100*Screen[[#This Row],[net]]/theory", "=ROUND(SUM(C#:C#)*2,1)"} {
			rows := []string{"theory|50", "x|mass|net|y", "1|21", "2|1", "3|"}
			for i := 2; i < len(rows); i++ {
				rows[i] += strings.NewReplacer("C#", fmt.Sprint("C", i+1), "B#", fmt.Sprint("B", i+1)).Replace("|=B#-1" + stored + "|" + formula + stored)
			}
			wantEqual(t, outcomes(t, sheetOf(t, asTable, rows...)), "40 0 pending")
		}
	}
	recalculated := func(f *excelize.File) {
		check(t, f.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
	}
	for _, f := range []File{
		sheetOf(t, nil, "x|y", "3|=GAMMA(A2)"),
		sheetOf(t, recalculated, "x|y", "3|=GAMMA(A2)→0"),
		sheetOf(t, nil, "x|y", "3|=GAMMA(A2)→0", "4|=GAMMA(A3)→0", "5|=GAMMA(A4)→0"),
		sheetOf(t, nil, "x|y|z", "3|=C2+1|=GAMMA(A2)"),
		sheetOf(t, nil, "x|y|z", "3|=C2+1|=B2+1"),
		sheetOf(t, nil, "x|y|z", "3|=SUM(A2:A3*C2:C3)|1", "4|1|2"),
		sheetOf(t, nil, "x|y", "3|=A2*2→0", "4|=A3*2→8"),
	} {
		_, err := f.Results(oneReal, only("y"))
		wantInvalid(t, err, `row 2, column "y": the formula`)
	}
	wantEqual(t, outcomes(t, sheetOf(t, recalculated, "x|y", "1|=GAMMALN(A2)→0", "3|=GAMMALN(A3)→0.69")), "0 0.69")
}

func TestSharedFormulas(t *testing.T) {
	f := sheetOf(t, nil, "x|b|y", "1|5|=B2*2→10", "2||=B3*2→0", "3|4|=B4*2")
	text := editSheet(t, string(f.Data), "<f>B2*2</f>", `<f t="shared" ref="C2:C4" si="0">B2*2</f>`)
	for _, child := range []string{"<f>B3*2</f>", "<f>B4*2</f>"} {
		text = editSheet(t, text, child, `<f t="shared" si="0"/>`)
	}
	f.Data = []byte(text)
	wantEqual(t, outcomes(t, f), "10 pending 8")
	wantEqual(t, formulaAt(t, appendedTo(t, f, atX(9)), "C5"), "B5*2")
}

func TestFormulasTakeBoundedWork(t *testing.T) {
	rows := []string{"x|y|text", "1|=C40|ab"}
	for number := 3; number <= 40; number++ {
		rows = append(rows, fmt.Sprintf("||=C%d&C%[1]d", number-1))
	}
	_, err := sheetOf(t, nil, rows...).Results(oneReal, only("y"))
	wantInvalid(t, err, "was saved without its value")
	_, err = sheetOf(t, nil, "x|y", "1|="+strings.Repeat("(", 1e5)).Results(oneReal, only("y"))
	wantInvalid(t, err, "was saved without its value")
	wantEqual(t, outcomes(t, sheetOf(t, nil, "x|y|z", "1|=SUM(C:XFD)|4")), "4")
}

// A panic would be reported as a damaged workbook.
func TestAnyFormulaIsReadOrRefused(t *testing.T) {
	f := sheetOf(t, func(f *excelize.File) { check(t, f.AddTable(dataSheet, &excelize.Table{Range: "A1:C3", Name: "T"})) }, "x|b|y", "1||5", "2|a|6")
	parts := rapid.SampledFrom(strings.Fields(`A2 B2 B3 C2 A:A A2:B3 2:3 T T[b] [@x] T[[#Totals],[x]] No!A1 0 1 -1 1e308 "" "a" " ' [ { } TRUE #N/A ( ) ) ) , , , + - * / ^ & % = <> : !
		IF( IFERROR( NOT( AND( OR( ROW( ROUND( SUM( MEDIAN( STDEV( COUNT( MIN( ISBLANK( VLOOKUP( XLOOKUP( INDEX( MATCH( SUMIF( SUMIFS( AVERAGEIFS( OTHER(`))
	book := &workbook{File: opened(t, f), sheets: map[string]*worksheet{}}
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := strings.Join(rapid.SliceOfN(parts, 1, 12).Draw(t, "parts"), "")
			got := book.calculator().evaluate(cell{book.worksheet(dataSheet), place{2, 2}}, formula{text: text})
			if got.known && (math.IsNaN(got.value.Float()) || math.IsInf(got.value.Float(), 0)) {
				t.Fatalf("=%s gives %v", text, got.value)
			}
		}
	})
}
