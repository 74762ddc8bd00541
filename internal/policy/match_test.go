package policy

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
)

func TestTentAgreesWithQuadrature(t *testing.T) {
	for _, z := range []float64{0, -0.4, -3, -25} {
		for _, w := range []float64{1e-7, 1e-3, 0.2, 4} {
			gain := func(u float64) float64 { return (w - u) * (normal.PDF(u-z) + normal.PDF(u+z)) }
			if got, _, _ := logTent(z, w); math.Abs(got-math.Log(quad.Fixed(gain, 0, w, 200, nil, 0))) > 1e-6 {
				t.Errorf("logTent(%g, %g) is %g, want %g", z, w, got, math.Log(quad.Fixed(gain, 0, w, 200, nil, 0)))
			}
		}
	}
}

func TestMatchGradient(t *testing.T) {
	for _, least := range []float64{1e-6, 0.05, 3} {
		for _, point := range [][]float64{{0.2, 0.3}, {1.4, 0.01}, {-9, 0.2}} {
			score, by := closerThan(least, 1), new(gp.Marginal)
			score(&gp.Marginal{Mean: point[0], Variance: point[1]}, by)
			want := fd.Gradient(nil, func(v []float64) float64 { return score(&gp.Marginal{Mean: v[0], Variance: v[1]}, nil) },
				point, &fd.Settings{Formula: fd.Central, Step: 1e-6})
			if math.Abs(by.Mean/want[0]-1) > 1e-4 || math.Abs(by.Variance/want[1]-1) > 1e-4 {
				t.Errorf("at %v the gradient is %v, want %v", point, by, want)
			}
		}
	}
}

func TestExpectedMissAgreesWithQuadrature(t *testing.T) {
	miss := func(u float64) float64 { return u * (normal.PDF((u-0.3)/0.5) + normal.PDF((u+0.3)/0.5)) / 0.5 }
	if got, want := ExpectedMiss(&gp.Marginal{Mean: 0.7, Variance: 0.25}, 1), quad.Fixed(miss, 0, 6, 200, nil, 0); math.Abs(got-want) > 1e-10 {
		t.Errorf("the expected miss is %g, want %g", got, want)
	}
}
