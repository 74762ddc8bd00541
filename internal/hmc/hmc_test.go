package hmc

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestSamplesHaveTheDensitysMoments(t *testing.T) {
	// A normal of deviation 3, a standard one cut off below 0, and a coordinate that is held.
	f := func(x, gradient []float64) float64 {
		gradient[0], gradient[1], gradient[2] = -(x[0]-1)/9, -x[1], 1
		return -(x[0]-1)*(x[0]-1)/18 - x[1]*x[1]/2 + x[2]
	}
	settings := Settings{Low: []float64{-50, 0, 7}, High: []float64{50, 9, 7}, Scales: []float64{1, 1, 0}, Samples: 4000, WarmUp: 25, Thinning: 4, Leaps: 8}
	samples := Sample(t.Context(), f, []float64{20, 5, 7}, settings, rand.New(rand.NewPCG(1, 2)))
	for k, want := range [][2]float64{{1, 3}, {math.Sqrt(2 / math.Pi), math.Sqrt(1 - 2/math.Pi)}, {7, 0}} {
		var values []float64
		for _, x := range samples {
			values = append(values, x[k])
		}
		if mean, deviation := stat.MeanStdDev(values, nil); math.Abs(mean-want[0]) > 0.08*want[1] || math.Abs(deviation-want[1]) > 0.06*want[1] {
			t.Errorf("coordinate %d has mean %g and deviation %g, want %v", k, mean, deviation, want)
		}
	}
}

func TestChainKeepsOutOfWhereThereIsNoDensity(t *testing.T) {
	f := func(x, gradient []float64) float64 {
		if gradient[0] = 0; x[0] > 0.5 {
			return math.NaN()
		}
		return 0
	}
	settings := Settings{Low: []float64{0}, High: []float64{1}, Scales: []float64{0.3}, Samples: 200, WarmUp: 25, Thinning: 4, Leaps: 8}
	for _, x := range Sample(t.Context(), f, []float64{0.2}, settings, rand.New(rand.NewPCG(1, 2))) {
		if !(x[0] >= 0 && x[0] <= 0.5) {
			t.Fatalf("sampled %v", x)
		}
	}
}
