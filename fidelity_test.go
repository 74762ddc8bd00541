package lode_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func meshSpace() lode.Space {
	cells := lode.Int("cells", 1, 16)
	cells.Role = "fidelity"
	return lode.Space{lode.Real("x", 0, 1), lode.Real("y", 0, 1), cells}
}

// meshLoss is lowest on a coarse mesh, whose error is smooth and flatters every setting.
func meshLoss(p lode.Params) float64 {
	x, y, coarse := p["x"].Float(), p["y"].Float(), 1/p["cells"].Float()-1.0/16
	return 1 + (x-0.3)*(x-0.3) + (y-0.8)*(y-0.8) - coarse*(0.5+0.02*x)
}

func spentOn(trials []lode.Trial) (spent float64) {
	for _, trial := range trials {
		spent += trial.Params["cells"].Float() / 16
	}
	return spent
}

func TestAFidelityStretchesTheBudgetAndOnlyTheHighestIsRecommended(t *testing.T) {
	const budget = 6
	loss := func(_ context.Context, p lode.Params) (float64, error) { return meshLoss(p), nil }
	result, err := lode.Minimize(t.Context(), meshSpace(), loss, lode.Options{Budget: budget, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if spent := spentOn(result.Trials); spent > budget || spent <= budget-1 || len(result.Trials) < 2*budget {
		t.Errorf("%d trials spent %v", len(result.Trials), spent)
	}
	if best := result.Best; best.Params["cells"].Int() != 16 || best.Results["value"] > 1.005 {
		t.Errorf("the best is %v with %v", best.Params, best.Results)
	}

	// There is no hidden state, and a prediction is for the highest fidelity.
	last := len(result.Trials) - 1
	o, _ := lode.New(meshSpace(), lode.Options{Budget: budget, Seed: 1})
	if err := o.Add(result.Trials[:last]...); err != nil {
		t.Fatal(err)
	}
	if next, err := o.Ask(t.Context()); err != nil || meshLoss(next.Params) != result.Trials[last].Results["value"] {
		t.Errorf("resumed, it suggests %v, not %v: %v", next.Params, result.Trials[last].Params, err)
	}
	at, err := o.Predict(t.Context(), result.Trials[1].Params)
	if err != nil || at[0].Params["cells"].Int() != 16 || math.Abs(at[0].Predicted["value"].Mean-meshLoss(at[0].Params)) > 0.1 {
		t.Errorf("predicted %+v: %v", at, err)
	}
}

func TestAFidelityServesBatchesPoolsConstraintsAndSeveralObjectives(t *testing.T) {
	var pool []lode.Params
	for i := range 9 {
		pool = append(pool, lode.Params{"x": lode.Number(float64(i%3) / 2), "y": lode.Number(float64(i/3) / 2)})
	}
	o, err := lode.New(meshSpace(), lode.Options{
		Objectives: []lode.Objective{{Name: "value"}, {Name: "speed", Maximize: true}}, Constraints: []string{"memory <= 0.7", "cells >= 2"},
		Candidates: slices.Values(pool),
	})
	if err != nil {
		t.Fatal(err)
	}
	seen := map[[3]float64]bool{}
	for err == nil {
		var batch []lode.Trial
		batch, err = o.AskBatch(t.Context(), 3)
		for _, trial := range batch {
			p := trial.Params
			run := [3]float64{p["x"].Float(), p["y"].Float(), p["cells"].Float()}
			if seen[run] || run[2] < 2 {
				t.Fatalf("trial %d is at %v", trial.Number, p)
			}
			seen[run] = true
			if err := o.TellResults(trial.Number, lode.Results{"value": meshLoss(p), "speed": run[0], "memory": run[1]}); err != nil {
				t.Fatal(err)
			}
		}
		if len(batch) > 0 && errors.Is(err, lode.ErrExhausted) { // Their results may call for further runs.
			err = nil
		}
	}
	for _, p := range pool {
		if !errors.Is(err, lode.ErrExhausted) || !seen[[3]float64{p["x"].Float(), p["y"].Float(), 16}] {
			t.Fatalf("%v never ran at the highest fidelity: %v", p, err)
		}
	}
	front, err := o.Front(t.Context())
	if err != nil || len(front) != 2 || slices.ContainsFunc(front, func(m lode.Trial) bool { return m.Params["cells"].Int() != 16 || m.Params["y"].Float() != 0.5 }) {
		t.Errorf("the front is %v: %v", front, err)
	}
}

func TestALowFidelityThatMisleadsIsGivenUpAndForgotten(t *testing.T) {
	const budget = 16
	loss := func(_ context.Context, p lode.Params) (float64, error) {
		if p["cells"].Int() < 16 { // least in the opposite corner
			return 1 + square(p["x"].Float()-0.9) + square(p["y"].Float()-0.1), nil
		}
		return meshLoss(p), nil
	}
	for seed := range int64(3) {
		result := must(lode.Minimize(t.Context(), meshSpace(), loss, lode.Options{Budget: budget, Seed: seed}))(t)
		low := spentOn(slices.DeleteFunc(result.Trials, func(trial lode.Trial) bool { return trial.Params["cells"].Int() == 16 }))
		if best := result.Best.Results["value"]; low > budget/5.0 || best > 1.005 {
			t.Errorf("seed %d: %v of the budget went on low fidelities, and the best is %v", seed, low, best)
		}
	}
}

func TestALowFidelityThatCostsAsMuchIsGivenUp(t *testing.T) {
	o, _ := lode.New(meshSpace(), lode.Options{Cost: "seconds"})
	for i := range 16 {
		trial, err := o.Ask(t.Context())
		if err != nil || i >= 10 && trial.Params["cells"].Int() != 16 {
			t.Fatalf("trial %d is at %v: %v", i, trial.Params, err)
		}
		if _, err := o.Best(t.Context()); i == 3 && (!errors.Is(err, lode.ErrNoResults) || !strings.Contains(err.Error(), "cells at its highest")) {
			t.Errorf("with low fidelities alone, Best says %v", err)
		}
		if err := o.TellResults(trial.Number, lode.Results{"value": meshLoss(trial.Params), "seconds": 100 + trial.Params["cells"].Float()}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWhatAFidelityCannotBeCombinedWith(t *testing.T) {
	for want, change := range map[string]func(lode.Space, *lode.Options){
		"a fidelity is a number above 0":   func(s lode.Space, _ *lode.Options) { s[2].Min = 0 },
		"is the fidelity already":          func(s lode.Space, _ *lode.Options) { s[1].Role, s[1].Min = "fidelity", 0.1 },
		"a context cannot be combined":     func(s lode.Space, _ *lode.Options) { s[1].Role = "context" },
		"a setting is the same at all":     func(s lode.Space, _ *lode.Options) { s[1].When = "cells > 4" },
		"prune: cannot be combined":        func(_ lode.Space, o *lode.Options) { o.Prune = "epoch" },
		"cannot weigh a fidelity's cost":   func(_ lode.Space, o *lode.Options) { o.Policy.Name = "ucb" },
		"when cells is at its highest, 16": func(_ lode.Space, o *lode.Options) { o.Constraints = []string{"cells + x <= 8"} },
	} {
		space, options := meshSpace(), lode.Options{}
		change(space, &options)
		o, err := lode.New(space, options)
		if err == nil {
			_, err = o.Ask(t.Context())
		}
		if !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheBestOfTheFirstSettingsClimbsAndThenAPoorOne(t *testing.T) {
	space := append(line(), lode.Parameter{Name: "size", Min: 1, Max: 27, Integer: true, Role: "fidelity"})
	for budget, wantPoor := range map[int]bool{12: true, 4: false} {
		optimizer := must(lode.New(space, lode.Options{Budget: budget}))(t)
		var lows, wholes []float64
		for len(wholes) < 2 {
			trial := must(optimizer.Ask(t.Context()))(t)
			loss := square(trial.Params["x"].Float() - 0.3)
			if trial.Params["size"].Int() == 27 {
				wholes = append(wholes, loss)
			} else if wholes == nil {
				lows = append(lows, loss)
			}
			if err := optimizer.Tell(trial.Number, loss); err != nil {
				t.Fatal(err)
			}
		}
		if slices.Sort(lows); wholes[0] != lows[0] || wholes[1] >= lows[len(lows)/2] != wantPoor {
			t.Errorf("a budget of %d: after %v, the first at the highest had %v", budget, lows, wholes)
		}
	}
}
