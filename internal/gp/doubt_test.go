package gp

import (
	"math"
	"testing"
)

func TestADoubtedObservationCountsForLessAndLeavesTheWarpOn(t *testing.T) {
	const n, wrong = 20, 10
	data := Data{Doubt: make([]float64, n), Categorical: []bool{false}}
	truth := func(x float64) float64 { return -math.Exp(8 * x) }
	for i := range n {
		x := float64(i) / n
		data.X, data.Y = append(data.X, []float64{x}), append(data.Y, truth(x))
	}
	data.Y[wrong], data.Doubt[wrong] = 5*data.Y[wrong], 1
	model, err := Fit(t.Context(), data, Config{Families: DefaultFamilies(), Warp: true}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := model.Estimate(data.X[wrong], math.NaN()).Mean, truth(0.5); model.Warp.Linear() || math.Abs(got/want-1) > 0.2 {
		t.Errorf("under the warp %s it believes %v, and the neighbours say %v", model.Warp.Name(), got, want)
	}
}
