package policy

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// Match is expected improvement for coming close to a target t, given in the result's units. The model is
// of the result itself, which is smooth where its distance from t has a kink. With D the least
// [ExpectedMiss] among the visited points, z = -|μ - t|/σ and w = D/σ,
//
//	E (D - |f - t|)₊ = σ (h(z + w) - 2h(z) + h(z - w))
func Match(target float64) Policy {
	return Policy{Name: "ei", Kind: LogGain, Serves: everything, Build: func(_ context.Context, b Belief) (search.Score, error) {
		t, least := b.Warp.Apply(target), math.Inf(1)
		b.Probe(gp.CrossCovariances{}).Block(b.visitedPoints(), func(_ int, at *gp.Marginal) { least = min(least, ExpectedMiss(at, t)) })
		return closerThan(least, t).score(b.Posterior), nil
	}}
}

// improvement returns [Match], or [EI] if there is no target.
func improvement(target *float64) Policy {
	if target == nil {
		return EI()
	}
	return Match(*target)
}

func closerThan(least, t float64) acquisition {
	return func(at, by *gp.Marginal) float64 {
		sd := math.Sqrt(at.Variance)
		z, w := -math.Abs(at.Mean-t)/sd, least/sd
		logGain, byZ, byW := logTent(z, w)
		if by != nil {
			by.Mean = math.Copysign(byZ/sd, t-at.Mean)
			by.Variance = (1 - byZ*z - byW*w) / (2 * at.Variance)
		}
		return math.Log(sd) + logGain
	}
}

// ExpectedMiss returns E|f - t| = σ(h(z) + h(-z)), where z = (μ - t)/σ.
func ExpectedMiss(at *gp.Marginal, t float64) float64 {
	sd, off := math.Sqrt(at.Variance), math.Abs(at.Mean-t)
	logH, _, _ := normal.LogHinge(-off / sd)
	return off + 2*sd*math.Exp(logH)
}

// logTent returns log(h(z + w) - 2h(z) + h(z - w)) and its derivatives, for z ≤ 0 < w.
func logTent(z, w float64) (value, byZ, byW float64) {
	if w*(1-z) < 1e-3 { // the second difference would cancel, and is w²φ(z) to seven digits
		return 2*math.Log(w) - z*z/2 - math.Log(2*math.Pi)/2, -z, 2 / w
	}
	above, byAbove, _ := normal.LogHinge(z + w)
	middle, byMiddle, _ := normal.LogHinge(z)
	below, byBelow, _ := normal.LogHinge(z - w)
	middle, below = 2*math.Exp(middle-above), math.Exp(below-above)
	total := 1 - middle + below
	return above + math.Log(total), (byAbove - middle*byMiddle + below*byBelow) / total, (byAbove - below*byBelow) / total
}
