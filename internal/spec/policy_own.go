package spec

import (
	"math"

	"github.com/lode/lode/internal/policy"
)

// Belief is what a model believes of the objective, as your own [Policy] sees it: in the objective's
// units and direction. Pending trials count as visited, with the result that is expected of them.
type Belief struct {
	view      *policy.View
	codec     *Codec
	objective Outcome
}

// At returns the belief at any point, given as in [Model.KernelFunc]. It is NaN for a
// point that has no place: one of the wrong length, not finite, or at most 0 on a log range.
func (b Belief) At(x []float64) Estimate {
	coordinates, placed := make([]float64, len(x)), len(x) == len(b.codec.Axes)
	for k := 0; k < len(x) && placed; k++ {
		if placed = isFinite(x[k]); placed {
			coordinates[k], placed = b.codec.Axes[k].Encode(x[k])
		}
	}
	if !placed {
		unknown := math.NaN()
		return Estimate{Mean: unknown, SD: unknown, NoiseSD: unknown, Lower: unknown, Upper: unknown, MeasurementLower: unknown, MeasurementUpper: unknown}
	}
	return b.objective.Estimate(b.view.At(coordinates))
}

// Visited returns the belief at each visited point within the bounds. There is at least one.
func (b Belief) Visited() []Estimate {
	visited := b.view.Visited()
	estimates := make([]Estimate, len(visited))
	for i, e := range visited {
		estimates[i] = b.objective.Estimate(e)
	}
	return estimates
}

// Best returns the one of [Belief.Visited] with the best mean.
func (b Belief) Best() Estimate { return b.objective.Estimate(b.view.Best()) }

// own returns the policy of the user's own function.
func (p Policy) own(c *Codec, objective Outcome) policy.Policy {
	if p.UtilityFunc != nil {
		return policy.OwnUtility(func(view *policy.View) float64 { return p.UtilityFunc(Belief{view, c, objective}) })
	}
	return policy.OwnScore(func(view *policy.View, x []float64) float64 {
		return p.ScoreFunc(Belief{view, c, objective}, c.values(x))
	})
}
