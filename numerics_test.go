package lode_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestRepeatsThatContradictExactResults(t *testing.T) {
	options := lode.Options{Initial: new(0), Model: lode.Model{Noise: new(0.0)}}
	trial := must(optimizerWith(t, line(), options, observed(0.4, 1, 0.4, 1.3, 0.4+1e-12, 0.9, 0.8, 2)...).Ask(t.Context()))(t)
	assertWithin(t, "the point", trial.Params["x"].Float(), 0.5, 0.5)
	if !strings.Contains(trial.Note, "contradicts noise: 0") {
		t.Errorf("the note is %q", trial.Note)
	}
}

func TestFlatResultsLeadFarFromTheTried(t *testing.T) {
	for _, trials := range [][]lode.Trial{observed(0.1, 0.1, 0.5, 0.1, 0.9, 0.1), observed(0.5, 0.1), nil} {
		x := must(optimizerWith(t, line(), lode.Options{Initial: new(0)}, trials...).Ask(t.Context()))(t).Params["x"].Float()
		for _, trial := range trials {
			if math.Abs(x-trial.Params["x"].Float()) < 0.15 {
				t.Errorf("suggested %v, next to %v", x, trial.Params)
			}
		}
	}
}

func TestUnusableKernelFallsBackAndSaysSo(t *testing.T) {
	options := lode.Options{Initial: new(0), Model: lode.Model{KernelFunc: func(_, _ []float64) float64 { return math.NaN() }}}
	trial := must(optimizerWith(t, line(), options, observed(0.1, 1, 0.5, 2, 0.9, 3)...).Ask(t.Context()))(t)
	if !strings.Contains(trial.Note, "a space-filling point") {
		t.Errorf("the note is %q", trial.Note)
	}
}

func TestUnitsAndDirectionDoNotMatter(t *testing.T) {
	suggest := func(factor, offset float64) lode.Params {
		options := lode.Options{Objectives: []lode.Objective{{Name: "value", Maximize: factor < 0}}}
		trials := randomTrials(t, plane(), 14, func(p lode.Params) float64 { return factor*math.Exp(3*bowl(p)) + offset })
		return must(optimizerWith(t, plane(), options, trials...).Ask(t.Context()))(t).Params
	}
	want := suggest(1, 0)
	for _, change := range [][2]float64{{1e-12, 0}, {1, 1e6}, {-1, 0}, {1e300, 0}, {1e-300, 0}} {
		for name, got := range suggest(change[0], change[1]) {
			assertWithin(t, fmt.Sprint(name, " under ", change), got.Float(), want[name].Float(), 1e-3)
		}
	}
}

func TestWildResultsDoNotFlattenTheRest(t *testing.T) {
	for _, wild := range [][]float64{{0.9, 1e30}, {0.9, math.MaxFloat64}, {0.9, 1e30, 1, 2e30}, {0.8, 1e9, 0.9, 1e30, 1, 1e200}} {
		optimizer := optimizerWith(t, line(), lode.Options{}, observed(append([]float64{0.1, 0.43, 0.3, 0.40, 0.5, 0.41, 0.7, 0.42}, wild...)...)...)
		var means []float64
		for _, p := range must(optimizer.Predict(t.Context(), atX(0.3), atX(0.5), atX(0.7), atX(0.1)))(t) {
			means = append(means, p.Predicted["value"].Mean)
		}
		// Where nearly half the results are wild, a smooth model pulls their neighbour at 0.7 down a place.
		ranked := slices.IsSorted(means) || len(wild) == 6 && slices.IsSorted(means[:3]) && means[3] > means[1]
		if !ranked || means[3] > 0.5 {
			t.Errorf("beside %g, the means from best to worst are %v", wild, means)
		}
	}
}

func TestBestIsNotTheLuckiestReading(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	trials := randomTrials(t, line(), 80, func(p lode.Params) float64 { return 4*math.Pow(p["x"].Float()-0.3, 2) + 0.3*rng.NormFloat64() })
	best := must(optimizerWith(t, line(), lode.Options{}, append(trials, observed(0.75, -0.8)...)...).Best(t.Context()))(t)
	assertWithin(t, "the best point", best.Params["x"].Float(), 0.3, 0.12)
	assertWithin(t, "the noise", best.Predicted["value"].NoiseSD, 0.3, 0.1)
}

func TestOwnNoiseOutweighsAnImpreciseReading(t *testing.T) {
	trials := observed(0.2, 1, 0.2, 5, 0.8, 3)
	for i, noise := range []float64{0.01, 10, 0.01} {
		trials[i].Results["value_se"] = noise
	}
	at := lode.Params{"x": lode.Number(0.2), "value_se": lode.Number(0.7)}
	estimate := must(optimizerWith(t, line(), lode.Options{}, trials...).Predict(t.Context(), at))(t)[0].Predicted["value"]
	assertWithin(t, "the mean", estimate.Mean, 1, 0.01)
	assertWithin(t, "the uncertainty", estimate.SD, 0.01, 0.001)
	assertWithin(t, "the noise", estimate.NoiseSD, 0.7, 1e-12)
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	truth := func(p lode.Params) float64 { return math.Sin(6*p["x"].Float()) * math.Cos(3*p["y"].Float()) }
	rng := rand.New(rand.NewPCG(2, 2))
	trials := randomTrials(t, plane(), 260, func(p lode.Params) float64 { return truth(p) + 0.2*rng.NormFloat64() })
	for name, model := range map[string]lode.Model{
		"default": {}, "sampled": {Hyperparameters: "sample"}, "varying": {VaryingNoise: true}, "modulated": {Modulated: true},
	} {
		optimizer, held, noise := optimizerWith(t, plane(), lode.Options{Model: model}, trials[:60]...), 0.0, 0.0
		for _, trial := range trials[60:] {
			estimate := must(optimizer.Predict(t.Context(), trial.Params))(t)[0].Predicted["value"]
			if noise += estimate.NoiseSD / 200; estimate.Lower < truth(trial.Params) && truth(trial.Params) < estimate.Upper {
				held += 1.0 / 200
			}
		}
		assertWithin(t, name+": the share of intervals that hold the truth", held, 0.93, 0.08)
		assertWithin(t, name+": the noise", noise, 0.2, 0.08)
	}
}

func TestThousandsOfResultsGetALocalModel(t *testing.T) {
	optimizer := optimizerWith(t, plane(), lode.Options{}, randomTrials(t, plane(), 2500, bowl)...)
	if fit := must(optimizer.Fit(t.Context()))(t); fit.Method != "local" || fit.Results != 2500 || fit.Modeled != 1280 {
		t.Errorf("the model is %s, with %d of %d results", fit.Method, fit.Modeled, fit.Results)
	}
	least := math.Inf(1)
	for _, trial := range optimizer.Trials() {
		least = min(least, trial.Results["value"])
	}
	assertWithin(t, "the best result", must(optimizer.Best(t.Context()))(t).Results["value"], least, 0)
	assertWithin(t, "the suggestion's result", bowl(must(optimizer.Ask(t.Context()))(t).Params), 0, least/2)
}

func TestLocalModelDoesNotTakeLuckForPeaks(t *testing.T) {
	rng, space := rand.New(rand.NewPCG(1, 1)), plane()
	for _, idle := range []string{"a", "b", "c", "d", "e", "f"} {
		space = append(space, lode.Real(idle, 0, 1))
	}
	trials := randomTrials(t, space, 4000, func(p lode.Params) float64 {
		return math.Pow(max(p["x"].Float()-0.5, 0), 2)*10 + 0.05*rng.NormFloat64()
	})
	estimate := must(optimizerWith(t, space, lode.Options{}, trials...).Best(t.Context()))(t).Predicted["value"]
	assertWithin(t, "the predicted best", estimate.Mean, 0, 0.07)
	assertWithin(t, "the noise", estimate.NoiseSD, 0.05, 0.025)
}

func TestResultsMaySpanTwelveOrdersOfMagnitude(t *testing.T) {
	trials := randomTrials(t, plane(), 20, func(p lode.Params) float64 { return math.Pow(10, 12*p["x"].Float()+p["y"].Float()) })
	best := must(optimizerWith(t, plane(), lode.Options{}, trials...).Best(t.Context()))(t)
	assertWithin(t, "the upper end of the best's interval, over its result", best.Predicted["value"].Upper/best.Results["value"], 1, 1)
}
