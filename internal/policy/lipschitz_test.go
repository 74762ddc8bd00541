package policy

import (
	"math"
	"testing"

	"github.com/lode/lode/internal/space"
)

func TestConesBoundTheFunction(t *testing.T) {
	f := func(x []float64) float64 { return math.Sin(3*x[0] + 4*x[1]) } // whose steepest slope is 5
	cones, rng := Cones{Space: space.Space{space.Range(0, 1, 0, false), space.Range(0, 1, 0, false)}}, seeded(1)
	for range 60 {
		x := []float64{rng.Float64(), rng.Float64()}
		cones.X, cones.Low, cones.High = append(cones.X, x), append(cones.Low, f(x)), append(cones.High, f(x))
	}
	near(t, "the steepest slope", cones.Steepest(), 4.8, 0.2)
	near(t, "the bound at a result", cones.Bound(cones.X[7], 5), cones.High[7], 0)
	for range 1000 {
		if x := []float64{rng.Float64(), rng.Float64()}; cones.Bound(x, 5) < f(x) {
			t.Fatalf("the bound at %v is %v, below the function's %v", x, cones.Bound(x, 5), f(x))
		}
	}
}

func TestGridSize(t *testing.T) {
	line := space.Range(0, 1, 0, false)
	for _, c := range []struct {
		space space.Space
		want  float64
	}{
		{space.Space{line}, 10}, // a cone of slope 1 at an end is 0.05 above the nearest of 10 centres
		{space.Space{line, line, line, line}, 20 * 20 * 20 * 20},
		{space.Space{line, space.Categories(3), space.Range(2, 2, 0, false)}, 30},
		{space.Space{space.Range(1, 5, 1, false)}, 5},
		{space.Space{space.Range(1, 500, 1, false)}, 20},
	} {
		near(t, "the size", math.Pow(10, LogGridSize(c.space, 1, 0.05)), c.want, 1e-6)
	}
}
