package studyfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lode/lode"
)

// mistakes holds files, and how each one's error starts after "study.yaml:".
var mistakes = [][2]string{
	{"", "1: the study file is empty"},
	{"x,y\n1,2\n", "1: expected a mapping"},
	{"parameters: {x: {min: 0, max: 1}}", "1: the study has no objective"},
	{"minimize: loss", "1: parameters: "},
	{"minimize: loss\nparameters: [a, b]", "2: parameters: expected a mapping"},
	{minimal + "budgte: 5", `4: budgte: unknown key; did you mean "budget"?`},
	{minimal + "Seed: 5", `4: Seed: unknown key; did you mean "seed"?`},
	{minimal + "qqqqqq: 5", "4: qqqqqq: unknown key; the nearest known key is"},
	{minimal + "model:\n  warp: none\n  kernal: rbf", `6: model.kernal: unknown key; did you mean "kernel"?`},
	{minimal + "minimize: other", "4: minimize: this key is already on line 1"},
	{minimal + "  rate: {values: [1]}", "4: parameters.rate: this key is already on line 3"},
	{minimal + "reference: {loss: 1}", "4: reference: is for several objectives"},
	{minimal + "maximize: speed\nreference: {sped: 1}", `5: reference.sped: not an objective; did you mean "speed"?`},
	{minimal + "constraints:\n  - rate < 1\n  - rtae + rate < 1", "6: constraints.1: "},
	{minimal + "constraints: [{rate: 1}]", "4: constraints.0: expected an expression"},
	{minimal + "  x: {values: [1, 2], when: rtae > 0}", "4: parameters.x.when: "},
	{minimal + "confirm: 5", `4: confirm: needs "baseline"`},
	{minimal + "baseline: {rate: 7}\nconfirm: 1", "5: confirm: one pair"},
	{minimal + "baseline: {rtae: 7}", `4: baseline.rtae: no such parameter; did you mean "rate"?`},
	{minimal + "baseline: {rate: high}", "4: baseline"},
	{minimal + "baseline: {}", "4: baseline"},
	{minimal + "setup: [make, '{rtae}']", "4: setup.1: {rtae} is not a placeholder"},
	{minimal + "cleanup: rm -r out", "4: cleanup: expected a list"},
	{minimal + "results: {loss: {pattern: 'a(b'}}", "4: results.loss.pattern: error parsing regexp"},
	{minimal + "results: {loss: 'loss \\S+'}", "4: results.loss: needs one group"},
	{minimal + "results: {loss: {pattern: (.), take: best}}", "4: results.loss.take: expected one of last, first"},
	{minimal + "results: {Rate: (.)}", "4: results.Rate: a result cannot have a parameter's name"},
	{minimal + "prune: {}", `4: prune: "step" is missing`},
	{minimal + "prune: {step: loss}", "4: prune.step: this is the objective"},
	{minimal + "stop: {after: 2 days}", "4: stop.after: expected a time"},
	{minimal + "maximize: speed\nstop: {target: 1}", "5: stop.target: is for one objective"},
	{"match: pH", "1: match: expected a result with its target"},
	{"match:\n  pH: neutral", "2: match.pH: expected a number"},
	{minimal + "model: {noise: lots}", `4: model.noise: expected "learn", "varying", a standard deviation or {min: LOW, max: HIGH}, but found "lots"`},
	{minimal + "model: {signal: [1, 2]}", "4: model.signal: expected a number or {min: LOW, max: HIGH}, but found a list"},
	{minimal + "model: {mean: {max: 2}}", `4: model.mean: "min" is missing`},
	{minimal + "model: {lengthscales: 2}", "4: model.lengthscales: expected a mapping"},
	{minimal + "candidates: [{rate: 1}]", "4: candidates: expected the name of a CSV, TSV or xlsx file"},
	{minimal + "candidates: absent.csv", "4: candidates: absent.csv: cannot be read"},
	{minimal + "budget: -1", "4: budget: expected a whole number from 0"},
	{minimal + "seed: 1.5", "4: seed: expected a whole number"},
	{minimal + "seed: 99999999999999999999", "4: seed: expected a whole number in plain digits"},

	{minimal + "  x: [1, 2]", "4: parameters.x: expected {min: LOW, max: HIGH} or {values: [A, B]}, but found a list"},
	{minimal + "  x: {max: 1}", `4: parameters.x: "min" is missing`},
	{minimal + "  x:\n    min: 0\n    max: big", `6: parameters.x.max: expected a number, but found "big"`},
	{minimal + "  x: {min: 0, max: .inf}", "4: parameters.x.max: expected a finite number"},
	{minimal + "  x: {min: 0,5, max: 1}", "4: parameters.x.5: unknown key; a comma ends a value"},
	{minimal + "  x: {min:0, max:1}", `4: parameters.x.min:0: unknown key; put a space after the colon: "min: 0"`},
	{minimal + "  x: {min: 1, max: 2, log: yes}", "4: parameters.x.log: expected true or false"},
	{minimal + "  x: {min: 1, max: 2, type: float}", `4: parameters.x.type: expected "int" or "real"`},
	{minimal + "  x: {values: []}", "4: parameters.x.values: the list is empty"},
	{minimal + "  x: {values: [1], min: 0}", "4: parameters.x.min: this is for a range"},
	{minimal + "  x: {values: [a, {rate}]}", "4: parameters.x.values.1: YAML reads the braces in {rate} as a mapping"},
	{minimal + "  x: {values: [9007199254740993]}", "4: parameters.x.values.0: 9007199254740993 has more digits"},

	{minimal + "  x: {values: [1], was: rate}", `4: parameters.x.was: "rate" is still the name of a parameter`},
	{minimal + "  x: {values: [1], was: a}\n  y: {values: [1], was: a}", `5: parameters.y.was: "a" is already the old name of "x"`},
	{minimal + "  x: {values: [1], past: low}", "4: parameters.x.past: expected a number"},
	{minimal + "policy: {name: ucb, kapa: 2}", `4: policy.kapa: unknown key; did you mean "kappa"?`},

	// Found by lode.New and by the runner.
	{minimal + "  x:\n    max: 1\n    log: true\n    min: 0", "7: parameters.x.min: "},
	{minimal + "  x: {min: 2, max: 1}", "4: parameters.x"},
	{minimal + "start:\n  - {rate: 0}\n  - {rate: 5}", "6: start.1.rate: "},
	{minimal + "start:\n  - {rate: 0}\n  - {}", "6: start.1"},
	{minimal + "model:\n  signal:\n    max: 1\n    min: 0", "7: model.signal.min: "},
	{minimal + "model:\n  lengthscales:\n    rate: 1\n    rtae: {min: 1, max: 2}", "7: model.lengthscales.rtae: "},
	{minimal + "model:\n  modulated: true\n  hyperparameters: fit", "6: model.hyperparameters: "},
	{minimal + "  x: {values: [1, 2]}\nmodel:\n  kernel: wiener", "6: model.kernel: "},
	{minimal + "\npolicy: bogus", "5: policy.name: "},
	{minimal + "command:\n  - train\n  - --rate={rtae}", "6: command.1: {rtae} is not a placeholder; did you mean {rate}?"},
	{minimal + "env:\n  A: b\n  C: '{Rate}'", "6: env.C: {Rate} is not a placeholder"},

	{minimal + "command: python train.py", "4: command: expected a list, since no shell splits"},
	{minimal + "command: [train, {rate}]", `4: command.1: YAML reads the braces in {rate} as a mapping; put it in quotes: "{rate}"`},
	{minimal + "env:\n  A: {rate}", "5: env.A: YAML reads the braces in {rate}"},
	{minimal + "command: [train, '{rate}',\n  --rate={rate}]", `5: YAML reads the braces in --rate={rate} as a mapping; put it in quotes: "--rate={rate}"`},
	{minimal + "env:\n  A: b\n  C: {rate}MiB\n", "6: YAML reads the braces in {rate}MiB"},
	{minimal + "command: [test, !x ]", "4: command.1: YAML reads !x as a tag"},
	{minimal + "command: [a, b\nbudget: 1", "4: not valid YAML"},
	{minimal + "name: 'open\n", "4: not valid YAML"},
	{minimal + "\tx: {values: [1]}", "4: this line is indented with a tab"},
	{"```yaml\n" + minimal + "```", "1: this line is a Markdown fence"},
	{"// my study\n" + minimal, "1: a comment starts with #"},
	{"// my study\n{\"minimize\":\"y\"}", "1: a comment starts with #"},
	{"name:\u00a0a\n" + minimal, "1: this line has a non-breaking space"},
	{minimal + "name: *absent", "4: not valid YAML, here or in the block that starts here: unknown anchor"},
	{minimal + "name: caf\xe9", "4: this line is not plain text"},
	{minimal + "---\nbudget: 1", "5: a second document"},
	{minimal + "model: {<<: 1}", "4: model: << merges a mapping"},
	{"{\n\t\"minimize\": \"y\",\n\t\"minimize\": \"z\"\n}", "3: minimize: this key is already on line 2"},
	{"{\"minimize\": \"y\", \"parameters\": {\"x\": {\"min\": 0,\n\n\"max\": true}}}", "3: parameters.x.max: expected a number"},
	{minimal + "start: &a [*a]", "4: this is nested more than 32 deep, or an alias refers to itself"},
	{minimal + "model: &a {<<: *a}", "4: this is nested more than 32 deep, or an alias refers to itself"},
}

func checkRefused(t *testing.T, text, want string) {
	t.Helper()
	_, err := parse("study.yaml", []byte(text))
	if !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), "study.yaml:"+want) {
		t.Errorf("%.200q\n got %v\nwant study.yaml:%s", text, err, want)
	}
}

func TestMistakesGiveLineAndCause(t *testing.T) {
	for _, mistake := range mistakes {
		checkRefused(t, mistake[0], mistake[1])
	}
}

func TestLimits(t *testing.T) {
	full := minimal + "#" + strings.Repeat("x", largestFile-len(minimal)-1)
	mustParse(t, full)
	checkRefused(t, full+"x", " the study file is larger than the limit of 1 MB")

	for _, level := range []string{"[*a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d]", "{<<: [*a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d]}"} {
		var bomb strings.Builder
		for i := range 14 {
			fmt.Fprintf(&bomb, ", &a%d %s", i+1, fmt.Sprintf(level, i))
		}
		checkRefused(t, minimal+"start: [&a0 {}"+bomb.String()+"]", "4: with its aliases written out")
	}
	checkRefused(t, minimal+"name: &a "+strings.Repeat("x", 600_000)+"\ncommand: [*a]", "5: with its aliases written out")
	checkRefused(t, strings.Repeat("[", 5000)+strings.Repeat("]", 5000), "1: this is nested more than 32 deep")
	checkRefused(t, minimal+"start: "+strings.Repeat("[", 500_000), "4: not valid YAML")

	var many strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&many, "  x%d: {min: 0, max: 1}\n", i)
	}
	checkRefused(t, minimal+many.String(), "2: parameters: ")
}

func TestUnreadableFile(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "absent.yaml")} {
		if _, err := Load(path); !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), path+": cannot read the study file: ") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzStudyFile(f *testing.F) {
	f.Add([]byte(everyKey))
	f.Add(Template("study"))
	for _, mistake := range mistakes {
		f.Add([]byte(mistake[0]))
	}
	placed := regexp.MustCompile(`^study\.yaml:(\d+: | the study file is larger| cannot read)`)
	f.Fuzz(func(t *testing.T, data []byte) {
		study, err := parse("study.yaml", data)
		if err != nil && (!errors.Is(err, lode.ErrInvalid) || !placed.MatchString(err.Error())) {
			t.Fatalf("an error with no place, or not of bad input: %v", err)
		}
		if err == nil && (len(study.Space) == 0 || len(study.Options.Objectives) == 0) {
			t.Fatalf("an incomplete study: %+v", study)
		}
	})
}
