package policy

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// PI is the probability that the best posterior mean among the visited points gains more than
// the margin, which is in the result's units. Of the lines in [EI], the falling ones are above the
// threshold up to some Z = low, and the rising ones from some Z = high, so PI = Φ(low) + Φ(-high).
//
// A nil margin stands for the most that any point is expected to gain: it shrinks as the search closes in.
func PI(margin *float64) Policy {
	const leastMargin = 1e-6 // what the jitter on an exact result cannot reach
	return Policy{Name: "pi", Kind: LogPlain, Serves: MeasuredConstraints | Cost, Takes: []string{"margin"}, Build: func(_ context.Context, b Belief) (search.Score, error) {
		best, _ := b.bestMean()
		var threshold float64
		if margin != nil {
			threshold = b.Warp.Apply(b.Warp.Invert(best) + *margin)
		} else {
			threshold = best + math.Exp(rank(b.exactEI()(), shortlist(b.Posterior, b.Domain, 512, b.Rand))[0].Score)
		}
		threshold = max(threshold, best+leastMargin)
		indexes, means := b.contenders()
		return acquisitionScore(b.Posterior, b.CrossCovariancesAt(nil, indexes), func() acquisition { return chanceAbove(threshold, newUpdate(means)) }), nil
	}}
}

// crossing is where, counted along Z or against it, the first line passes a threshold.
type crossing struct {
	line     int
	distance float64
}

func chanceAbove(threshold float64, lines update) acquisition {
	return func(at, by *gp.Marginal) float64 {
		lines.set(at)
		rising, falling := crossing{0, math.Inf(1)}, crossing{0, math.Inf(1)}
		for i, slope := range lines.b {
			first := &rising
			if slope < 0 {
				first = &falling
			}
			if distance := (threshold - lines.a[i]) / math.Abs(slope); distance < first.distance {
				*first = crossing{i, distance}
			}
		}
		if rising.distance+falling.distance <= 0 {
			return 0
		}
		const far = 1e100 // whose square is still finite
		up, byUp, _ := normal.LogCDF(-min(rising.distance, far))
		down, byDown, _ := normal.LogCDF(-min(falling.distance, far))
		total := logAdd(up, down)
		if by != nil {
			clear(lines.byA)
			clear(lines.byB)
			rising.differentiate(byUp*math.Exp(up-total), lines)
			falling.differentiate(byDown*math.Exp(down-total), lines)
			lines.chain(1, at, by)
		}
		return total
	}
}

// differentiate adds weight times the derivatives of -distance = (a - τ)/|b|.
func (c crossing) differentiate(weight float64, lines update) {
	if slope := lines.b[c.line]; weight > 0 && slope != 0 {
		lines.byA[c.line] += weight / math.Abs(slope)
		lines.byB[c.line] += weight * c.distance / slope
	}
}
