package table

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lode/lode"
)

var (
	ligands = []string{"XPhos", "SPhos", "dppf", "PPh3"}
	smiles  = []string{"CC(C)C1=CC(P)", "COC1=CC=CC(OC)P", "[Fe]P", "P(c1ccccc1)"}
)

// screen returns 16 runs of four ligands, under the given header. A row's cells are those that cells names.
func screen(header string, cells func(i int, yield float64) map[string]string) []string {
	random, rows := rand.New(rand.NewPCG(3, 4)), []string{header}
	for i := range 16 {
		yield := float64(50+random.IntN(900)) / 10
		known := map[string]string{"ligand": ligands[i%4], "temp": fmt.Sprint(40 + 20*(i/4)), "yield": fmt.Sprint(yield)}
		var line []string
		for name := range strings.SplitSeq(header, "|") {
			cell, found := known[name]
			if own, given := cells(i, yield)[name]; given {
				cell = own
			} else if !found {
				cell = fmt.Sprintf("%.1f", 1+30*random.Float64())
			}
			line = append(line, cell)
		}
		rows = append(rows, strings.Join(line, "|"))
	}
	return rows
}

func draftOf(t *testing.T, f File) (*Draft, string) {
	t.Helper()
	draft, err := f.Describe("", lode.Objective{})
	check(t, err)
	return draft, strings.Join(queryFor(draft.Space, Measures{}).parameters, "|") + " → " + draft.Objective.Name
}

func TestDraftTellsSettingsFromTheRest(t *testing.T) {
	cells := func(i int, yield float64) map[string]string {
		return map[string]string{
			"conversion": fmt.Sprint(100 - 10*(i%5/4)), "obtained": fmt.Sprintf("%.1f", 0.43*yield), "ligand SMILES": smiles[i%4], "structure": smiles[i%4],
			"class": []string{"biaryl", "biaryl", "bidentate", "simple"}[i%4], "q0": "2", "ionic strength": fmt.Sprint(i / 4), "q1": fmt.Sprint(i % 4 * 7), "q2": fmt.Sprint(i%4*(i%4) - 3),
			"T (K)": fmt.Sprint(313.15 + float64(20*(i/4))), "batch": fmt.Sprint(1 + i/6), "mmol": fmt.Sprint(i * 7 % 16), "mg": fmt.Sprintf("%.1f", 98.14*float64(i*7%16)),
			"haze": []string{"PENDING", "3", "3"}[i%3], "cost": fmt.Sprint(i * 5 % 13), "passed": []string{"pass", "fail", "pass"}[i%3], "dimer": []string{"<0.05", "0.3", "n.d."}[i%3],
		}
	}
	for header, want := range map[string]string{
		"ligand|temp|yield|TON|mass (mg)|cost":               "ligand|temp → yield",
		"ligand|temp|product mass|conversion|TON|cost|yield": "ligand|temp → yield",
		"ligand|temp|yield|colour index|PMI":                 "ligand|temp → yield",
		"ligand|obtained|haze|temp|yield":                    "ligand|temp → yield",
		"ligand|passed|dimer|temp|yield":                     "ligand|temp → yield",
		"ligand|temp|theoretical yield|yield|yield (mg)":     "ligand|temp → yield",
		"ligand|temp|catalyst mass|yield":                    "ligand|temp|catalyst mass → yield",
		"cost|gamma|yield":                                   "cost|gamma → yield",
		"yield|ligand|temp|stirring":                         "ligand|temp|stirring → yield",
		"ligand SMILES|ligand|temp|yield":                    "ligand|temp → yield",
		"structure|class|q1|ligand|temp|T (K)|batch|yield":   "ligand|temp → yield",
		"ligand|q1|q0|q2|temp|yield":                         "ligand|temp → yield",
		"ligand|ionic strength|yield":                        "ligand|ionic strength → yield",
		"TON|yield|mass|temp|ligand":                         "temp|ligand → yield",
		"q1|q2|temp|yield":                                   "q1|temp → yield",
		"ligand|mmol|mg|yield":                               "ligand|mmol → yield",
	} {
		for _, f := range bothKinds(t, screen(header, cells)...) {
			_, got := draftOf(t, f)
			wantEqual(t, got, want)
		}
	}
	draft, _ := draftOf(t, bothKinds(t, screen("ligand|structure|q1|q2|temp|yield", cells)...)[1])
	wantEqual(t, draft.Space[0].Descriptors, map[string][]float64{"XPhos": {0, -3}, "SPhos": {7, -2}, "dppf": {14, 1}, "PPh3": {21, 6}})
	wantEqual(t, draft.Remarks[1], `Left out "structure", "q1", "q2": in every row, "ligand" decides them.`)
}

func TestDraftLeavesOutWhatFormulasTie(t *testing.T) {
	_, got := draftOf(t, sheetOf(t, nil, append(screen("ligand|heat|signal|temp|yield", func(i int, _ float64) map[string]string {
		return map[string]string{"heat": fmt.Sprintf("=D%d^2+C%[1]d", i+2), "yield": fmt.Sprintf("=C%d^3/D$2", i+2)}
	}), "|=D18^2+C18||=D17|=C18^3/D$2")...))
	wantEqual(t, got, "ligand|temp → yield")
}

func TestChanceIsNoTie(t *testing.T) {
	// One factor at a time, and few rows with replicates.
	for _, rows := range [][]string{
		{"solvent|temp|time|yield", "DMF|80|2|5", "DMF|80|4|6", "DMF|80|6|7", "DMF|80|8|9", "THF|60|2|3", "EtOH|80|2|1"},
		{"solvent|temp|time|yield", "DMF|80|2|5", "DMF|80|2|6", "DMF|80|2|7", "THF|60|4|1", "THF|60|4|2", "THF|60|4|3", "EtOH|70|9|8", "EtOH|70|9|9", "EtOH|70|9|4"},
	} {
		_, got := draftOf(t, bothKinds(t, rows...)[1])
		wantEqual(t, got, "solvent|temp|time → yield")
	}
	_, got := draftOf(t, bothKinds(t, "ligand|SMILES|temp|yield", "XPhos|CCP|20|5", "SPhos|COP|45|6", "dppf|[Fe]P|30|7")[1])
	wantEqual(t, got, "ligand|temp → yield")
}

func TestDraftedSteps(t *testing.T) {
	for values, want := range map[string]lode.Parameter{
		"0.1 0.4 0.2 1":           {Min: 0.1, Max: 1, Step: 0.1},
		"0.1 0.3 1 2.5 10":        {Min: 0.1, Max: 10, Step: 0.1},
		"0.25 0.5 1.1 0.7":        {Min: 0.25, Max: 1.1, Step: 0.01},
		"0.0001 0.001 0.01 0.1":   {Min: 0.0001, Max: 0.1, Log: true},
		"0.1817763 0.52 0.9 0.33": {Min: 0.1817763, Max: 0.9},
	} {
		draft, _ := draftOf(t, File{"r.csv", []byte("x,y\n" + strings.ReplaceAll(values, " ", ",1\n") + ",2\n")})
		want.Name = "x"
		wantEqual(t, draft.Space, lode.Space{want})
	}
}

func TestScopeFile(t *testing.T) {
	for _, waiting := range []string{"PENDING", ""} {
		for _, f := range bothKinds(t, screen("ligand|temp|yield", func(i int, _ float64) map[string]string {
			if i == 5 || i == 14 {
				return nil
			}
			return map[string]string{"yield": waiting}
		})...) {
			draft, got := draftOf(t, f)
			wantEqual(t, []string{got, draft.Candidates}, []string{"ligand|temp → yield", f.Name})
			pool, err := f.Pool(draft.Space, "yield", "")
			check(t, err)
			measures, point := Measures{Objectives: []string{"yield"}, Pool: pool}, lode.Params{"ligand": lode.Text("dppf"), "temp": lode.Number(40)}
			appended, err := f.Append(draft.Space, measures, func(history []lode.Trial) ([]lode.Trial, error) {
				wantEqual(t, len(history), 2)
				return []lode.Trial{{Params: point}}, nil
			})
			check(t, err)
			f.Data = appended.Data
			wantEqual(t, shownRows(t, f)[3], "dppf|40|"+waiting+"|2")
			wantEqual(t, len(shownRows(t, f)), 17)
			trials, err := f.Results(draft.Space, measures)
			check(t, err)
			wantEqual(t, trials[0], lode.Trial{Number: 2, State: lode.Pending, Params: point})
			wantEqual(t, []int{len(trials), trials[1].Number, trials[2].Number}, []int{3, 0, 1})

			// In a table that lacks some candidates, such a row is under way.
			trials, err = File{"r.csv", []byte("ligand,temp,yield\ndppf,40," + waiting + "\n")}.Results(draft.Space, measures)
			check(t, err)
			wantEqual(t, len(trials), 1)
		}
	}
	planned, got := draftOf(t, bothKinds(t, "temp|time|yield", "20|5|31.5", "45|3|PENDING", "70|9|PENDING", "35|4|PENDING")[1])
	wantEqual(t, []string{got, planned.Candidates}, []string{"temp|time → yield", ""})
}

func TestDraftListsEveryFault(t *testing.T) {
	_, err := File{"r.csv", []byte("a;b;yield\n1,234;5 mg;25%\n2;6;0.8\n7;8 mg;73%\n9;3 mg;?\n")}.Describe("", lode.Objective{})
	for _, part := range []string{`row 2, column "a"`, `row 3, column "b"`, `row 3, column "yield"`, `row 5, column "yield"`} {
		wantInvalid(t, err, part)
	}
}
