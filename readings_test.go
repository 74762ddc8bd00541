package lode_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lode/lode"
)

// read returns the trial with a result as an instrument would give it, that measures only from low to high.
func read(trial lode.Trial, name string, value, low, high float64) lode.Trial {
	if trial.Results[name] = min(max(value, low), high); value < low {
		trial.Text = map[string]string{name: fmt.Sprint("<", low)}
	} else if value > high {
		trial.Text = map[string]string{name: fmt.Sprint(">", high)}
	}
	return trial
}

func TestCensoredReadingsAreBounds(t *testing.T) {
	hill := func(p lode.Params) float64 { return 100 - 150*bowl(p) }
	for _, maximize := range []bool{true, false} {
		options := lode.Options{Objectives: []lode.Objective{{Name: "value", Maximize: maximize}}}
		trials := randomTrials(t, plane(), 30, hill)
		for i, trial := range trials {
			trials[i] = read(trial, "value", hill(trial.Params), 30, 85)
		}
		optimizer := optimizerWith(t, plane(), options, trials...)
		top, foot := lode.Params{"x": lode.Number(0.3), "y": lode.Number(0.7)}, lode.Params{"x": lode.Number(0.95), "y": lode.Number(0.05)}
		predictions := must(optimizer.Predict(t.Context(), top, foot))(t)
		if e := predictions[0].Predicted["value"]; e.Mean < 93 || e.Mean > 107 {
			t.Errorf("at the top, which is 100 and reads >85: %+v", e)
		}
		if e := predictions[1].Predicted["value"]; e.Mean > 20 || e.Lower < 0 {
			t.Errorf("at the foot, which reads <30 and so is an amount: %+v", e)
		}
		if best := must(optimizer.Best(t.Context()))(t); best.Text["value"] == "" || maximize && hill(best.Params) < 94 {
			t.Errorf("the best reads %q, and is really %v", best.Text["value"], hill(best.Params))
		}
	}
}

func TestLimitSettlesAConstraintOnlyIfItProvesIt(t *testing.T) {
	for _, c := range []struct {
		constraint  string
		low, high   float64
		least, most float64 // of the best x
	}{
		{"impurity < 2", 0.5, 99, 0.3, 0.4},   // 10x - 2 meets it up to 0.4
		{"impurity < 2", -99, 2, 0.3, 0.4},    // >2 breaks it
		{"impurity < 1.5", 4, 99, 0.1, 0.4},   // <4 may or may not, and the slope has to tell
		{"impurity < 90", 50, 99, 0.95, 1.01}, // every reading is <50
	} {
		var trials []lode.Trial
		for i := range 20 {
			x := (float64(i) + 0.5) / 20
			trials = append(trials, read(observed(x, -x)[0], "impurity", 10*x-2, c.low, c.high))
		}
		best := must(optimizerWith(t, line(), lode.Options{Constraints: []string{c.constraint}}, trials...).Best(t.Context()))(t)
		if x := best.Params["x"].Float(); x < c.least || x > c.most {
			t.Errorf("%+v: the best is at %v", c, x)
		}
	}
}

func TestPassOrFailIsAProbability(t *testing.T) {
	chance := func(x float64) float64 { return 1 / (1 + math.Exp(6-12*x)) }
	for _, count := range []int{60, 240} {
		rng, trials := rand.New(rand.NewPCG(1, 2)), []lode.Trial{}
		for i := range count {
			x := (float64(i) + 0.5) / float64(count)
			trials = append(trials, observed(x, math.Floor(chance(x)+rng.Float64()))...)
		}
		for _, maximize := range []bool{true, false} {
			optimizer := optimizerWith(t, line(), lode.Options{Objectives: []lode.Objective{{Name: "value", Maximize: maximize}}}, trials...)
			for _, p := range must(optimizer.Predict(t.Context(), atX(0), atX(0.2), atX(0.4), atX(0.6), atX(0.8), atX(1)))(t) {
				e, want := p.Predicted["value"], chance(p.Params["x"].Float())
				if !(0 <= e.Lower && e.Lower <= e.Mean && e.Mean <= e.Upper && e.Upper <= 1) || math.Abs(e.Mean-want) > 1.8/math.Sqrt(float64(count)) {
					t.Errorf("%d results: at %v the chance is %.2f, and the belief %+v", count, p.Params, want, e)
				}
			}
			best, next := must(optimizer.Best(t.Context()))(t), must(optimizer.Ask(t.Context()))(t)
			if (best.Params["x"].Float() > 0.5) != maximize || (next.Params["x"].Float() > 0.5) != maximize {
				t.Errorf("maximize is %v: the best is %v, and the next %v", maximize, best.Params, next.Params)
			}
			if fit := must(optimizer.Fit(t.Context()))(t); fit.Warp != "probit" || fit.Checks[0].Verdict != lode.Trend {
				t.Errorf("the fit is %+v", fit)
			}
		}
	}
}

func TestSearchFindsTheEdgeOfAPassOrFailConstraint(t *testing.T) {
	for constraint, words := range map[string][2]string{
		"ok >= 1": {"pass", "fail"}, "ok > 0": {"yes", "no"}, "ok >= 0.5": {"pass", "fail"}, "ok < 1": {"no", "yes"}, "ok <= 0": {"no", "yes"},
	} {
		optimizer := optimizerWith(t, line(), lode.Options{Constraints: []string{constraint}})
		for range 16 {
			trial, word := must(optimizer.Ask(t.Context()))(t), words[0]
			if trial.Params["x"].Float() > 0.62 {
				word = words[1]
			}
			if err := optimizer.TellReadings(trial.Number, lode.Results{"value": -trial.Params["x"].Float()}, map[string]string{"ok": word}); err != nil {
				t.Fatal(err)
			}
		}
		if best := must(optimizer.Best(t.Context()))(t); best.Text["ok"] != words[0] || best.Params["x"].Float() < 0.52 {
			t.Errorf("%s holds up to 0.62, and the best is %v with %v", constraint, best.Params, best.Text)
		}
	}
}

func TestPassOrFailIsWeighedAgainstAnotherObjective(t *testing.T) {
	optimizer := optimizerWith(t, plane(), lode.Options{Objectives: []lode.Objective{{Name: "cost"}, {Name: "ok", Maximize: true}}})
	for range 16 {
		trial := must(optimizer.Ask(t.Context()))(t)
		x, word := trial.Params["x"].Float(), "fail"
		if x > 0.4 {
			word = "pass"
		}
		if err := optimizer.TellReadings(trial.Number, lode.Results{"cost": x + trial.Params["y"].Float()}, map[string]string{"ok": word}); err != nil {
			t.Fatal(err)
		}
		if trial.Note != "" {
			t.Errorf("trial %d: %s", trial.Number, trial.Note)
		}
	}
	if front := must(optimizer.Front(t.Context()))(t); front[0].Results["cost"] > 0.3 || front[len(front)-1].Text["ok"] != "pass" {
		t.Errorf("the front runs from %v to %v", front[0].Results, front[len(front)-1].Results)
	}
}
