package studyfile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/table"
)

func TestAnyDraftLoadsAsItWas(t *testing.T) {
	anyText := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"no", "True", "~", "1e3", "010", "-O2", "a: b", "a #b", "<<", ".inf", "Yield (%)"}))
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(1e-30, 1e30).Draw(t, "low")
		draft := &table.Draft{
			Space: lode.Space{
				lode.Categories("base", rapid.SliceOfNDistinct(anyText, 1, 30, rapid.ID).Draw(t, "categories")...),
				lode.LogReal("Rate (1/s)", low, 2*low),
				lode.Real("whole", 0, 100),
				lode.Int("on", -3, 40),
				lode.Levels(strings.Repeat("long ", 300)+"name", -low, 0),
				{Name: "1", Values: []lode.Value{lode.Bool(true), lode.Bool(false)}},
			},
			Objective:   lode.Objective{Name: "y: #1", Maximize: rapid.Bool().Draw(t, "maximize")},
			Constraints: []string{"`Rate (1/s)` + whole >= 0"},
			Remarks:     []string{anyText.Draw(t, "remark")},
		}
		text, err := FromDraft("2024", draft)
		if err != nil {
			t.Fatal(err)
		}
		study, err := parse("study.yaml", text)
		if err != nil || study.Name != "2024" || study.Warnings != nil ||
			!reflect.DeepEqual(study.Space, draft.Space) || study.Options.Objectives[0] != draft.Objective ||
			!reflect.DeepEqual(study.Options.Constraints, draft.Constraints) {
			t.Fatalf("%s\ngave %+v, %v", text, study, err)
		}
	})
}

func TestTemplateLoadsWithAnyName(t *testing.T) {
	for _, name := range []string{"study", "007", "a: b # \"c\" \\ é\n"} {
		path := filepath.Join(t.TempDir(), "new.yaml")
		if err := os.WriteFile(path, Template(name), 0o600); err != nil {
			t.Fatal(err)
		}
		if study, err := Load(path); err != nil || study.Name != name || study.Dir != filepath.Dir(path) || study.Warnings != nil {
			t.Errorf("%q gave %+v, %v", name, study, err)
		}
	}
}

func TestTemplateLoadsWithItsOptionsSwitchedOn(t *testing.T) {
	head, options, _ := strings.Cut(string(Template("study")), "\n# start:")
	options, _, _ = strings.Cut(options, "# Suggest only")
	study := mustParse(t, head+"\nstart:"+strings.ReplaceAll(options, "\n# ", "\n"))
	if len(study.Options.Start) != 1 || study.Options.Model.Noise == nil {
		t.Errorf("got %+v", study)
	}
}
