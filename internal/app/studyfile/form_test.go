package studyfile

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

var uploaded = map[string][]byte{
	"pool.csv": []byte("x,kind\n1,a\n2,b\n3,a\n"),
	"kind.csv": []byte("kind,size\na,1\nb,2\nc,4\n"),
	"old.yaml": []byte("x,kind,y\n1,a,5\n2,b,7\n"),
}

func TestAFormKeepsItsStudy(t *testing.T) {
	for _, source := range []string{
		"maximize: y\nparameters: {x: {min: 1e-4, max: .5, log: true}, n: {min: 1, max: 9, type: int, when: 'x > 0.1'}}\nbudget: 20\nseed: 3",
		"minimize: [a, 'b: c']\nmatch: {pH: 7.4}\nparameters: {'1': {min: 0.0, max: 10, step: 1}}\nconstraints: ['`1` < 9', z < 2]\nmodel: {noise: 0}",
		`{"maximize": "y", "parameters": {"v": {"values": ["1,4-dioxane", "16", 1.0, true, "false", null, [1, 2], {"a": "b"}, " x", "", "0,5", "a\nb", "[Pd]", "\"q\"", "no"]}}}`,
		"maximize: y\nparameters: {only: {values: ['a, b']}, x: {values: [1, 2]}}\nderived: {price: '2 * x'}",
		"maximize: y\ncandidates: pool.csv\nparameters: [x, kind]",
		"maximize: y\nlearn_from: old.yaml\nparameters: {x: {min: 0, max: 3}, kind: {descriptors: kind.csv}}",
	} {
		want, err := ParseUploaded("s", source, uploaded, nil)
		if err != nil {
			t.Fatal(err)
		}
		form, err := FormOf("s", source)
		if err != nil {
			t.Fatal(err)
		}
		text, err := form.Text()
		if err != nil {
			t.Fatal(err)
		}
		got, err := ParseUploaded("other", text, uploaded, nil)
		if err != nil || want.Unread != nil {
			t.Fatalf("%s: %v; unread: %v", text, err, want.Unread)
		}
		got.Options.Candidates, want.Options.Candidates = nil, nil // Functions are never equal.
		for _, earlier := range [][]lode.Earlier{got.Options.LearnFrom, want.Options.LearnFrom} {
			for i := range earlier {
				earlier[i].Trials = nil
			}
		}
		if got.Name != "s" || !reflect.DeepEqual([]any{got.Space, got.Options, got.Reals}, []any{want.Space, want.Options, want.Reals}) {
			t.Errorf("%s\nbecame\n%s", source, text)
		}
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	parse := func(typed string) (Study, error) {
		form := Form{Name: "s", Objectives: []FormObjective{{Name: "y", Aim: "maximize"}, {}}, Parameters: []FormParameter{{Name: "v", Values: typed}, {}}}
		text, err := form.Text()
		if err != nil {
			return Study{}, err
		}
		return Parse("s", text, nil)
	}
	for typed, want := range map[string]lode.Parameter{
		"THF\r\n 1,4-dioxane \n\n": lode.Categories("v", "THF", "1,4-dioxane"),
		"THF, 1,4-dioxane":         lode.Categories("v", "THF", "1,4-dioxane"),
		"a,b,#c: d":                lode.Categories("v", "a", "b", "#c: d"),
		".5\n1\n2e1":               lode.Levels("v", 0.5, 1, 20),
	} {
		if got, err := parse(typed); err != nil || !slices.Equal(got.Space[0].Values, want.Values) {
			t.Errorf("%q gave %v, %v", typed, got.Space, err)
		}
	}
	if _, err := parse("0,5\n1,5"); err == nil || !strings.Contains(err.Error(), "decimal point") {
		t.Errorf("decimal commas gave %v", err)
	}
}

func TestAGlanceNamesTheTables(t *testing.T) {
	glance := GlanceAt("a/s.yaml", []byte("maximize: y\ncandidates: p.csv\nlearn_from: [o.csv, {trials: []}]\nparameters: {a: {descriptors: d.csv}, b: {descriptors: d.csv}, c: 3}"))
	if !glance.IsStudy() || glance.Name != "s" || !slices.Equal(glance.Tables, []string{"p.csv", "o.csv", "d.csv"}) {
		t.Errorf("%+v", glance)
	}
	for _, other := range []string{"", "[a]", "{", "parameters: {a: 1}"} {
		if GlanceAt("s.yaml", []byte(other)).IsStudy() {
			t.Errorf("%q is taken for a study", other)
		}
	}
}
