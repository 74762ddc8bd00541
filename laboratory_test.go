package lode_test

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode"
)

// scattered yields random points of the plane with all their digits, through one map.
func scattered(count int) iter.Seq[lode.Params] {
	return func(yield func(lode.Params) bool) {
		rng, params := rand.New(rand.NewPCG(1, 2)), lode.Params{}
		for range count {
			if params["x"], params["y"] = lode.Number(rng.Float64()), lode.Number(rng.Float64()); !yield(params) {
				return
			}
		}
	}
}

func TestPoolGivesEachCandidateInTheBoundsOnce(t *testing.T) {
	space := lode.Space{lode.Real("x", 0, 0.5), lode.Real("y", 0, 1)}
	var want []string
	for params := range scattered(40) {
		if params["x"].Float() <= 0.5 {
			want = append(want, fmt.Sprint(params))
		}
	}
	slices.Sort(want)
	twice := func(yield func(lode.Params) bool) {
		scattered(40)(yield)
		scattered(40)(yield)
	}
	for _, policy := range []string{"auto", "random", "sobol", "thompson", "kg", "lipschitz"} {
		var got []string
		options := lode.Options{Candidates: twice, Policy: lode.Policy{Name: policy}}
		for _, trial := range must(lode.Minimize(t.Context(), space, sure(bowl), options))(t).Trials {
			got = append(got, fmt.Sprint(trial.Params))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s tried %v, want %v", policy, got, want)
		}
	}
}

func TestLargePoolIsSearchedWhole(t *testing.T) {
	optimizer := optimizerWith(t, plane(), lode.Options{Candidates: scattered(60_000)}, randomTrials(t, plane(), 40, bowl)...)
	batch := must(optimizer.AskBatch(t.Context(), 3))(t)
	assertWithin(t, "the first result", bowl(batch[0].Params), 0, 1e-4)
	if leastGap(batch) < 0.05 {
		t.Errorf("the batch is crowded: %v", batch)
	}
}

func TestPoolPrefersThePreciseMeasurement(t *testing.T) {
	for _, precise := range []float64{0.2, 0.8} {
		pool := []lode.Params{atX(precise), atX(1 - precise)}
		pool[0]["value_se"], pool[1]["value_se"] = lode.Number(0.01), lode.Number(5)
		options := lode.Options{Candidates: slices.Values(pool), Initial: new(0), Policy: lode.Policy{Name: "ei"}}
		trial := must(optimizerWith(t, line(), options, observed(0, 1, 0.5, 0, 1, 1)...).Ask(t.Context()))(t)
		assertWithin(t, "the point", trial.Params["x"].Float(), precise, 0)
		assertWithin(t, "its noise", trial.Predicted["value"].NoiseSD, 0.01, 0)
	}
}

func TestMatchComesCloseToItsTarget(t *testing.T) {
	acidity := func(p lode.Params) float64 { return 2 + 9*p["x"].Float()*p["x"].Float() + 3*p["y"].Float() }
	options := lode.Options{Objectives: []lode.Objective{{Name: "pH", Match: new(7.4)}}, Budget: 14}
	result := must(lode.Minimize(t.Context(), plane(), sure(acidity), options))(t)
	assertWithin(t, "the best result", result.Best.Results["pH"], 7.4, 0.01)
	assertWithin(t, "its prediction", result.Best.Predicted["pH"].Mean, 7.4, 0.02)
	batch := must(optimizerWith(t, plane(), options, result.Trials[:8]...).AskBatch(t.Context(), 4))(t)
	for _, trial := range batch {
		assertWithin(t, "a result in a batch", acidity(trial.Params), 7.4, 0.7)
	}
	if leastGap(batch) < 0.05 {
		t.Errorf("the batch is crowded: %v", batch)
	}
}

func TestSameHoldsAParameterThroughOneBatch(t *testing.T) {
	grid := lode.Space{{Name: "x", Max: 1, Step: 0.1}, {Name: "y", Max: 1, Step: 0.05}}
	mixed := append(plane(), lode.Categories("oven", "a", "b", "c"))
	for _, c := range []struct {
		space   lode.Space
		name    string
		results int
		options lode.Options
	}{
		{plane(), "x", 0, lode.Options{}}, {plane(), "x", 12, lode.Options{}}, {grid, "x", 12, lode.Options{}}, {mixed, "oven", 12, lode.Options{}},
		{plane(), "x", 0, lode.Options{Start: []lode.Params{{"x": lode.Number(1 / math.Pi), "y": lode.Number(0)}}}},
		{mixed, "oven", 12, lode.Options{Policy: lode.Policy{Name: "thompson"}}}, {mixed, "x", 12, lode.Options{Policy: lode.Policy{Name: "lipschitz"}}},
		{mixed, "oven", 0, lode.Options{Policy: lode.Policy{Name: "random"}}}, {mixed, "oven", 12, lode.Options{Policy: lode.Policy{Search: "swarm"}}},
	} {
		optimizer := optimizerWith(t, c.space, c.options, randomTrials(t, c.space, c.results, bowl)...)
		batch := must(optimizer.AskBatch(t.Context(), 5, c.name))(t)
		differs := func(trial lode.Trial) bool { return trial.Params[c.name] != batch[0].Params[c.name] }
		if slices.ContainsFunc(batch, differs) || leastGap(batch) == 0 {
			t.Errorf("holding %s gave %v", c.name, batch)
		}
		if c.name == "x" && !slices.ContainsFunc(must(optimizer.AskBatch(t.Context(), 5))(t), differs) {
			t.Errorf("%s is still held in the next batch", c.name)
		}
	}
}

func TestSameStopsWhenItsSliceRunsOut(t *testing.T) {
	space := lode.Space{lode.Real("heat", 20, 90), lode.Categories("salt", "a", "b", "c")}
	if batch, err := optimizerWith(t, space, lode.Options{}).AskBatch(t.Context(), 5, "heat"); len(batch) != 3 || !errors.Is(err, lode.ErrExhausted) {
		t.Errorf("got %v and %v", batch, err)
	}
}
