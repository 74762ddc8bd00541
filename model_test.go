package lode_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestOwnFunctionsSeeTheUsersUnits(t *testing.T) {
	space := lode.Space{lode.Real("x", 100, 200)}
	trials, at := observed(110, 3, 150, 1, 190, 4), atX(133)
	predict := func(model lode.Model) lode.Prediction {
		options := lode.Options{Model: model, Policy: lode.Policy{Name: "ei"}}
		return must(optimizerWith(t, space, options, trials...).Predict(t.Context(), at))(t)[0]
	}
	want := predict(lode.Model{Kernel: "rbf", Lengthscales: map[string]float64{"x": 25}, Signal: new(2.0), Mean: new(5.0), Noise: new(0.3)})
	got := predict(lode.Model{
		KernelFunc: func(a, b []float64) float64 { return math.Exp(-square((a[0]-b[0])/25) / 2) }, Signal: new(2.0),
		MeanFunc: func([]float64) float64 { return 5 }, NoiseFunc: func([]float64) float64 { return 0.3 },
	})
	assertWithin(t, "the mean", got.Predicted["value"].Mean, want.Predicted["value"].Mean, 1e-9)
	assertWithin(t, "the uncertainty", got.Predicted["value"].SD, want.Predicted["value"].SD, 1e-9)
	assertWithin(t, "the score", *got.Score, *want.Score, 1e-9)
	assertWithin(t, "the noise", predict(lode.Model{NoiseFunc: func(x []float64) float64 { return x[0] / 1000 }}).Predicted["value"].NoiseSD, 0.133, 1e-9)
}

func TestFitReportsInTheUsersUnits(t *testing.T) {
	near := func(centre float64) func(float64) float64 {
		return func(value float64) float64 { return -1e4 * square(value/centre-1) }
	}
	model := lode.Model{
		Kernel: "matern32", Noise: new(0.25), SignalRange: &lode.Range{Min: 30, Max: 40},
		MeanRange:         &lode.Range{Min: -50, Max: 50, LogDensity: near(7)},
		LengthscaleRanges: map[string]lode.Range{"x": {Min: 1, Max: 100, LogDensity: near(20)}},
	}
	optimizer := optimizerWith(t, lode.Space{lode.Real("x", 100, 200)}, lode.Options{Model: model}, observed(110, 3, 150, 1, 190, 4)...)
	fit := must(optimizer.Fit(t.Context()))(t)
	if len(fit.Members) != 1 || fit.Members[0].Kernel != "matern32" || fit.Warp != "none" || fit.Method != "exact" {
		t.Fatalf("the fit is %+v", fit)
	}
	assertWithin(t, "the noise", fit.Members[0].Noise, 0.25, 1e-9)
	assertWithin(t, "the signal", fit.Members[0].Signal, 35, 5+1e-9)
	assertWithin(t, "the mean", fit.Members[0].Mean, 7, 0.1)
	assertWithin(t, "the length scale", fit.Members[0].Lengthscales["x"], 20, 0.5)
}

func TestBadInputNamesItsPlace(t *testing.T) {
	one := func(p lode.Parameter) lode.Space { return lode.Space{p} }
	model := func(m lode.Model) lode.Options { return lode.Options{Model: m} }
	pool := func(rows ...lode.Params) lode.Options { return lode.Options{Candidates: slices.Values(rows)} }
	match := []lode.Objective{{Name: "pH", Match: new(7.0)}}
	for _, c := range []struct {
		space   lode.Space
		options lode.Options
		want    string
	}{
		{nil, lode.Options{}, "parameters: a study needs from 1 to 1000"},
		{make(lode.Space, 1001), lode.Options{}, "parameters: a study needs from 1 to 1000"},
		{one(lode.Real("x", 2, 1)), lode.Options{}, "parameters.x.min: 2 is above max"},
		{one(lode.LogReal("x", 0, 1)), lode.Options{}, "parameters.x.min: a log range must start above 0"},
		{one(lode.Real("x", 0, math.Inf(1))), lode.Options{}, "parameters.x.max: must be a finite number"},
		{one(lode.Categories("x", "a", "a")), lode.Options{}, `parameters.x.values.1: "a" is listed twice`},
		{one(lode.Real("Trial", 0, 1)), lode.Options{}, "parameters.Trial: the name"},
		{append(line(), lode.Real("X", 0, 1)), lode.Options{}, "parameters.X: has the same name"},
		{line(), lode.Options{Objectives: []lode.Objective{{Name: "X"}}}, "minimize: the result"},
		{line(), lode.Options{Budget: -1}, "budget: must be 0 or more"},
		{line(), lode.Options{Start: []lode.Params{atX(2)}}, `start.0.x: "2" is not among`},
		{line(), model(lode.Model{Kernel: "matern"}), `model.kernel: "matern" is not a kernel`},
		{plane(), model(lode.Model{Kernel: "wiener"}), "model.kernel: wiener is a process along one parameter"},
		{line(), model(lode.Model{Kernel: "wiener", Modulated: true}), "model.modulated: needs"},
		{line(), model(lode.Model{Noise: new(-1.0)}), "model.noise: must be a standard deviation"},
		{line(), model(lode.Model{Noise: new(1.0), VaryingNoise: true}), "model.noise: cannot be both"},
		{line(), model(lode.Model{Signal: new(1.0), SignalRange: &lode.Range{Min: 1, Max: 2}}), "model.signal: cannot have both"},
		{line(), model(lode.Model{SignalRange: &lode.Range{Min: 3, Max: 2}}), "model.signal.min: 3 is above max"},
		{line(), model(lode.Model{Lengthscales: map[string]float64{"z": 1}}), "model.lengthscales.z: no such parameter"},
		{line(), model(lode.Model{Hyperparameters: "mcmc"}), "model.hyperparameters: must be fit or sample"},
		{line(), lode.Options{Objectives: match, Policy: lode.Policy{Name: "ucb"}}, "policy.name: ucb seeks"},
		{line(), pool(atX(0.5), lode.Params{}), `candidates.1: has no value for the parameter "x"`},
		{line(), pool(atX(7)), "candidates: none of the 1 lies within"},
	} {
		if _, err := lode.New(c.space, c.options); !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("the error is %v, want %s", err, c.want)
		}
	}
}

func TestRefusedCallsChangeNothing(t *testing.T) {
	optimizer := optimizerWith(t, line(), lode.Options{})
	_, tooMany := optimizer.AskBatch(t.Context(), 1001)
	_, unknown := optimizer.AskBatch(t.Context(), 2, "z")
	for _, err := range []error{tooMany, unknown, optimizer.Add(append(observed(0.5, 1), lode.Trial{})...)} {
		if !errors.Is(err, lode.ErrInvalid) || len(optimizer.Trials()) > 0 {
			t.Errorf("the error is %v, with trials %v", err, optimizer.Trials())
		}
	}
	if _, err := optimizer.Best(t.Context()); !errors.Is(err, lode.ErrNoResults) {
		t.Errorf("the error is %v", err)
	}
}
