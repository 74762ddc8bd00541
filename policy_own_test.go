package lode

import (
	"math"
	"strings"
	"testing"
)

// scoresOnLogLine returns a policy's scores at three rates, under a pinned model of a minimised result.
func scoresOnLogLine(t *testing.T, p Policy) (scores []float64) {
	t.Helper()
	model := Model{Noise: new(3.0), Signal: new(10.0), Mean: new(100.0), Lengthscales: map[string]float64{"rate": 1}}
	o, err := New(Space{LogReal("rate", 0.01, 10)}, Options{Policy: p, Model: model})
	for i, rate := range []float64{0.02, 0.2, 1, 7} {
		if err == nil {
			err = o.Add(Trial{Params: Params{"rate": Number(rate)}, Results: Results{"value": []float64{104, 93, 96, 110}[i]}})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	predictions, err := o.Predict(t.Context(), Params{"rate": Number(0.07)}, Params{"rate": Number(0.4)}, Params{"rate": Number(2)})
	if err != nil {
		t.Fatal(err)
	}
	for _, prediction := range predictions {
		scores = append(scores, *prediction.Score)
	}
	return scores
}

func TestOwnPoliciesWorkInTheObjectivesUnits(t *testing.T) {
	lowest := func(b Belief) float64 {
		best := math.Inf(1)
		for _, e := range b.Visited() {
			best = min(best, e.Mean)
		}
		return -best
	}
	for _, c := range []struct {
		own, named Policy
		tolerance  float64
	}{
		{Policy{ScoreFunc: func(b Belief, x []float64) float64 { return -b.At(x).Lower }}, Policy{Name: "ucb", Kappa: new(1.959964)}, 1e-5},
		{Policy{UtilityFunc: func(b Belief) float64 { return -b.Best().Mean }}, Policy{Name: "ei"}, 0.05},
		{Policy{UtilityFunc: lowest}, Policy{Name: "ei"}, 0.05},
	} {
		got, want := scoresOnLogLine(t, c.own), scoresOnLogLine(t, c.named)
		for i := range got {
			if !(math.Abs(got[i]-want[i]) < c.tolerance) {
				t.Errorf("the own scores are %v, and those of %s %v", got, c.named.Name, want)
			}
		}
	}
}

func TestOwnScoreOfNoPlaceFallsBackWithANote(t *testing.T) {
	for _, x := range [][]float64{{}, {1, 2}, {math.Inf(1)}} {
		p := Policy{ScoreFunc: func(b Belief, _ []float64) float64 { return b.At(x).Mean }}
		trial, err := policyCases()["exact"].optimizer(t, p, 1).Ask(t.Context())
		if err != nil || !strings.Contains(trial.Note, "no finite score") {
			t.Errorf("a belief at %v gives %v, %v", x, trial, err)
		}
	}
}
