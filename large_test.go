package lode_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lode/lode"
)

func TestFrontKeepsEveryMemberUnderALocalModel(t *testing.T) {
	const members, others = 1000, 2300
	rng, trials := rand.New(rand.NewPCG(1, 1)), []lode.Trial{}
	for i := range members + others {
		x, y := float64(i)/(members-1), 0.0
		if i >= members {
			x, y = rng.Float64(), 0.1+0.9*rng.Float64()
		}
		trials = append(trials, lode.Trial{Params: lode.Params{"x": lode.Number(x), "y": lode.Number(y)}, Results: lode.Results{"a": x + y, "b": 1 - x + y}})
	}
	optimizer := optimizerWith(t, plane(), lode.Options{Objectives: []lode.Objective{{Name: "a"}, {Name: "b"}}}, trials...)
	front := must(optimizer.Front(t.Context()))(t)
	for i, trial := range front {
		if trial.Number != i {
			t.Fatalf("member %d is trial %d", i, trial.Number)
		}
	}
	if best := must(optimizer.Best(t.Context()))(t); len(front) != members || best.Number >= members {
		t.Errorf("the front has %d members of %d, and the best is trial %d", len(front), members, best.Number)
	}
}

func TestBatchIsWhatSingleAsksGiveAmongManyPending(t *testing.T) {
	trials := randomTrials(t, plane(), 20+1023, bowl)
	for i := 20; i < len(trials); i++ {
		trials[i] = lode.Trial{Params: trials[i].Params, State: lode.Pending}
	}
	for _, trial := range must(optimizerWith(t, plane(), lode.Options{}, trials...).AskBatch(t.Context(), 4))(t) {
		single := must(optimizerWith(t, plane(), lode.Options{}, trials...).Ask(t.Context()))(t)
		if trials = append(trials, single); !reflect.DeepEqual(single.Params, trial.Params) || trial.Policy != "ei" {
			t.Errorf("trial %d is %v by %s in the batch, and %v alone", trial.Number, trial.Params, trial.Policy, single.Params)
		}
	}
}

func TestManyPredictionsAreWhatSingleOnesGive(t *testing.T) {
	trials := randomTrials(t, plane(), 120, bowl)
	var points []lode.Params
	for i, trial := range trials {
		if trial.Results["c"] = trial.Params["x"].Float() + 0.1*float64(i%3); i%7 == 0 {
			trial.Results["value"] += 0.03
		}
		if i >= 15 {
			points = append(points, trial.Params)
		}
	}
	points[100]["value_se"] = lode.Number(0.2)
	optimizer := optimizerWith(t, plane(), lode.Options{Constraints: []string{"c < 0.5"}}, trials[:15]...)
	for i, got := range must(optimizer.Predict(t.Context(), points...))(t) {
		want := must(optimizer.Predict(t.Context(), points[i]))(t)[0]
		assertWithin(t, "mean", got.Predicted["value"].Mean, want.Predicted["value"].Mean, 1e-8)
		assertWithin(t, "upper end", got.Predicted["value"].MeasurementUpper, want.Predicted["value"].MeasurementUpper, 1e-8)
		assertWithin(t, "chance", *got.Feasible, *want.Feasible, 1e-8)
		assertWithin(t, "score", *got.Score, *want.Score, 1e-6**want.Score)
	}
}
