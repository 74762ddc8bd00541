package encode

import (
	"math"
	"slices"
	"testing"

	"github.com/lode/lode/internal/space"
)

func TestStretchKeepsTheEndsAndHasItsSlope(t *testing.T) {
	for _, x := range []float64{-2, 0, 0.5, 1, 3} {
		if got, _ := stretch(x); math.Abs(got-x) > 1e-12 {
			t.Errorf("stretch(%v) = %v", x, got)
		}
	}
	levels := NewLevels(space.Space{space.Categories(5), space.Range(0, 1, 0, false)})
	for _, x := range []float64{-1, 0.01, 0.3, 0.5, 0.97} {
		const step = 1e-6
		above, below, gradient := make([]float64, 1), make([]float64, 1), make([]float64, 2)
		levels.Derive(above, []float64{2, x + step})
		levels.Derive(below, []float64{2, x - step})
		levels.AddSlope(gradient, []float64{2, x}, []float64{3})
		if want := 3 * (above[0] - below[0]) / (2 * step); gradient[0] != 0 || math.Abs(gradient[1]-want) > 1e-6 {
			t.Errorf("at %v the gradient is %v, not 0 and %v", x, gradient, want)
		}
	}
}

func TestOnlyMixedIntegersHavePowersOfTwo(t *testing.T) {
	for name, c := range map[string]struct {
		axis space.Axis
		// powers and aligned are for each level. The first is nil if there is no such feature.
		powers  []bool
		aligned []float64
	}{
		"sizes":      {space.Range(16, 64, 16, false), []bool{true, true, false, true}, []float64{1, 1, -1, 1}},
		"counts":     {space.Range(1, 5, 1, false), []bool{true, true, false, true, false}, make([]float64, 5)},
		"two powers": {space.Range(3, 8, 1, false), nil, make([]float64, 6)},
		"fractions":  {space.Range(0.5, 2, 0.5, false), nil, make([]float64, 4)},
	} {
		levels := NewLevels(space.Space{c.axis})
		var powers []bool
		var aligned []float64
		for i := range c.axis.Count() {
			x, features := []float64{c.axis.At(i)}, make([]float64, levels.Width())
			if levels.Derive(features, x); len(features) > 1 {
				powers = append(powers, features[1] > 0)
			}
			aligned = append(aligned, levels.Aligned(x))
		}
		if !slices.Equal(powers, c.powers) || !slices.Equal(aligned, c.aligned) {
			t.Errorf("%s: powers %v, aligned %v", name, powers, aligned)
		}
	}
	if NewLevels(space.Space{space.Categories(9), space.Range(0, 2, 1, false)}) != nil {
		t.Error("categories and three levels have features")
	}
}
