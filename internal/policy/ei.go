package policy

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// EI is the expected gain in the best posterior mean among the visited points, exact under noise.
// A measurement at x moves the mean at u to μ(u) + C(u,x)Z/s, where s² = σ² + λ, so
//
//	EI = E max(μ(u) + C(u,x)Z/s) - μ* = (μ(x) - μ*)₊ + S
//
// over u among the visited points and x, with S from the [envelope] of those lines.
func EI() Policy {
	return Policy{Name: "ei", Kind: LogGain, Build: func(_ context.Context, b Belief) (search.Score, error) {
		best, _ := b.bestMean()
		anchors, means := b.contenders()
		return ruleScore(b.Posterior, anchors, func() rule {
			lines := newUpdate(means)
			return func(at, by *gp.Local) float64 {
				lines.set(at)
				surplus := lines.logSurplus(by != nil)
				total := surplus
				if at.Mean > best {
					total = logAdd(surplus, math.Log(at.Mean-best))
				}
				if by != nil && !math.IsInf(total, -1) {
					lines.chain(math.Exp(surplus-total), at, by)
					if at.Mean > best {
						by.Mean += math.Exp(-total)
					}
				}
				return total
			}
		}), nil
	}}
}

// contenders returns anchors for the visited points that one more measurement could make
// the best, and their means. Since |C(Xᵢ,x)/s| ≤ σᵢ ≤ √Nᵢ, each of the others would need a
// surprise of over 8 deviations, which changes no expectation beyond rounding.
func (b Belief) contenders() (anchors gp.Anchors, means []float64) {
	const surprise = 8
	best, leader := b.bestMean()
	var indexes []int
	for _, i := range b.Visited {
		if best-b.Fitted(i) <= surprise*(math.Sqrt(b.N[i])+math.Sqrt(b.N[leader])) {
			indexes, means = append(indexes, i), append(means, b.Fitted(i))
		}
	}
	return b.AnchorsAt(nil, indexes), means
}

// update holds the lines that the means follow after a measurement: one for each anchor,
// whose value is its covariance with the measured point, and last the point's own.
type update struct{ *envelope }

func newUpdate(anchorMeans []float64) update {
	u := update{newEnvelope(len(anchorMeans) + 1)}
	copy(u.a, anchorMeans)
	return u
}

// set makes the lines those of a measurement at the point with this belief.
func (u update) set(at *gp.Local) {
	own, perDeviation := len(at.Anchors), 1/math.Sqrt(at.Variance+at.Noise)
	for g, covariance := range at.Anchors {
		u.b[g] = covariance * perDeviation
	}
	u.a[own], u.b[own] = at.Mean, at.Variance*perDeviation
}

// chain carries byA and byB, times weight, back to the belief that the lines were set from.
func (u update) chain(weight float64, at, by *gp.Local) {
	own, spread := len(at.Anchors), at.Variance+at.Noise
	perDeviation, bySpread := weight/math.Sqrt(spread), 0.0
	for g, byB := range u.byB {
		if bySpread -= weight * byB * u.b[g] / (2 * spread); g < own {
			by.Anchors[g] += byB * perDeviation
		}
	}
	by.Mean += weight * u.byA[own]
	by.Variance += u.byB[own]*perDeviation + bySpread
	by.Noise += bySpread
}
