package policy

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// PES is predictive entropy search (Hernández-Lobato 2014): what a measurement tells of the optimum's
// location x*. It is ½ log s² - ½ log(σ*² + λ) averaged over draws of x*, where σ*² is the variance of f(x)
// given that f(x*) exceeds f(x) and f at its rivals, the most promising of the visited points.
func PES() Policy {
	const mostRivals = 24 // expectation propagation is cubic in them, and the others are far from beating x*
	return Policy{Name: "pes", Kind: LogPlain, Serves: Cost, Build: func(ctx context.Context, b Belief) (search.Score, error) {
		optima, err := b.optima(ctx, b.share(24, 4))
		if err != nil {
			return nil, err
		}
		rivals := rank(bound(b.Posterior, optimism)(), b.visitedPoints())
		return aboutLocation(b.Posterior, pointsOf(optima), pointsOf(rivals[:min(len(rivals), mostRivals)])), nil
	}}
}

// aboutLocation scores the mean information, given each of the locations for x*.
func aboutLocation(post *gp.Posterior, optima, rivals [][]float64) search.Score {
	givens := make([]optimal, len(optima))
	for j, optimum := range optima {
		givens[j] = newOptimal(post.Covariance(append(slices.Clip(rivals), optimum)))
	}
	return acquisitionScore(post, post.CrossCovariancesAt(slices.Concat(rivals, optima), nil), func() acquisition {
		h, pulled := make([]float64, len(rivals)), make([]float64, len(rivals))
		return func(at, by *gp.Marginal) float64 {
			total := 0.0
			for j := range givens {
				total += givens[j].information(len(rivals)+j, at, by, h, pulled)
			}
			total = max(total, 1e-200)
			if by != nil {
				linalg.Scale(by.Cross, 1/total, by.Cross)
				by.Mean, by.Variance, by.Noise = by.Mean/total, by.Variance/total, by.Noise/total
			}
			return math.Log(total / float64(len(givens)))
		}
	})
}

// optimal is the belief given that the differences Dᵢ = f(x*) - f(rivalᵢ) are positive. A quantity whose
// covariances with D were h gains hᵀq in mean, and two such lose h₁ᵀWh₂ in covariance.
type optimal struct {
	w linalg.Matrix
	q []float64
	// mean and variance are then those of f(x*), and pulled is Wh for it.
	mean, variance float64
	pulled         []float64
}

// newOptimal takes the posterior at the rivals and, last, at x*.
func newOptimal(means []float64, c linalg.Matrix) optimal {
	star := len(means) - 1
	e, h, v := make([]float64, star), make([]float64, star), linalg.NewMatrix(star, star)
	for i := range star {
		e[i], h[i] = means[star]-means[i], c.At(star, star)-c.At(star, i)
		for j := range star {
			v.Set(i, j, h[i]-c.At(star, j)+c.At(i, j))
		}
	}
	o := optimal{pulled: make([]float64, star)}
	o.w, o.q = givenPositive(e, v)
	linalg.MulVec(o.pulled, o.w, h)
	o.mean, o.variance = means[star]+linalg.Dot(h, o.q), max(c.At(star, star)-linalg.Dot(h, o.pulled), 0)
	return o
}

// information returns -½ log(1 - R/s²) and adds its derivatives to by. The first cross-covariances are the rivals, and
// the one at index star is x*. R is the variance that f(x) loses: hᵀWh, and then by f(x) ≤ f(x*)
//
//	v(z) δ²/ω,   ω = Var(f(x) - f(x*)),   δ = Cov(f(x), f(x) - f(x*)),   z = E(f(x*) - f(x))/√ω
func (o *optimal) information(star int, at, by *gp.Marginal, h, pulled []float64) float64 {
	for i := range h {
		h[i] = at.Cross[star] - at.Cross[i]
	}
	linalg.MulVec(pulled, o.w, h)
	explained := linalg.Dot(h, pulled)
	variance, covariance := at.Variance-explained, at.Cross[star]-linalg.Dot(h, o.pulled)
	omega, delta := max(variance+o.variance-2*covariance, 0)+leastNoise, variance-covariance
	z := (o.mean - at.Mean - linalg.Dot(h, o.q)) / math.Sqrt(omega)
	_, r, v := normal.LogCDF(z)
	// Rounding must not pass for knowledge where nothing is left unknown.
	spread := at.Variance + at.Noise + 100*leastNoise
	lost := min(max(explained+v*delta*delta/omega, 0), at.Variance)
	if by != nil {
		weight := 1 / (2 * (spread - lost))
		byZ := weight * (r - v*(z+2*r)) * delta * delta / omega
		byOmega, byDelta := -(weight*v*delta*delta/omega+byZ*z/2)/omega, weight*2*v*delta/omega
		byMean, byVariance, byCovariance := -byZ/math.Sqrt(omega), byOmega+byDelta, -2*byOmega-byDelta
		by.Mean += byMean
		by.Variance += byVariance - weight*lost/spread
		by.Noise -= weight * lost / spread
		by.Cross[star] += byCovariance
		for i := range h {
			byH := 2*(weight-byVariance)*pulled[i] + byMean*o.q[i] - byCovariance*o.pulled[i]
			by.Cross[star], by.Cross[i] = by.Cross[star]+byH, by.Cross[i]-byH
		}
	}
	return -math.Log1p(-lost/spread) / 2
}
