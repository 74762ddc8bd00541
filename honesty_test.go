package lode_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lode/lode"
)

// noise returns that many trials at random points, whose results have nothing to do with them.
func noise(seed uint64, count int) (trials []lode.Trial) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range count {
		params := lode.Params{"x": lode.Number(rng.Float64()), "y": lode.Number(rng.Float64())}
		trials = append(trials, lode.Trial{Params: params, Results: lode.Results{"value": 50 + 5*rng.NormFloat64()}})
	}
	return trials
}

func TestPureNoiseFoolsNeitherTheVerdictNorTheBest(t *testing.T) {
	const tables = 40
	var trends, misses int
	for seed := range uint64(tables) {
		optimizer := optimizerWith(t, plane(), lode.Options{}, noise(seed, 16)...)
		if must(optimizer.Fit(t.Context()))(t).Checks[0].Verdict == lode.Trend {
			trends++
		}
		if e := must(optimizer.Best(t.Context()))(t).Predicted["value"]; e.Lower > 50 || e.Upper < 50 {
			misses++
		}
	}
	if trends > tables/20 || misses > tables/5 {
		t.Errorf("of %d tables, %d show a trend, and in %d the best's interval misses the truth", tables, trends, misses)
	}
}

func TestEachResultHasItsOwnVerdict(t *testing.T) {
	trials := noise(1, 24)
	for _, trial := range trials {
		trial.Results["time"] = timing(trial.Params)
	}
	options := lode.Options{Objectives: []lode.Objective{{Name: "time"}, {Name: "value"}}}
	for count, want := range map[int][2]lode.Verdict{24: {lode.Trend, lode.Luck}, 5: {lode.Early, lode.Early}} {
		checks := must(optimizerWith(t, plane(), options, trials[:count]...).Fit(t.Context()))(t).Checks
		if len(checks) != 2 || checks[0].Verdict != want[0] || checks[1].Verdict != want[1] {
			t.Errorf("from %d results: got %+v, want %v", count, checks, want)
		}
	}
}

func TestMeasurementsFallInsideTheirIntervals(t *testing.T) {
	const tables, known, fresh = 20, 12, 30
	inside := 0.0
	for seed := range uint64(tables) {
		trials := noise(seed, known+fresh)
		for _, trial := range trials {
			trial.Results["value"] += 40 * bowl(trial.Params)
		}
		optimizer := optimizerWith(t, plane(), lode.Options{}, trials[:known]...)
		for _, trial := range trials[known:] {
			e, y := must(optimizer.Predict(t.Context(), trial.Params))(t)[0].Predicted["value"], trial.Results["value"]
			if e.MeasurementLower > e.Lower || e.MeasurementUpper < e.Upper {
				t.Fatalf("a measurement's interval is inside the true value's: %+v", e)
			} else if e.MeasurementLower <= y && y <= e.MeasurementUpper {
				inside += 1.0 / tables / fresh
			}
		}
	}
	assertWithin(t, "the share inside", inside, 0.95, 0.04)
}

func TestFewUnrepeatedResultsLeaveDoubt(t *testing.T) {
	best := must(optimizerWith(t, line(), lode.Options{}, observed(0.1, 40, 0.3, 33, 0.5, 26, 0.7, 35, 0.9, 31)...).Best(t.Context()))(t)
	if e := best.Predicted["value"]; e.Upper-e.Lower < 5 {
		t.Errorf("five results from 26 to 40 give %.2f to %.2f", e.Lower, e.Upper)
	}
}

func TestNoPredictionLeavesTheBounds(t *testing.T) {
	trials := observed(0, 2, 0.1, 30, 0.2, 62, 0.3, 90, 0.35, 99)
	for _, bounds := range []map[string]lode.Bounds{nil, {"value": {Min: new(0.0), Max: new(100.0)}}} {
		optimizer := optimizerWith(t, line(), lode.Options{Bounds: bounds}, trials...)
		lowest, highest := math.Inf(1), math.Inf(-1)
		for _, trial := range must(optimizer.Predict(t.Context(), atX(0), atX(0.5), atX(1)))(t) {
			e := trial.Predicted["value"]
			lowest, highest = min(lowest, e.MeasurementLower, e.Lower, e.Mean), max(highest, e.MeasurementUpper, e.Upper, e.Mean)
		}
		for _, draw := range must(optimizer.SampleAt(t.Context(), 50, atX(0), atX(0.5)))(t) {
			lowest, highest = min(lowest, draw.Drawn["value"]), max(highest, draw.Drawn["value"])
		}
		if within := lowest >= 0 && highest <= 100; within != (bounds != nil) {
			t.Errorf("with bounds %v, predictions go from %v to %v", bounds, lowest, highest)
		}
	}
}

func TestDrawnOptimaKeepOutOfFailingRegions(t *testing.T) {
	trials := observed(0.5, 5, 0.6, 6, 0.7, 7, 0.8, 8, 0.9, 9, 1, 10, 0.55, 5.5, 0.45, 4.5)
	for _, x := range []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35} {
		trials = append(trials, lode.Trial{Params: atX(x), State: lode.Failed})
	}
	for _, draw := range must(optimizerWith(t, line(), lode.Options{}, trials...).SampleOptimum(t.Context(), 30))(t) {
		if x := draw.Params["x"].Float(); x < 0.33 {
			t.Fatalf("an optimum is drawn at %v, where every trial failed", x)
		}
	}
}
