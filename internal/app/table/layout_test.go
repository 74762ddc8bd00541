package table

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
)

// bothKinds returns a table, written as for [sheetOf], as a workbook and as CSV.
func bothKinds(t *testing.T, rows ...string) []File {
	t.Helper()
	width := 0
	for _, r := range rows {
		width = max(width, strings.Count(r, "|"))
	}
	var text strings.Builder
	for _, r := range rows {
		text.WriteString(strings.ReplaceAll(r, "|", ",") + strings.Repeat(",", width-strings.Count(r, "|")) + "\n")
	}
	return []File{sheetOf(t, nil, rows...), {"r.csv", []byte(text.String())}}
}

func TestLaboratoryLayouts(t *testing.T) {
	const header, first, second, third = "temp|cycles|solvent|yield", "20.5|300|DMF|45", "-3.125|2|Éther|7.5", "1250|4|-O2|"
	for name, rows := range map[string][]string{
		"units":             {header, "°C|-||%", first, second, third},
		"units in brackets": {header, "[K]|(per run)||(mol/L)", first, second, third},
		"no units":          {header, "-|-||-", first, second, third},
		"units and notes":   {header + "|notes", "K|||%|ok", first + "|ok", second, third},
		"units and types":   {header, "deg C|||wt%", "float|int|categorical|objective", first, second, third},
		"types of columns":  {"|" + header, "TYPE|DATA|DATA|DATA|DATA", "0|" + first, "1|" + second, "2|" + third},
		"units in cells":    {header, "20.5 °C|300 cycles|DMF|45 mg/mL", "-3.125°C|2 cycles|Éther|7.5 mg/ml", "1250 ℃|4 cycles|-O2|"},
		"percent signs":     {header, "20.5|300|DMF|45 %", "-3.125|2|Éther|7.5", third},
		"unit named above":  {header, "°C|||mg", "20.5 °C|300|DMF|45", "-3.125|2|Éther|7.5 mg", third},
		"remarks":           {header, "First day", first, second, third, "", "* Yields by HPLC"},
		"side calculation":  {header + "||solvent|yield", first + "||DMF|45", second + "||Éther|7.5", third + "||-O2|0", "|||||Mean|26"},
		"side on the left":  {"yield|n||" + header, "26|2||" + first, "|||" + second, "|||" + third, "", "Total|4"},
		"side with no gap":  {header + "|Yield", first + "|26", second, third},
		"side lower down":   {header, first, second + "||yield|temp", third + "||26|9", "|||||Mean|4"},
		"best row beside":   {header + "||" + header, first + "||" + first, second, third},
	} {
		for _, f := range bothKinds(t, rows...) {
			t.Run(name+"/"+f.Name, func(t *testing.T) {
				trials, err := f.Results(labSpace, only("yield"))
				check(t, err)
				wantEqual(t, trials, labTrials)

				draft, err := f.Describe("", lode.Objective{})
				check(t, err)
				wantEqual(t, append(queryFor(draft.Space, Measures{}).parameters, draft.Objective.Name), strings.Split(header, "|"))
				wantEqual(t, draft.Space[0].Max, 1250)

				appended, err := f.Append(labSpace, only("yield"), suggesting(labPoint(0.5, 1, "DMF")))
				check(t, err)
				trials, err = File{f.Name, appended.Data}.Results(labSpace, only("yield"))
				check(t, err)
				wantEqual(t, trials, append(labTrials[:3:3], lode.Trial{Number: 3, State: lode.Pending, Params: labPoint(0.5, 1, "DMF")}))
			})
		}
	}
}

func TestLayoutsInDoubt(t *testing.T) {
	for message, rows := range map[string][]string{
		`row 2, column "x": "rt" is not a number`:          {"x|y", "rt|good", "1|2"},
		`row 2, column "x": "K" is not a number`:           {"x|y", "K|5", "1|2"},
		`row 3, column "x": "2 h" is not in min`:           {"x|y", "30 min|1", "2 h|2", "45 min|3"},
		`row 3, column "x": "5 mm" is not in mM`:           {"x|y", "3 mM|1", "5 mm|2", "4 mM|3"},
		`row 3, column "x": "2" has no unit`:               {"x|y", "30 min|1", "2|2", "45 min|3"},
		`row 3, column "x": "2 h" has a unit, and others`:  {"x|y", "30|1", "2 h|2", "45|3"},
		`row 2, column "x": "10k" is not a number`:         {"x|y", "10k|1", "20k|2"},
		`row 3, column "y": 0.8 is no percentage`:          {"x|y", "1|25%", "2|0.8", "3|73%", "4|0"},
		`row 3, column "y": 1.02 is no percentage`:         {"x|y", "1|85%", "2|1.02", "3|73%"},
		`row 3, column "y": the cell is 80%, and the rest`: {"x|y", "1|0.25", "2|80%", "3|0.73"},
		`row 3, column "y": the cell is 7100%, far above`:  {"x|y", "1|25", "2|7100%", "3|73"},
		"columns 1 and 4 are both named":                   {"x|y||x|y", "1|2||3|4", "5|6||7|8"},
		"columns 2 and 3 are both named":                   {"x|y|y", "1|2|3", "5|6|7"},
	} {
		for _, f := range bothKinds(t, rows...) {
			_, err := f.Results(oneReal, only("y"))
			wantInvalid(t, err, message)
			if strings.Contains(message, "row 3") && strings.Contains(err.Error(), "faults") {
				t.Errorf("more than the odd cell is blamed: %v", err)
			}
		}
	}
	for _, f := range bothKinds(t, "x|y", "1|25", "2|0.8", "3|73%", "4|60") {
		wantEqual(t, outcomes(t, f), "25 0.8 73 60")
	}
}

func TestLimitsWithUnits(t *testing.T) {
	for _, f := range bothKinds(t, "x|y", "1|20 ppm", "2|<5 ppm", "3|n.d.", "4|failed", "7|0") {
		trials, err := f.Results(oneReal, only("y"))
		check(t, err)
		wantEqual(t, []string{outcomes(t, f), trials[1].Text["y"]}, []string{"20 5 0 failed 0", "<5"})
		_, got := draftOf(t, f)
		wantEqual(t, got, "x → y")
	}
}

func TestNamesAreNotQuantities(t *testing.T) {
	for _, f := range bothKinds(t, "sieve|amine|hold|dose|yield", "3A|1a|30 min|20 mg|5", "4A|2a|2 h|25 mg|6", "5A|3a|1 h|35 mg|7") {
		draft, err := f.Describe("", lode.Objective{})
		check(t, err)
		wantEqual(t, draft.Space[0], lode.Categories("sieve", "3A", "4A", "5A"))
		wantEqual(t, draft.Space[len(draft.Space)-2:], lode.Space{lode.Categories("hold", "30 min", "2 h", "1 h"), lode.Int("dose", 20, 35)})
	}
	points, err := ReadPoints(write(t, "p.csv", "metal\nK\nV\nW\n"), lode.Space{lode.Categories("metal", "K", "V", "W")}, "y")
	check(t, err)
	wantEqual(t, len(points), 3)
}

func TestDraftRecordsItsSheet(t *testing.T) {
	f := sheetOf(t, func(f *excelize.File) {
		_, err := f.NewSheet("Summary")
		check(t, err)
		check(t, f.SetSheetRow("Summary", "A1", &[]string{"yield", "best"}))
		check(t, f.SetSheetRow("Summary", "A2", &[]int{73, 2}))
		check(t, f.MoveSheet("Summary", dataSheet))
	}, "yield|73", "", "temp|time|yield", "20|5|25", "45|3|73", "70|9|41")
	for _, objective := range []string{"", "yield"} {
		draft, err := f.Describe("", lode.Objective{Name: objective})
		check(t, err)
		wantEqual(t, draft.Sheet, dataSheet)
		wantEqual(t, draft.Space, lode.Space{lode.Int("temp", 20, 70), lode.Int("time", 3, 9)})
	}
}

func TestCopyOfTheValuesOfPreparedRows(t *testing.T) {
	for _, f := range bothKinds(t, "ID|x|salt|theory|y|TON", "a1|1|KF|50|30|3", "a2|2|KF|50|40|4", "a3|4|KBr|50|20|2", "a4|||0|#DIV/0!|0") {
		wantEqual(t, outcomes(t, f), "30 40 20")
		draft, err := f.Describe("", lode.Objective{Name: "y"})
		check(t, err)
		wantEqual(t, queryFor(draft.Space, Measures{}).parameters, []string{"x", "salt", "theory"})
	}
}
