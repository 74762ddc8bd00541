package lode_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/lode/lode"
)

func TestOutcomesThatAreNotFiniteFail(t *testing.T) {
	optimizer := optimizerWith(t, line(), lode.Options{}, observed(0.1, 3, 0.3, math.NaN(), 0.5, 5, 0.7, math.Inf(1), 0.9, math.Inf(-1))...)
	assertWithin(t, "the best result", must(optimizer.Best(t.Context()))(t).Results["value"], 3, 0)
	var reasons []string
	for _, trial := range optimizer.Trials() {
		if trial.State == lode.Failed {
			reasons = append(reasons, trial.Reason)
		}
	}
	if want := []string{"value is NaN", "value is +Inf", "value is -Inf"}; !slices.Equal(reasons, want) {
		t.Errorf("the reasons are %q, want %q", reasons, want)
	}
}

func TestSearchWorksUpToACliff(t *testing.T) {
	for seed := range int64(10) {
		tried := map[int]bool{}
		result := must(lode.Minimize(t.Context(), lode.Space{lode.Int("n", 1, 20)}, func(_ context.Context, p lode.Params) (float64, error) {
			n := p["n"].Int()
			if tried[n] {
				t.Errorf("%d was tried twice", n)
			}
			if tried[n] = true; n > 12 {
				return 0, errors.New("too large")
			}
			return float64(20 - n), nil
		}, lode.Options{Budget: 15, Seed: seed}))(t)
		assertWithin(t, "the best n", result.Best.Params["n"].Float(), 12, 0)
	}
}

func TestMinimizeGivesUpOnABrokenFunction(t *testing.T) {
	broken := errors.New("broken")
	result, err := lode.Minimize(t.Context(), plane(), func(context.Context, lode.Params) (float64, error) { return 0, broken }, lode.Options{})
	if !errors.Is(err, broken) || !errors.Is(err, lode.ErrNoResults) || len(result.Trials) != 10 {
		t.Errorf("ended after %d trials with %v", len(result.Trials), err)
	}
}

func TestMinimizeKeepsItsResultsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	result, err := lode.Minimize(ctx, plane(), func(ctx context.Context, p lode.Params) (float64, error) {
		if calls++; calls == 8 {
			cancel()
		}
		return bowl(p), ctx.Err()
	}, lode.Options{})
	if !errors.Is(err, context.Canceled) || len(result.Trials) != 8 || result.Trials[7].State != lode.Canceled || result.Best.State != lode.Complete {
		t.Errorf("ended with %v and %+v", err, result)
	}
}

func TestFiniteSpaceRunsOut(t *testing.T) {
	space := lode.Space{lode.Categories("a", "p", "q"), lode.Levels("b", 1, 2, 3)}
	result := must(lode.Minimize(t.Context(), space, sure(func(p lode.Params) float64 {
		return p["b"].Float() + float64(p["a"].String()[0])/1000
	}), lode.Options{Budget: 10}))(t)
	if got := fmt.Sprint(len(result.Trials), result.Best.Params); got != "6 map[a:p b:1]" {
		t.Errorf("the count and the best are %s", got)
	}
	if trials, err := optimizerWith(t, space, lode.Options{}).AskBatch(t.Context(), 8); len(trials) != 6 || !errors.Is(err, lode.ErrExhausted) {
		t.Errorf("a batch of 8 gave %d and %v", len(trials), err)
	}
}

func TestPendingPointsKeepApart(t *testing.T) {
	optimizer := optimizerWith(t, plane(), lode.Options{}, randomTrials(t, plane(), 12, bowl)...)
	var asks sync.WaitGroup
	for range 4 {
		asks.Go(func() {
			if _, err := optimizer.Ask(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	asks.Wait()
	if pending := optimizer.Trials()[12:]; len(pending) != 4 || leastGap(pending) < 0.05 {
		t.Errorf("the pending trials are %v", pending)
	}
}

func TestNoHiddenState(t *testing.T) {
	space := append(plane(), lode.LogReal("rate", 1e-4, 1), lode.Int("depth", 1, 9), lode.Categories("mode", "a", "b", "c"))
	f := func(p lode.Params) float64 {
		if p["depth"].Int() > 7 {
			return math.NaN()
		}
		return bowl(p) + p["rate"].Float()
	}
	options := lode.Options{Budget: 20, Initial: new(4), Seed: 7, Cores: 2}
	unbroken := optimizerWith(t, space, options)
	play(t, unbroken, 20, f)
	var saved []lode.Trial
	if err := json.Unmarshal(must(json.Marshal(unbroken.Trials()[:10]))(t), &saved); err != nil {
		t.Fatal(err)
	}
	options.Cores = 1
	resumed := optimizerWith(t, space, options, saved...)
	play(t, resumed, 10, f)
	if got, want := must(json.Marshal(resumed.Trials()))(t), must(json.Marshal(unbroken.Trials()))(t); !slices.Equal(got, want) {
		t.Errorf("resumed:\n%s\nunbroken:\n%s", got, want)
	}
	for _, got := range must(unbroken.AskBatch(t.Context(), 4))(t) {
		if want := must(optimizerWith(t, space, options, unbroken.Trials()[:got.Number]...).Ask(t.Context()))(t); !reflect.DeepEqual(got, want) {
			t.Errorf("a batch gives %+v, and a single call %+v", got, want)
		}
	}
}

func TestBestAtTheEndOfALogRangeIsExactlyThatEnd(t *testing.T) {
	for sign, want := range map[float64]float64{1: 1e-4, -1: 0.1} {
		f := func(p lode.Params) float64 { return sign * math.Log(p["rate"].Float()) }
		result := must(lode.Minimize(t.Context(), lode.Space{lode.LogReal("rate", 1e-4, 0.1)}, sure(f), lode.Options{Budget: 10}))(t)
		assertWithin(t, "the best rate", result.Best.Params["rate"].Float(), want, 0)
	}
}

func TestStepsArePrintedPlainly(t *testing.T) {
	space := lode.Space{{Name: "x", Min: 0.1, Max: 0.7, Step: 0.2}, lode.Real("constant", 2e6, 2e6)}
	var got []string
	for _, trial := range must(optimizerWith(t, space, lode.Options{}).AskBatch(t.Context(), 4))(t) {
		got = append(got, trial.Params["x"].String()+" "+trial.Params["constant"].String())
	}
	if slices.Sort(got); !slices.Equal(got, []string{"0.1 2000000", "0.3 2000000", "0.5 2000000", "0.7 2000000"}) {
		t.Errorf("the points are %q", got)
	}
}

func randomParameter(name string, rng *rand.Rand) lode.Parameter {
	size := math.Pow(10, float64(rng.IntN(13)-6))
	return []lode.Parameter{
		lode.Real(name, -size*rng.Float64(), size), lode.LogReal(name, size*rng.Float64(), size), lode.Int(name, -3, rng.IntN(40)),
		{Name: name, Min: 1, Max: float64(2 + rng.IntN(900)), Integer: true, Log: true}, {Name: name, Min: 0.25, Max: 9, Step: 0.35},
		lode.Levels(name, size, 3*size, 4*size, 90*size), lode.Categories(name, "a", "b", "c"), lode.Real(name, size, size),
	}[rng.IntN(8)]
}

// New refuses a start point that is not in the space, so it serves as the judge.
func TestSuggestionsAreNewAndInTheSpace(t *testing.T) {
	for seed := range uint64(40) {
		rng, space := rand.New(rand.NewPCG(seed, 0)), line()
		for k := range rng.IntN(5) {
			space = append(space, randomParameter("p"+strconv.Itoa(k), rng))
		}
		optimizer, seen := optimizerWith(t, space, lode.Options{Seed: int64(seed), Budget: 14}), map[string]bool{}
		play(t, optimizer, 10, func(p lode.Params) float64 { return []float64{math.NaN(), rng.Float64(), p["p0"].Float()}[rng.IntN(3)] })
		must(optimizer.AskBatch(t.Context(), 4))(t)
		for _, trial := range optimizer.Trials() {
			if _, err := lode.New(space, lode.Options{Start: []lode.Params{trial.Params}}); err != nil || seen[fmt.Sprint(trial.Params)] {
				t.Fatalf("seed %d: %v is a repeat, or %v", seed, trial.Params, err)
			}
			seen[fmt.Sprint(trial.Params)] = true
		}
	}
}

func TestHugeFiniteSpaceIsNeverListed(t *testing.T) {
	var space lode.Space
	for k := range 25 {
		space = append(space, lode.Int("p"+strconv.Itoa(k), 0, 9))
	}
	f := func(p lode.Params) float64 { return math.Abs(p["p3"].Float()-7) + math.Abs(p["p9"].Float()-2) }
	assertWithin(t, "the best result", must(lode.Minimize(t.Context(), space, sure(f), lode.Options{Budget: 40}))(t).Best.Results["value"], 0, 1)
}

func TestResultsOutsideTheBoundsInformButAreNotBest(t *testing.T) {
	optimizer := optimizerWith(t, line(), lode.Options{Initial: new(0)}, observed(0.1, 5, 0.5, 4, 1.2, 2, 1.5, 1, 2, 0)...)
	assertWithin(t, "the best point", must(optimizer.Best(t.Context()))(t).Params["x"].Float(), 0.5, 0)
	assertWithin(t, "the next point", must(optimizer.Ask(t.Context()))(t).Params["x"].Float(), 0.95, 0.05+1e-9)
}

func TestTellIsSafeToRepeat(t *testing.T) {
	optimizer := optimizerWith(t, line(), lode.Options{Start: []lode.Params{atX(0.123456789)}})
	trial := must(optimizer.Ask(t.Context()))(t)
	assertWithin(t, "the start point", trial.Params["x"].Float(), 0.123456789, 0)
	if err := errors.Join(optimizer.Tell(trial.Number, 1), optimizer.Tell(trial.Number, 1)); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{optimizer.Tell(trial.Number, 2), optimizer.Fail(trial.Number, "late"), optimizer.Tell(5, 1)} {
		if !errors.Is(err, lode.ErrInvalid) {
			t.Errorf("the error is %v", err)
		}
	}
	assertWithin(t, "the result", optimizer.Trials()[0].Results["value"], 1, 0)
}
