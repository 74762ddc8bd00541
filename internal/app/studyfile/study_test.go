package studyfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/spec"
)

// minimal takes lines 1 to 3, and ends inside parameters.
const minimal = "minimize: loss\nparameters:\n  rate: {min: 0, max: 1}\n"

const everyKey = `name: resnet
maximize: [Yield (%)]
parameters:
  rate: {min: 1e-06, max: 1E-1, log: true}
  layers: {min: 1, max: 010, type: int}
  dropout: {min: 0, max: .5, step: 0.05}
  batch: {values: [16, 1e2, 1_000], scale: rank}
  no: {values: [no, on, off, "16", true, 2024-01-02, 1_2, ""]}
start:
  - {rate: 1e-5, layers: 2, dropout: 0.1, batch: 16, no: off}
command: [train, 010, 1.50, 1e3, ~, True, "--rate={rate}"]
env: {A: 007, B: "{batch}", C: }
budget: 6e1
seed: -9007199254740993
initial: 0
policy: {name: ei}
model:
  kernel: rbf
  noise: 0
  warp: none
  hyperparameters: sample
  modulated: true
  mean: 0
  signal: 2
  lengthscales: {rate: "1e-1", layers: {min: 1, max: 4}}
`

func mustParse(t *testing.T, text string) Study {
	t.Helper()
	study, err := parse("study.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	study.Source, study.Spec = "", nil // so that two spellings of a study are equal
	return study
}

func TestEveryKey(t *testing.T) {
	text, number := lode.Text, lode.Number
	want := Study{
		Path: "study.yaml", Dir: ".", Name: "resnet",
		Space: lode.Space{
			lode.LogReal("rate", 1e-6, 0.1),
			lode.Int("layers", 1, 10),
			{Name: "dropout", Max: 0.5, Step: 0.05},
			{Name: "batch", Values: []lode.Value{number(16), number(100), number(1000)}, Scale: "rank"},
			{Name: "no", Values: []lode.Value{text("no"), text("on"), text("off"), text("16"), lode.Bool(true), text("2024-01-02"), text("1_2"), text("")}},
		},
		Options: lode.Options{
			Objectives: []lode.Objective{{Name: "Yield (%)", Maximize: true}},
			Budget:     60, Seed: -9007199254740993, Initial: new(0), Policy: lode.Policy{Name: "ei"},
			Start: []lode.Params{{"rate": number(1e-5), "layers": number(2), "dropout": number(0.1), "batch": number(16), "no": text("off")}},
			Model: lode.Model{
				Kernel: "rbf", Noise: new(0.0), Warp: "none", Hyperparameters: "sample", Modulated: true, Mean: new(0.0), Signal: new(2.0),
				Lengthscales: map[string]float64{"rate": 0.1}, LengthscaleRanges: map[string]lode.Range{"layers": {Min: 1, Max: 4}},
			},
		},
		Reals:    spec.Reals{"rate": nil, "dropout": nil},
		Measures: table.Measures{Objectives: []string{"Yield (%)"}},
		Seed:     new(int64(-9007199254740993)), Budget: new(60),
		Command: []string{"train", "010", "1.50", "1e3", "~", "True", "--rate={rate}"},
		Env:     map[string]string{"A": "007", "B": "{batch}", "C": ""},
	}
	if got := mustParse(t, everyKey); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestModels(t *testing.T) {
	for text, want := range map[string]lode.Model{
		"{kernel: wiener, noise: varying, lengthscales: {rate: }}": {Kernel: "wiener", VaryingNoise: true},
		"{mean: {min: -1, max: 0}, signal: {min: 1, max: 2}, noise: {min: 1e-3, max: 3}}": {
			MeanRange: &lode.Range{Min: -1}, SignalRange: &lode.Range{Min: 1, Max: 2}, NoiseRange: &lode.Range{Min: 1e-3, Max: 3},
		},
	} {
		if got := mustParse(t, minimal+"model: "+text).Options.Model; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v", text, got)
		}
	}
}

func TestPolicyOptions(t *testing.T) {
	for text, want := range map[string]lode.Policy{
		"{name: pi, margin: 0}":                        {Name: "pi", Margin: new(0.0)},
		"{name: ucb, kappa: 2, search: swarm}":         {Name: "ucb", Kappa: new(2.0), Search: "swarm"},
		"{name: thompson, method: on-demand}":          {Name: "thompson", Method: "on-demand"},
		"{name: lipschitz, constant: 3, epsilon: 0.1}": {Name: "lipschitz", Constant: new(3.0), Epsilon: new(0.1)},
	} {
		if got := mustParse(t, minimal+"policy: "+text).Options.Policy; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v", text, got)
		}
	}
	checkRefused(t, minimal+"policy:\n  name: ei\n  kappa: 2", "6: policy.kappa: ")
}

func TestEdits(t *testing.T) {
	study := mustParse(t, minimal+"  heat: {min: 1, max: 2, was: temp, past: '0'}\n  base: {values: [a], past: '7'}\n")
	want := []table.Edit{{Name: "heat", Was: "temp", Past: new(lode.Number(0))}, {Name: "base", Past: new(lode.Text("7"))}}
	if got := study.Edits(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestMatch(t *testing.T) {
	for _, text := range []string{"{pH: 0}", "[{pH: 0}]\nminimize: []"} {
		got := mustParse(t, "parameters: {x: {min: 0, max: 1}}\nmatch: "+text).Options.Objectives
		if !reflect.DeepEqual(got, []lode.Objective{{Name: "pH", Match: new(0.0)}}) {
			t.Errorf("%s gave %+v", text, got)
		}
	}
}

func TestOtherSpellingsOfOneStudy(t *testing.T) {
	const clean = "minimize: a/😀\nparameters:\n  z: {min: 1e-5, max: 2}\n  a: {min: 1e-5, max: 3}\n"
	const asJSON = "\t{\n\t\"minimize\"\n:\"a\\/\\ud83d\\ude00\",\"seed\":null,\n\t\"parameters\":{\"z\":{\"min\":1e-05,\"max\":2},\"a\":{\"min\":1e-05,\"max\":3,\"log\":false}}}\n\t"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := mustParse(t, clean)
	for name, text := range map[string]string{
		"CRLF and mark":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":         wide,
		"JSON":           asJSON,
		"JSON with mark": "\uFEFF" + asJSON,
		"markers":        "---\n" + clean + "---\n",
		"empty values":   clean + "start: []\ncommand: []\nmaximize: []\nenv:\nmodel: {noise: learn}\nbudget:\nconstraints: []\nsetup: []\nconfirm: 0\nstop: {}\n",
		"merge":          "minimize: a/😀\nparameters:\n  z: &r {min: 1e-5, max: 2}\n  a: {max: 3, <<: [*r, {min: 1}]}\n",
		"alias":          "minimize: a/😀\nparameters:\n  z: {min: &low 1e-5, max: 2}\n  a: {min: *low, max: 3}\n",
	} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	if want.Name != "study" || want.Seed != nil || want.Budget != nil || want.Space[0].Name != "z" {
		t.Errorf("got %+v", want)
	}
}

func TestZeroIsNotLeftOut(t *testing.T) {
	study := mustParse(t, minimal+"seed: 0\nbudget: 0\n")
	if !reflect.DeepEqual(study.Seed, new(int64(0))) || !reflect.DeepEqual(study.Budget, new(0)) {
		t.Errorf("got %+v", study)
	}
}

func TestAnyNumberIsReadExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Float64Range(-1e100, 1e100).Draw(t, "value")
		text := fmt.Sprintf(rapid.SampledFrom([]string{"%g", "%G", "%+g", "%.17e"}).Draw(t, "format"), want)
		study, err := parse("study.yaml", fmt.Appendf(nil, "%s  x: {values: [%s]}\nmodel: {mean: %[2]s}", minimal, text))
		if err != nil || study.Space[1].Values[0] != lode.Number(want) || *study.Options.Model.Mean != want {
			t.Fatalf("%s gave %+v, %v", text, study, err)
		}
	})
}

func TestWholeBoundsWarning(t *testing.T) {
	study := mustParse(t, minimal+`  gogc: {min: 10, max: 20}
  narrow: {min: 0, max: 9}
  meant: {min: 0, max: 100, type: real}
  stepped: {min: 0, max: 100, step: 5}
  fractional: {min: 0.5, max: 100}
`)
	if len(study.Warnings) != 1 || !strings.HasPrefix(study.Warnings[0], "study.yaml:4: parameters.gogc: the bounds are whole") {
		t.Errorf("got %q", study.Warnings)
	}
}

func TestWithPolicy(t *testing.T) {
	study := mustParse(t, minimal+"policy: ei\n")
	if changed, err := study.WithPolicy("sobol"); err != nil || changed.Options.Policy.Name != "sobol" || study.Options.Policy.Name != "ei" {
		t.Errorf("got %+v, %v", changed, err)
	}
	if _, err := study.WithPolicy("sobel"); !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), "--policy: ") {
		t.Errorf("got %v", err)
	}
}

func TestExampleLoads(t *testing.T) {
	study, err := Load("../../../examples/gc/study.yaml")
	if err != nil || study.Warnings != nil || !slices.Contains(study.Command, "go") {
		t.Errorf("got %+v, %v", study, err)
	}
}
