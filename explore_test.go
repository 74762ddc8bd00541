package lode_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestExploreLearnsAnUnevenSurfaceBetterThanSobol(t *testing.T) {
	f := func(p lode.Params) float64 { // calm, but for a ripple in one corner
		x, y := p["x"].Float(), p["y"].Float()
		return x + 2*math.Sin(14*x)*math.Exp(-6*(x*x+y*y))
	}
	var points []lode.Params
	for _, trial := range randomTrials(t, plane(), 300, f) {
		points = append(points, trial.Params)
	}
	squares := map[string]float64{}
	for _, policy := range []string{"auto", "sobol"} {
		optimizer := optimizerWith(t, plane(), lode.Options{Seed: 1, Objectives: []lode.Objective{{Name: "value", Explore: true}}, Policy: lode.Policy{Name: policy}})
		for range 5 {
			for _, trial := range must(optimizer.AskBatch(t.Context(), 8))(t) {
				if err := optimizer.Tell(trial.Number, f(trial.Params)); err != nil {
					t.Fatal(err)
				}
			}
		}
		for _, p := range must(optimizer.Predict(t.Context(), points...))(t) {
			squares[policy] += square(p.Predicted["value"].Mean - f(p.Params))
		}
	}
	if ratio := math.Sqrt(squares["auto"] / squares["sobol"]); !(ratio < 0.8) {
		t.Errorf("the error is %.2f of that after a Sobol design", ratio)
	}
}

func TestWhatExploreRefuses(t *testing.T) {
	explored := lode.Objective{Name: "y", Explore: true}
	for want, options := range map[string]lode.Options{
		"the only objective": {Objectives: []lode.Objective{explored, {Name: "z"}}},
		"cannot explore":     {Objectives: []lode.Objective{explored}, Policy: lode.Policy{Name: "ucb"}},
		"pruning":            {Objectives: []lode.Objective{explored}, Prune: "epoch"},
	} {
		if _, err := lode.New(line(), options); !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
