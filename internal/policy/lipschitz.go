package policy

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/space"
)

// Lipschitz is a search that assumes only |f(x) - f(p)| ≤ C distance(x, p), with no Gaussian process.
// It works in the result's own units.
type Lipschitz struct {
	// Constant is C, or 0 to estimate it.
	Constant float64
	// Epsilon is the distance from the optimum's value that a guarantee is wanted for, or 0.
	Epsilon float64
}

// ByLipschitz returns that search as a policy. Either option may be nil.
func ByLipschitz(constant, epsilon *float64) Policy {
	settings := new(Lipschitz)
	if constant != nil {
		settings.Constant = *constant
	}
	if epsilon != nil {
		settings.Epsilon = *epsilon
	}
	return Policy{Name: "lipschitz", Rule: LipschitzRule, Takes: []string{"constant", "epsilon"}, Lipschitz: settings}
}

// Cones bounds a function from above by what is known at some points (Malherbe and Vayatis 2017).
type Cones struct {
	Space space.Space
	X     [][]float64
	// Low and High bound the function at each point. They are equal for an exact result.
	Low, High []float64
}

// Steepest returns the least constant that agrees with every pair of different points.
func (c Cones) Steepest() (slope float64) {
	for i := range c.X {
		for j := range i {
			rise := max(c.Low[i]-c.High[j], c.Low[j]-c.High[i])
			if distance := c.Space.Distance(c.X[i], c.X[j]); distance > 0 {
				slope = max(slope, rise/distance)
			}
		}
	}
	return slope
}

// Bound returns min(Highᵢ + C distance(x, Xᵢ)), the most that the function can be at x.
func (c Cones) Bound(x []float64, constant float64) float64 {
	bound := math.Inf(1)
	for i, known := range c.X {
		bound = min(bound, c.High[i]+constant*c.Space.Distance(x, known))
	}
	return bound
}

// WithFailures returns the cones as if the function were, at each failed point, as low as the worst result.
func (c Cones) WithFailures(points [][]float64) Cones {
	worst := slices.Repeat([]float64{slices.Min(c.Low)}, len(points))
	return Cones{c.Space, slices.Concat(c.X, points), slices.Concat(c.Low, worst), slices.Concat(c.High, worst)}
}

// Best returns the value that is surely reached already.
func (c Cones) Best() float64 { return slices.Max(c.Low) }

// LogGridSize returns the decimal logarithm of the size of a grid whose best point is surely within
// epsilon of the optimum. The centres of ⌈C√d/2ε⌉ cells along each of d ordered axes are close enough
// to everything. Levels need not lie at centres, so they take cells of half the width; categories all count.
func LogGridSize(s space.Space, constant, epsilon float64) (log10 float64) {
	ordered := 0
	for k := range s {
		if !s[k].Categorical() && s[k].Count() != 1 {
			ordered++
		}
	}
	const rounding = 1 - 1e-12 // so that 1/(2 × 0.05) is 10 cells
	cells := max(math.Ceil(rounding*constant*math.Sqrt(float64(ordered))/(2*epsilon)), 1)
	for k := range s {
		switch count := float64(s[k].Count()); {
		case s[k].Categorical():
			log10 += math.Log10(count)
		case count > 0:
			log10 += math.Log10(min(count, 2*cells))
		default:
			log10 += math.Log10(cells)
		}
	}
	return log10
}
