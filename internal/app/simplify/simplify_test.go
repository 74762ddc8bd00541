package simplify

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// program gives a point's results, or nil if it fails.
type program func(p lode.Params) lode.Results

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// switches returns a space of them, s0 and so on, with the points at which all are off and all are on.
func switches(count int) (space lode.Space, off, on lode.Params) {
	off, on = lode.Params{}, lode.Params{}
	for i := range count {
		name := fmt.Sprint("s", i)
		space = append(space, lode.Parameter{Name: name, Values: []lode.Value{lode.Bool(false), lode.Bool(true)}})
		off[name], on[name] = lode.Bool(false), lode.Bool(true)
	}
	return space, off, on
}

func designOf(space lode.Space, options lode.Options, baseline lode.Params) (*spec.Spec, confirm.Design) {
	checked := must(spec.New(space, options))
	return checked, confirm.Design{Space: space, Objectives: options.Objectives, Baseline: baseline, Roles: checked}
}

// runAll adds the trials that next gives.
func runAll(trials []lode.Trial, run program, next func([]lode.Trial) (lode.Trial, bool)) []lode.Trial {
	for trial, left := next(trials); left; trial, left = next(trials) {
		if trial.Number, trial.State, trial.Results = len(trials), lode.Complete, run(trial.Params); trial.Results == nil {
			trial.State = lode.Failed
		}
		trials = append(trials, trial)
	}
	return trials
}

func solve(p *Problem, trials []lode.Trial, run program) (Result, []lode.Trial) {
	trials = runAll(trials, run, func(trials []lode.Trial) (lode.Trial, bool) { return p.Next(trials, p.DefaultBudget(), 2) })
	result, _ := p.Result(trials)
	return result, trials
}

func kept(r Result) (names []string) {
	for _, change := range r.Changes {
		names = append(names, change.Name)
	}
	slices.Sort(names)
	return names
}

func timed(seconds func(on func(int) float64) float64) program {
	return func(p lode.Params) lode.Results {
		if value := seconds(func(i int) float64 { return p[fmt.Sprint("s", i)].Float() }); !math.IsNaN(value) {
			return lode.Results{"seconds": value, "bytes": 100 + 50*p["s0"].Float() - 45*p["s5"].Float()}
		}
		return nil
	}
}

var fastest = lode.Options{Objectives: []lode.Objective{{Name: "seconds"}}}

func TestKindsOfProgram(t *testing.T) {
	for name, test := range map[string]struct {
		seconds     func(on func(int) float64) float64
		constraints []string
		want        []string
	}{
		"together":   {seconds: func(on func(int) float64) float64 { return 10 - 4*on(1)*on(2)*on(3) }, want: []string{"s1", "s2", "s3"}},
		"harmful":    {seconds: func(on func(int) float64) float64 { return 10 - 4*on(1) - on(2) + 2*on(3) }, want: []string{"s1", "s2"}},
		"negligible": {seconds: func(on func(int) float64) float64 { return -4*on(1) - 0.02*on(2) }, want: []string{"s1"}},
		"no gain":    {seconds: func(func(int) float64) float64 { return 1 }},
		"all matter": {
			seconds: func(on func(int) float64) float64 {
				return 20 - on(0) - on(1) - on(2) - on(3) - on(4) - on(5) - on(6) - on(7)
			},
			want: []string{"s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7"},
		},
		"fails alone":         {seconds: func(on func(int) float64) float64 { return 10 - 4*on(1) + 0/(1-on(1)*(1-on(6))) }, want: []string{"s1", "s6"}},
		"measured constraint": {func(on func(int) float64) float64 { return 10 - 4*on(0) }, []string{"bytes <= 110"}, []string{"s0", "s5"}},
		"constraint":          {func(on func(int) float64) float64 { return 10 - 4*on(0) }, []string{"s0 == s4", "s2 == s3"}, []string{"s0", "s4"}},
	} {
		t.Run(name, func(t *testing.T) {
			space, off, on := switches(8)
			checked, design := designOf(space, lode.Options{Objectives: fastest.Objectives, Constraints: test.constraints}, off)
			result, trials := solve(must(newProblem(checked, design, on)), nil, timed(test.seconds))
			if !slices.Equal(kept(result), test.want) || result.Broken != nil || (result.Gain != nil) != (test.want != nil) {
				t.Errorf("kept %v: %+v", kept(result), result)
			}
			if slices.ContainsFunc(trials, func(trial lode.Trial) bool { return !checked.Recommendable(trial.Params) }) {
				t.Error("a run broke a constraint on parameters")
			}
		})
	}
}

func TestOneOfTwoThatDoTheSameIsKept(t *testing.T) {
	space, off, on := switches(8)
	checked, design := designOf(space, fastest, off)
	result, _ := solve(must(newProblem(checked, design, on)), nil, timed(func(on func(int) float64) float64 { return 10 - 4*max(on(1), on(2)) }))
	if len(result.Changes) != 1 || result.Gain.Mean != 4 {
		t.Errorf("got %+v", result)
	}
}

func TestSharesAreShapleyValues(t *testing.T) {
	space, off, on := switches(5)
	checked, design := designOf(space, fastest, off)
	// Of a gain of 10, s0 gives 4 alone and s1 gives 2, and they halve the 4 that they give together.
	result, _ := solve(must(newProblem(checked, design, on)), nil, timed(func(on func(int) float64) float64 { return -4*on(0) - 2*on(1) - 4*on(0)*on(1) }))
	if c := result.Changes; len(c) != 2 || c[0].Name != "s0" || math.Abs(c[0].Share.Mean-0.6) > 0.02 || math.Abs(c[1].Share.Mean-0.4) > 0.02 {
		t.Errorf("got %+v", result)
	}
}

func TestConditionsAndWorkloads(t *testing.T) {
	space, off, on := switches(4)
	space = append(space, lode.Real("times", 1, 9), lode.Parameter{Name: "input", Values: []lode.Value{lode.Text("a"), lode.Text("b")}, Role: spec.Workload})
	space[4].When, on["times"] = "s0", lode.Number(4)
	checked, design := designOf(space, fastest, off)
	result, trials := solve(must(newProblem(checked, design, on)), nil, func(p lode.Params) lode.Results {
		if _, active := p["times"]; active != p["s0"].Bool() {
			t.Errorf("ran %v", p)
		}
		return lode.Results{"seconds": map[string]float64{"a": 10 - p["times"].Float(), "b": 10 - 3*p["s2"].Float()}[p["input"].String()]}
	})
	if !slices.Equal(kept(result), []string{"s0", "s2"}) || result.Params["times"] != lode.Number(4) || result.Gain.Mean != 3.5 || len(trials) != result.Runs+8 {
		t.Errorf("got %+v after %d trials", result, len(trials))
	}
}

func TestTheAnswerOwesNothingToItsConfirmation(t *testing.T) {
	space, off, on := switches(4)
	checked, design := designOf(space, fastest, off)
	p, run := must(newProblem(checked, design, on)), timed(func(on func(int) float64) float64 { return 10 - 4*on(1) })
	result, trials := solve(p, runAll(nil, run, func(trials []lode.Trial) (lode.Trial, bool) { return design.Next(trials, on, 3) }), run)
	for _, trial := range trials[6:] {
		if trial.Role == ledger.ConfirmWinner {
			trial.Results["seconds"] = 9
		}
	}
	if again, _ := p.Result(trials); result.FallsShort || !again.FallsShort || !slices.Equal(kept(again), []string{"s1"}) {
		t.Errorf("got %+v, and then %+v", result, again)
	}
}
