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
	return Policy{Name: "ei", Kind: LogGain, Serves: everything, Restarts: true, Build: func(_ context.Context, b Belief) (search.Score, error) {
		return b.exactEI(), nil
	}}
}

func (b Belief) exactEI() search.Score {
	best, _ := b.bestMean()
	indexes, means := b.contenders()
	return acquisitionScore(b.Posterior, b.CrossCovariancesAt(nil, indexes), func() acquisition {
		lines := newUpdate(means)
		return func(at, by *gp.Marginal) float64 {
			logGain, _ := lines.logGain(best, at, by)
			return logGain
		}
	})
}

// surprise is a number of deviations that no measurement is expected to reach.
const surprise = 8

// contenders returns the indexes of the visited points that one more measurement could make
// the best, and their means. Since |C(Xᵢ,x)/s| ≤ σᵢ ≤ √Nᵢ, each of the others would need a
// surprise of over 8 deviations, which changes no expectation beyond rounding.
func (b Belief) contenders() (indexes []int, means []float64) {
	floor := math.Inf(-1)
	for _, i := range b.Visited {
		floor = max(floor, b.Fitted(i)-surprise*math.Sqrt(b.N[i]))
	}
	for _, i := range b.Visited {
		if b.Fitted(i)+surprise*math.Sqrt(b.N[i]) >= floor {
			indexes, means = append(indexes, i), append(means, b.Fitted(i))
		}
	}
	return indexes, means
}

// update holds the lines that the means follow after a measurement: one for each cross-covariance,
// whose value is its covariance with the measured point, and last the point's own.
type update struct{ *envelope }

func newUpdate(otherMeans []float64) update {
	u := update{newEnvelope(len(otherMeans) + 1)}
	copy(u.a, otherMeans)
	return u
}

// set makes the lines those of a measurement at the point with this belief.
func (u update) set(at *gp.Marginal) {
	own, perDeviation := len(at.Cross), 1/math.Sqrt(at.Variance+at.Noise)
	for g, covariance := range at.Cross {
		u.b[g] = covariance * perDeviation
	}
	u.a[own], u.b[own] = at.Mean, at.Variance*perDeviation
}

// logGain is the acquisition for log((μ - best)₊ + S). It also returns the share of S in that sum.
func (u update) logGain(best float64, at, by *gp.Marginal) (total, share float64) {
	u.set(at)
	surplus := u.logSurplus(by != nil)
	if total = surplus; at.Mean > best {
		total = logAdd(surplus, math.Log(at.Mean-best))
	}
	if by == nil || math.IsInf(total, -1) {
		return total, 0
	}
	share = math.Exp(surplus - total)
	if u.chain(share, at, by); at.Mean > best {
		by.Mean += math.Exp(-total)
	}
	return total, share
}

// chain carries byA and byB, times weight, back to the belief that the lines were set from.
func (u update) chain(weight float64, at, by *gp.Marginal) {
	own, spread := len(at.Cross), at.Variance+at.Noise
	perDeviation, bySpread := weight/math.Sqrt(spread), 0.0
	for g, byB := range u.byB {
		if bySpread -= weight * byB * u.b[g] / (2 * spread); g < own {
			by.Cross[g] += byB * perDeviation
		}
	}
	by.Mean += weight * u.byA[own]
	by.Variance += u.byB[own]*perDeviation + bySpread
	by.Noise += bySpread
}
