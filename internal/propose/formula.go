package propose

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
)

// knownModel returns a process that is all but certain of its mean, a formula, so that every policy can score
// a result that needs no learning. Its hyperparameters are pinned, so there is nothing to fit. The readings give it a unit.
func knownModel(formula func(x []float64) float64, readings []float64, axes int) gp.Config {
	const doubt = 1e-6 // of the readings' range: as fine as the search resolves a parameter
	low, high := slices.Min(readings), slices.Max(readings)
	signal := doubt * cmp.Or(high-low, math.Abs(high), 1)
	return gp.Config{
		Families: gp.DefaultFamilies()[:1],
		// Where the formula has no value a trial would fail, so it counts as the worst so far.
		MeanAt: func(x []float64) float64 {
			if value := formula(x); !math.IsNaN(value) && !math.IsInf(value, 0) {
				return value
			}
			return low
		},
		Signal: &gp.Hyperprior{Low: signal, High: signal}, Noise: &gp.Hyperprior{},
		Lengthscales: slices.Repeat([]*gp.Hyperprior{{Low: 1, High: 1}}, axes),
	}
}
