package studyfile

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lode/lode"
)

// loadPooled loads a study from another folder than the current one. Its parameters start on line 3.
func loadPooled(t *testing.T, parameters string) (Study, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"pool.csv":   "id,base,temp,yield_se\n1,KOH,90,2\n2,NaOH,20,\n",
		"study.yaml": "maximize: yield\ncandidates: pool.csv\nparameters: " + parameters,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(filepath.Join(dir, "study.yaml"))
}

func TestCandidates(t *testing.T) {
	bases := lode.Categories("base", "KOH", "NaOH")
	for parameters, space := range map[string]lode.Space{
		"[temp, base]": {lode.Levels("temp", 20, 90), bases},
		"{temp: {min: 0, max: 100}, base: {values: [KOH, NaOH]}}":            {lode.Real("temp", 0, 100), bases},
		"{heat: {min: 0, max: 100, was: temp}, base: {values: [KOH, NaOH]}}": {lode.Real("heat", 0, 100), bases},
	} {
		study, err := loadPooled(t, parameters)
		if err != nil || !reflect.DeepEqual(study.Space, space) || study.Warnings != nil {
			t.Fatalf("%s gave %+v, %v", parameters, study, err)
		}
		var got []lode.Params
		for point := range study.Options.Candidates {
			got = append(got, maps.Clone(point))
		}
		if want := []lode.Params{
			{space[0].Name: lode.Number(90), "base": lode.Text("KOH"), "yield_se": lode.Number(2)},
			{space[0].Name: lode.Number(20), "base": lode.Text("NaOH")},
		}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %v", parameters, got)
		}
	}
}

func TestCandidateMistakes(t *testing.T) {
	for parameters, want := range map[string]string{
		"[tmep]":                    `pool.csv, row 1: no column is named "tmep"; the nearest is "temp"`,
		"{base: {min: 0, max: 1}}":  `pool.csv, row 2, column "base": "KOH" is not a number`,
		"{temp: {min: 0, max: 10}}": "study.yaml:2: candidates: none of the 2 lies within",
		"[]":                        "study.yaml:3: parameters: ",
		"\n- temp\n- {base: 1}":     "study.yaml:5: parameters.1: expected a name",
		"\n- temp\n- yield_se":      "study.yaml:5: parameters.yield_se: ",
	} {
		if _, err := loadPooled(t, parameters); !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", parameters, err, want)
		}
	}
}

func TestOnlyTheLastCandidateIsInside(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pool.csv")
	if err := os.WriteFile(path, []byte("rate\n"+strings.Repeat("2\n", 500)+"1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	mustParse(t, minimal+"candidates: "+spellText(path))
}

func TestStoredSourceIsParsedWithoutItsPool(t *testing.T) {
	loaded, err := loadPooled(t, "[temp, base]")
	if err != nil {
		t.Fatal(err)
	}
	tried := []lode.Params{{"temp": lode.Number(90), "base": lode.Text("KOH")}}
	parsed, err := Parse("study", loaded.Source, tried)
	if want := (lode.Space{lode.Levels("temp", 90), lode.Categories("base", "KOH")}); err != nil || !reflect.DeepEqual(parsed.Space, want) {
		t.Errorf("got %+v, %v", parsed.Space, err)
	}
	if _, err := Parse("study", loaded.Source, nil); !errors.Is(err, lode.ErrInvalid) {
		t.Errorf("with no trials, got %v", err)
	}
}
