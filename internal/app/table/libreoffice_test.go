//go:build slow

package table

import (
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
)

// libreOffice returns a function that has LibreOffice open a workbook and save it. Its calls share a profile, which is slow to make.
func libreOffice(t *testing.T) func(*testing.T, File) File {
	program, err := exec.LookPath("soffice")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("soffice is not on PATH; install LibreOffice Calc")
	}
	profile := "-env:UserInstallation=file:///" + strings.TrimPrefix(filepath.ToSlash(t.TempDir()), "/")
	return func(t *testing.T, f File) File {
		folder := t.TempDir()
		output, err := exec.CommandContext(t.Context(), program, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, write(t, f.Name, string(f.Data))).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return File{f.Name, []byte(content(t, filepath.Join(folder, f.Name)))}
	}
}

func TestSlowLibreOffice(t *testing.T) {
	save := libreOffice(t)
	t.Run("three rounds", func(t *testing.T) { threeRounds(t, save) })
	t.Run("formulas", func(t *testing.T) { sameValues(t, save) })
}

func threeRounds(t *testing.T, save func(*testing.T, File) File) {
	rows := []string{"Coupling screen||theory (mg)|50", "Exp ID|ligand|SMILES|temp|mass|yield|||||||yield|n", "|||°C|mg|%"}
	want := map[int]float64{}
	for i := range 6 {
		row := fmt.Sprintf("KB-%03d|||||=E%d/$D$1→0%%", i+1, i+4)
		if i < 4 {
			row = fmt.Sprintf("KB-%03d|%s|%s|%d.5|%d|=E%d/$D$1→%d%%", i+1, ligands[i], smiles[i], 40+i*i*5, 20-i*7%9, i+4, 2*(20-i*7%9))
			want[i] = float64(2 * (20 - i*7%9))
		}
		rows = append(rows, row+[]string{"|||||||=MAX(F:F)|=COUNT(E:E)", ""}[min(i, 1)])
	}
	f := save(t, sheetOf(t, func(f *excelize.File) {
		check(t, f.AddTable(dataSheet, &excelize.Table{Range: "A2:F9", Name: "Screen"}))
		validate(t, f, "D4:D9")
		addBars(t, f, "F4:F9")
		_, err := f.NewSheet("Notes")
		check(t, err)
		check(t, f.SetCellStr("Notes", "A1", "Degas first"))
	}, rows...))
	draft, got := draftOf(t, f)
	wantEqual(t, []string{got, draft.Sheet}, []string{"ligand|temp → yield", dataSheet})
	measures := Measures{Objectives: []string{"yield"}, Sheet: draft.Sheet}

	for round := range 3 {
		appended, err := f.Append(draft.Space, measures, func([]lode.Trial) (trials []lode.Trial, _ error) {
			for i := range 3 {
				trials = append(trials, lode.Trial{
					Params:    lode.Params{"ligand": lode.Text(ligands[i]), "temp": lode.Number(float64(501+10*round+i) / 10)},
					Predicted: map[string]lode.Estimate{"yield": {Mean: 50, SD: 5, Lower: 40, Upper: 60}},
				})
			}
			return trials, nil
		})
		check(t, err)
		wantEqual(t, appended.Rows, []int{8 + 3*round, 9 + 3*round, 10 + 3*round})
		// Two of the three are weighed. The third yield shows 0%.
		book := opened(t, File{f.Name, appended.Data})
		for _, number := range appended.Rows[:2] {
			check(t, book.SetCellInt(dataSheet, address(4, number), int64(20+number)))
			want[number-4] = float64(2 * (20 + number))
		}
		check(t, editParts(book, func(xml string) string { return xml }, &f.Data))
		f = save(t, f)

		trials, err := f.Results(draft.Space, measures)
		check(t, err)
		wantEqual(t, len(trials), 7+3*round)
		book = opened(t, f)
		for i, trial := range trials {
			shown, err := book.GetCellValue(dataSheet, address(5, i+4))
			check(t, err)
			if yield, measured := want[i]; trial.Number != i || trial.Results["yield"] != yield || measured != (trial.State == lode.Complete) || shown != fmt.Sprint(yield, "%") {
				t.Errorf("round %d: %+v, shown as %s, should have the yield %v", round, trial, shown, yield)
			}
		}
		wantEqual(t, trials[5].Text[IDName], "KB-006")
	}
	wantEqual(t, shownRows(t, f)[14], "|SPhos|"+smiles[1]+"|52.2|35|70%|11|50|40|60")
	wantEqual(t, []string{formulaAt(t, f, "F16"), formulaAt(t, f, "M4"), formulaAt(t, f, "M16")}, []string{"E16/$D$1", "MAX(F:F)", ""})
	wantXML(t, f, firstTable, `ref="A2:J16"`, `name="lode_yield_upper"`)
	wantXML(t, f, firstSheet, `sqref="D4:D16"`, `sqref="F4:F16"`)
	wantXML(t, f, "xl/sharedStrings.xml", "Degas first")
}

// sameValues has both LibreOffice and lode calculate many formulas on many inputs. lode may decline, but not differ.
func sameValues(t *testing.T, save func(*testing.T, File) File) {
	formulas := strings.Fields(`A#+B# A#-B#*C# A#/B# -A#^2 2^-A# A#^B#^2 A#*-B# -(A#-B#)/2 A#-B#-C# A#/B#/C# A#%*B# 1E3*A#+.5 +A# A# A#&"-"&B# (A#>B#)*5
		IF(A#>B#,1,2) IF(A#>=0,A#,-1) IF(A#=B#,1,2) IF(A#<>0,1,2) IF(A#=0,1,2) IF(A#="",1,2) IF(""<>A#,1,2) IF(A#="DMF",1,2) IF(A#<>"dmf",1,2) IF(A#,1,2) IF(A#>1,B#) IF(A#>1,B#,C#)+1
		IF(B#=0,0,A#/B#) IF(A#>5,"high",IF(A#>0,"low","none")) IFERROR(A#/B#,-1) IFERROR(A#*2,-1) IFERROR(LN(A#),7) IF(ISBLANK(A#),1,2) IF(ISNUMBER(A#),1,2)
		IF(AND(A#>0,B#>0),1,2) IF(OR(A#>5,B#<0),1,2) IF(OR(A#="",B#=""),1,2) IF(NOT(A#>1),TRUE(),FALSE()) ROW()-1 ROW(A#)
		ABS(A#) INT(A#) ROUND(A#,0) ROUND(A#/7,2) ROUND(A#*100,-1) SQRT(A#) EXP(A#/10) LN(A#) LOG(A#) LOG(A#,2) LOG10(A#) POWER(A#,B#)
		SUM(A#:C#) SUM(A#,B#)/2 AVERAGE(A#:C#) AVERAGE(A#,B#) MEDIAN(A#:C#) MIN(A#:C#) MAX(A#:C#) MIN(A#,100) MAX(A#,B#) COUNT(A#:C#)
		STDEV(A#:C#) _xlfn.STDEV.S(A#:C#) A#/MAX(A:A) SUM(A$1:A#) VLOOKUP(A#,$A$1:$C$12,3,FALSE) VLOOKUP(A#,A:C,2,0)
		INDEX(C:C,MATCH(A#,A:A,0)) INDEX($A$1:$C$3,2,2) SUMIF(A:A,A#,C:C) SUMIFS(C:C,A:A,A#,B:B,B#) AVERAGEIF(A:A,A#,C:C)
		AVERAGEIFS(C:C,A:A,A#) D#*2 A#*PI() ROUND(A#/B#,2) VLOOKUP(B#,Scale!A:B,2,0) _xlfn.IFNA(MATCH(B#,Scale!A:A,0),-1) IF(A#<=B#,1,2) IF(A#+0.1+0.2=A#+0.3,1,2) IF(A#>5,"",A#)`)
	for _, function := range slices.Concat(slices.Collect(maps.Keys(scalars)), slices.Collect(maps.Keys(aggregates)), strings.Fields(lookups)) {
		// Debian 12's LibreOffice has no XLOOKUP.
		if function != "XLOOKUP" && !slices.ContainsFunc(formulas, func(formula string) bool { return strings.Contains(formula, function+"(") }) {
			t.Errorf("no formula tries %s", function)
		}
	}
	rows := []string{"12.5|3|2", "2.5|2.5|7", "-2.5|2|-1", "0|4|1", "3|0|0", "|2|5", "7||1", "||", "DMF|1|2", "dmf|2|", "0.001|1000|1e-7", "12.5|3|9"}
	for i := range rows {
		rows[i] += strings.ReplaceAll("|="+strings.Join(formulas, "|="), "#", fmt.Sprint(i+1))
	}
	f := sheetOf(t, func(f *excelize.File) {
		_, err := f.NewSheet("Scale")
		check(t, err)
		check(t, f.SetSheetCol("Scale", "A1", &[]int{0, 3, 10}))
		check(t, f.SetSheetCol("Scale", "B1", &[]int{7, 8, 9}))
	}, rows...)
	reference, calculated := opened(t, save(t, f)), 0
	check(t, withWorkbook(f.Name, f.Data, func(w *workbook) error {
		c, theirs, s := w.calculator(), (&workbook{File: reference}).calculator(), w.worksheet(dataSheet)
		for at := range (area{3, 1, 2 + len(formulas), len(rows)}).places {
			got, want := c.value(cell{s, at}), theirs.stored(cell{s, at})
			near := got.value.IsNumber() && want.IsNumber() && math.Abs(got.value.Float()-want.Float()) <= 1e-12*math.Abs(want.Float())
			// The two need not agree on which error it is, and LibreOffice calls it one if a number is too small.
			near = near || isSpreadsheetError(want.String()) && (got.isError() || got.value == lode.Number(0) && want == lode.Text("#NUM!"))
			if calculated += btoi(got.known); got.known && got.value != want && !near {
				t.Errorf("=%s on %s gives %q, and in LibreOffice %q", s.formulas[at].text, strings.SplitN(rows[at.row-1], "|=", 2)[0], got.value, want)
			} else if !got.known && at.row == 1 && !isSpreadsheetError(want.String()) {
				t.Errorf("=%s is not calculated", s.formulas[at].text)
			}
		}
		return nil
	}))
	t.Logf("%d of %d cells calculated", calculated, len(formulas)*len(rows))
}
