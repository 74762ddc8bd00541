package table

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestDraft(t *testing.T) {
	var text strings.Builder
	text.WriteString("Screen 4, March\n\n,Run no.,Day,Vial,order,rate,share,layers,temp,solvent,stir,pH,purity,Yield (%),Yield (%)_se,Notes,spare,lode_number\n")
	for i := range 20 {
		scattered := (i * 7) % 20
		fmt.Fprintf(&text, "%d,%d,2026-03-%02d,V%d,%d,%g,%g,%d,%d,%s,%t,7,%d.5,%d,0.1,fine,,%d\n",
			i, 2*i, i+1, scattered, i+5, math.Pow(2, float64(scattered-19)), float64(i*3%20)/20+0.001, i*9%20+1,
			[]int{90, 20, 55}[i%3], []string{"dmf", "THF", "DMF", "DMF"}[i%4], i%2 == 0, scattered*3, 70+scattered, i)
	}
	text.WriteString("20,40,2026-03-21\n")
	want := &Draft{
		Space: lode.Space{
			lode.LogReal("rate", math.Pow(2, -19), 1),
			{Name: "share", Min: 0.001, Max: 0.951, Step: 0.001},
			lode.Int("layers", 1, 20),
			lode.Levels("temp", 20, 55, 90),
			lode.Categories("solvent", "DMF", "THF"),
			{Name: "stir", Values: []lode.Value{lode.Bool(true), lode.Bool(false)}},
			lode.Levels("pH", 7),
		},
		Objective: lode.Objective{Name: "Yield (%)", Maximize: true},
		Remarks: []string{
			`Guessed that the aim is to maximise "Yield (%)".`,
			"Left out column 1: it has no name.",
			`Left out "Run no.": its name is that of an identifier.`,
			`Left out "Day": it holds dates or times.`,
			`Left out "Vial": its texts hardly repeat, like identifiers or notes.`,
			`Left out "order": it counts the rows.`,
			`Left out "purity": it looks like another result.`,
			`Left out "Yield (%)_se": it is the noise of a result.`,
			`Left out "Notes": it holds notes.`,
			`Left out "spare": it is empty.`,
			`Left out "lode_number": it is lode's own.`,
			`In "solvent", spellings that differ only in case count as one; list both if they are two.`,
		},
	}
	for _, spelling := range []string{text.String(), strings.NewReplacer(",", ";", ".5", ",5", "0.", "0,").Replace(text.String())} {
		draft, err := Describe(write(t, "r.csv", spelling), lode.Objective{})
		check(t, err)
		wantEqual(t, draft, want)
	}
}

func TestObjectiveIsGuessed(t *testing.T) {
	for text, want := range map[string]lode.Objective{
		"a,b,hardness\n1,5,3\n7,2,4\n":                   {Name: "hardness", Maximize: true},
		"valLoss,a,b\n0.5,5,3\n0.7,2,4\n":                {Name: "valLoss"},
		"a,Instability index,notes\n1,5,x\n7,2,y\n":      {Name: "Instability index"},
		"a,run time (s)\n1,5\n7,2\n":                     {Name: "run time (s)"},
		"a,grip,b\n1,failed,3\n7,2,4\n5,6,1\n":           {Name: "grip", Maximize: true},
		"cost,gamma,accuracy\n1,5,\n7,2,\n":              {Name: "accuracy", Maximize: true},
		"n,glow,sample id\n1,5,7\n2,2,9\n3,4,8\n4,1,3\n": {Name: "glow", Maximize: true},
	} {
		draft, err := Describe(write(t, "r.csv", text), lode.Objective{})
		check(t, err)
		wantEqual(t, draft.Objective, want)
	}
}

func TestGivenObjective(t *testing.T) {
	draft, err := Describe(labWorkbook(t, nil), lode.Objective{Name: "YIELD"})
	check(t, err)
	wantEqual(t, draft.Objective, lode.Objective{Name: "yield"})
	if remarks := strings.Join(draft.Remarks, " "); strings.Contains(remarks, "Guessed") {
		t.Errorf("a given objective was said to be a guess: %s", remarks)
	}
	wantEqual(t, draft.Space, lode.Space{
		lode.Real("Temp", -3.125, 1250), {Name: "cycles", Min: 2, Max: 300, Integer: true, Log: true},
		lode.Categories("solvent", "DMF", "Éther", "-O2"),
	})
}

func TestMixture(t *testing.T) {
	path := write(t, "r.csv", "t,a,b c,d,y\n5,0,1,0,3\n9,0.33,0.33,0.33,4\n7,0.5,0,0.5,1\n2,1,0,0,8\n")
	draft, err := Describe(path, lode.Objective{Name: "y"})
	check(t, err)
	wantEqual(t, draft.Constraints, []string{"a + `b c` + d == 1"})
}

func TestDraftFaults(t *testing.T) {
	for text, message := range map[string]string{
		"a,y\n":                    "no trial under this header",
		"1,2\n3,4\n":               "no header",
		"a,b\nx,y\nz,w\n":          "no column of numbers looks like a result",
		"id,yield\n1,2\n2,3\n":     `no column can serve as a parameter`,
		"a,yield\n1,2\n5,3\n7,?\n": `row 4, column "yield": "?" is not a number`,
		"a,A,yield\n1,2,3\n":       "both named",
	} {
		_, err := Describe(write(t, "r.csv", text), lode.Objective{})
		wantInvalid(t, err, message)
	}
}

func TestADraftNamesOptunasColumnsAsTheFileDoes(t *testing.T) {
	draft, err := Describe(write(t, "r.csv", "number,value,params_x,state\n0,1.5,0.3,COMPLETE\n1,2.5,0.6,COMPLETE\n"), lode.Objective{Name: "value"})
	check(t, err)
	wantEqual(t, draft.Remarks, []string{`Left out "number": it is Optuna's own.`, `Left out "state": it is Optuna's own.`})
}
