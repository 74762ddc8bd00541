package lode_test

import (
	"context"
	"math"
	"testing"

	"github.com/lode/lode"
)

func line() lode.Space { return lode.Space{lode.Real("x", 0, 1)} }

func plane() lode.Space { return lode.Space{lode.Real("x", 0, 1), lode.Real("y", 0, 1)} }

func square(x float64) float64 { return x * x }

// bowl is least at (0.3, 0.7).
func bowl(p lode.Params) float64 {
	return math.Pow(p["x"].Float()-0.3, 2) + math.Pow(p["y"].Float()-0.7, 2)
}

func atX(x float64) lode.Params { return lode.Params{"x": lode.Number(x)} }

// observed returns complete trials on the line, from pairs of x and its result.
func observed(pairs ...float64) (trials []lode.Trial) {
	for i := 0; i < len(pairs); i += 2 {
		trials = append(trials, lode.Trial{Params: atX(pairs[i]), Results: lode.Results{"value": pairs[i+1]}})
	}
	return trials
}

// must returns a function that fails the test on err, and otherwise gives the value.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func optimizerWith(t *testing.T, space lode.Space, options lode.Options, trials ...lode.Trial) *lode.Optimizer {
	t.Helper()
	optimizer := must(lode.New(space, options))(t)
	if err := optimizer.Add(trials...); err != nil {
		t.Fatal(err)
	}
	return optimizer
}

// play asks for and tells that many trials, one at a time.
func play(t *testing.T, optimizer *lode.Optimizer, count int, f func(lode.Params) float64) {
	t.Helper()
	for range count {
		trial := must(optimizer.Ask(t.Context()))(t)
		if err := optimizer.Tell(trial.Number, f(trial.Params)); err != nil {
			t.Fatal(err)
		}
	}
}

// randomTrials returns that many complete trials at random points.
func randomTrials(t *testing.T, space lode.Space, count int, f func(lode.Params) float64) []lode.Trial {
	t.Helper()
	random := optimizerWith(t, space, lode.Options{Policy: lode.Policy{Name: "random"}})
	trials := make([]lode.Trial, count)
	for i := range trials {
		params := must(random.Ask(t.Context()))(t).Params
		trials[i] = lode.Trial{Params: params, Results: lode.Results{"value": f(params)}}
	}
	return trials
}

func sure(f func(lode.Params) float64) func(context.Context, lode.Params) (float64, error) {
	return func(_ context.Context, p lode.Params) (float64, error) { return f(p), nil }
}

func assertWithin(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10g, want %.10g within %g", what, got, want, tolerance)
	}
}

// leastGap returns the distance between the two closest of the trials on the plane.
func leastGap(trials []lode.Trial) float64 {
	least := math.Inf(1)
	for i, a := range trials {
		for _, b := range trials[:i] {
			least = min(least, math.Hypot(a.Params["x"].Float()-b.Params["x"].Float(), a.Params["y"].Float()-b.Params["y"].Float()))
		}
	}
	return least
}
