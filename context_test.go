package lode_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func withRole(role string, p lode.Parameter) lode.Parameter {
	p.Role = role
	return p
}

func weather() lode.Space { return append(line(), withRole("context", lode.Real("t", 0, 1))) }

// drifting is least at x = 0.2 + 0.6t, and depends far more on t.
func drifting(p lode.Params) float64 {
	t := p["t"].Float()
	return square(p["x"].Float()-0.2-0.6*t) - 10*t
}

func given(t float64) lode.Params { return lode.Params{"t": lode.Number(t)} }

func TestBestFollowsTheContext(t *testing.T) {
	for seed := range int64(3) {
		optimizer := optimizerWith(t, weather(), lode.Options{Seed: seed})
		for i := range 20 {
			_, today := math.Modf(float64(i) * math.Phi)
			trial := must(optimizer.AskWith(t.Context(), lode.Request{Given: given(today)}))(t)[0]
			if err := optimizer.Tell(trial.Number, drifting(trial.Params)); err != nil || trial.Params["t"].Float() != today || trial.Note != "" {
				t.Fatalf("given %v: %+v, %v", today, trial, err)
			}
		}
		for _, today := range []float64{0.05, 0.5, 0.9} {
			best := must(must(optimizer.Within(given(today)))(t).Best(t.Context()))(t)
			assertWithin(t, fmt.Sprint("the best x at ", today), best.Params["x"].Float(), 0.2+0.6*today, 0.05)
			if best.Number != -1 || best.Results != nil || best.Params["t"].Float() != today {
				t.Errorf("a prediction passes for a trial: %+v", best)
			}
		}
	}
}

func TestASliceWithNoTrialHasItsOwnIncumbent(t *testing.T) {
	space := append(line(), lode.Real("t", 0, 1))
	trials := randomTrials(t, space, 14, drifting)
	narrow := append(line(), lode.Real("t", 0.1, 0.1001))
	for name, optimizer := range map[string]*lode.Optimizer{
		"where":      optimizerWith(t, space, lode.Options{Where: []string{"t == 0.1"}}, trials...),
		"constraint": optimizerWith(t, space, lode.Options{Constraints: []string{"t == 0.1"}}, trials...),
		"context":    optimizerWith(t, weather(), lode.Options{Given: given(0.1)}, trials...),
	} {
		assertWithin(t, name, must(optimizer.Ask(t.Context()))(t).Params["x"].Float(), 0.26, 0.1)
	}
	if _, err := optimizerWith(t, narrow, lode.Options{}, trials...).Best(t.Context()); !errors.Is(err, lode.ErrNoResults) {
		t.Errorf("outside the bounds: got %v", err)
	}
	whole := optimizerWith(t, space, lode.Options{}, trials...)
	assertWithin(t, "best", must(must(whole.Within(nil, "t == 0.1"))(t).Best(t.Context()))(t).Params["x"].Float(), 0.26, 0.05)
	if best := must(must(whole.Within(nil, "t <= 0.5"))(t).Best(t.Context()))(t); best.Number < 0 || best.Params["t"].Float() > 0.5 {
		t.Errorf("with trials inside, got %+v", best)
	}
}

func TestAReportedContextReplacesTheGivenOne(t *testing.T) {
	optimizer := optimizerWith(t, weather(), lode.Options{}, lode.Trial{Params: atX(0.5)})
	if err := optimizer.Tell(0, 1); !errors.Is(err, lode.ErrInvalid) {
		t.Errorf("a result with no context: got %v", err)
	}
	for range 2 {
		if err := optimizer.TellResults(0, lode.Results{"value": 1, "t": 1.25}); err != nil {
			t.Fatal(err)
		}
	}
	if err := optimizer.TellResults(0, lode.Results{"value": 1, "t": 0.3}); !errors.Is(err, lode.ErrConflict) {
		t.Errorf("another context: got %v", err)
	}
	next, told := must(optimizer.Ask(t.Context()))(t), optimizer.Trials()[0]
	if next.Params["t"].Float() != 1.25 || !strings.Contains(next.Note, "latest trial") || told.Params["t"].Float() != 1.25 || len(told.Results) != 1 {
		t.Errorf("told %+v, then %+v", told, next)
	}
}

func TestEachContextHasThePoolAndTheConstraintsAfresh(t *testing.T) {
	space := lode.Space{lode.Int("n", 1, 9), withRole("context", lode.Categories("site", "a", "b"))}
	var pool []lode.Params
	for _, n := range []float64{1, 4, 6, 9} {
		pool = append(pool, lode.Params{"n": lode.Number(n)})
	}
	options := lode.Options{Candidates: slices.Values(pool), Constraints: []string{`site == "a" or n <= 4`}, Start: pool[1:2]}
	optimizer := optimizerWith(t, space, options)
	for site, want := range map[string]int{"a": 4, "b": 2} {
		trials, err := optimizer.AskWith(t.Context(), lode.Request{Count: 9, Given: lode.Params{"site": lode.Text(site)}})
		if len(trials) != want || !errors.Is(err, lode.ErrExhausted) || trials[0].Params["site"].String() != site {
			t.Errorf("at %s: got %v, %v", site, trials, err)
		}
	}
	_, err := optimizer.AskWith(t.Context(), lode.Request{Given: lode.Params{"site": lode.Text("b")}, Where: []string{"n > 5"}})
	if !errors.Is(err, lode.ErrInvalid) || len(optimizer.Trials()) != 6 {
		t.Errorf("an empty slice: got %v", err)
	}
}

// The last category has never been tried, which a draw must have room for.
func TestEveryKindOfPolicyKeepsToTheContext(t *testing.T) {
	space := append(plane(), withRole("context", lode.Categories("site", "a", "b", "c")))
	var trials []lode.Trial
	for i, trial := range randomTrials(t, plane(), 10, bowl) {
		trial.Params["site"] = lode.Text([]string{"a", "b"}[i%2])
		trials = append(trials, trial)
	}
	trials[3].State, trials[3].Results = lode.Failed, nil
	for _, name := range []string{"ei", "ei-best-observed", "ei-reinterpolated", "pi", "ucb", "kgcp", "mes", "thompson", "lipschitz", "random", "sobol"} {
		options := lode.Options{Policy: lode.Policy{Name: name}, Given: lode.Params{"site": lode.Text("c")}}
		batch := must(optimizerWith(t, space, options, trials...).AskBatch(t.Context(), 2))(t)
		alone := must(optimizerWith(t, space, options, append(slices.Clip(trials), batch[0])...).Ask(t.Context()))(t)
		if alone.Params["site"].String() != "c" || alone.Note != "" || !reflect.DeepEqual(alone.Params, batch[1].Params) {
			t.Errorf("%s: %+v alone, and %+v in a batch", name, alone, batch[1])
		}
	}
}

func TestTheFrontIsThatOfTheContext(t *testing.T) {
	trials := randomTrials(t, append(line(), lode.Real("t", 0, 1)), 25, drifting)
	for _, trial := range trials {
		trial.Results["other"] = square(trial.Params["x"].Float() - 0.6)
	}
	optimizer := optimizerWith(t, weather(), lode.Options{Objectives: []lode.Objective{{Name: "value"}, {Name: "other"}}, Given: given(0)}, trials...)
	front := must(optimizer.Front(t.Context()))(t)
	for _, trial := range append(front, must(optimizer.Ask(t.Context()))(t)) {
		if x := trial.Params["x"].Float(); x < 0.1 || x > 0.7 || trial.Params["t"].Float() != 0 || len(front) < 4 {
			t.Errorf("%v, of %d, is not between the two optima", trial.Params, len(front))
		}
	}
}

func TestWhatRolesCannotDoIsRefused(t *testing.T) {
	tasks := withRole("workload", lode.Categories("task", "a", "b"))
	loaded, conditional := append(line(), tasks), lode.Parameter{Name: "y", Max: 1, When: `task == "a"`}
	for want, err := range map[string]error{
		"parameters.t.role: must be":         lode.Check(append(line(), withRole("contxt", lode.Real("t", 0, 1))), lode.Options{}),
		"parameters: all have a role":        lode.Check(lode.Space{tasks}, lode.Options{}),
		"given.x: is not a context":          lode.Check(weather(), lode.Options{Given: atX(0)}),
		"given.t: must be a number":          lode.Check(weather(), lode.Options{Given: lode.Params{"t": lode.Text("wet")}}),
		"candidates.0.t: has a role":         lode.Check(weather(), lode.Options{Candidates: slices.Values([]lode.Params{{"x": {}, "t": {}}})}),
		"where.1: ":                          lode.Check(weather(), lode.Options{Constraints: []string{"x < 0.5"}, Where: []string{"t > 0", "x > 0.6"}}),
		"average: is over workloads":         lode.Check(line(), lode.Options{Average: "worst"}),
		"average: must be":                   lode.Check(loaded, lode.Options{Average: "mean"}),
		"parameters.t: must list from 2":     lode.Check(append(line(), withRole("workload", lode.Real("t", 0, 1))), lode.Options{}),
		"parameters.t.role: a context":       lode.Check(append(weather(), tasks), lode.Options{}),
		"constraints.0: names the workload":  lode.Check(loaded, lode.Options{Constraints: []string{`task == "a" or x < 0.5`}}),
		"parameters.y.when: names the":       lode.Check(append(loaded, conditional), lode.Options{}),
		"prune: cannot be combined":          lode.Check(loaded, lode.Options{Prune: "epoch"}),
		"model: a mean, signal or noise is ": lode.Check(loaded, lode.Options{Model: lode.Model{Noise: new(1.0)}}),
	} {
		if !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
