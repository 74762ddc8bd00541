package policy

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/search"
)

// Explore learns a result everywhere. It scores the fall in the model's squared error, averaged over points u that
// cover the domain, that a measurement at x would bring (Cohn 1996):
//
//	Σ w(u) C(u,x)² / (σ² + λ)
//
// A stationary model expects the same error in calm and in rough parts, so w says how far off that has been near u.
func Explore() Policy {
	const covering = 512 // points: about as costly as the candidates that are screened
	return Policy{Name: "explore", Kind: LogPlain, Rule: ExploreRule, Serves: MeasuredConstraints | Cost, Build: func(_ context.Context, b Belief) (search.Score, error) {
		points := b.Domain.Spread(b.share(covering, covering/2), b.Rand)
		weights := b.errorWeights(points)
		return acquisitionScore(b.Posterior, b.CrossCovariancesAt(points, nil), func() acquisition { return varianceReduction(weights) }), nil
	}}
}

func varianceReduction(weights []float64) acquisition {
	return func(at, by *gp.Marginal) float64 {
		total, spread := 1e-300, at.Variance+at.Noise
		for g, covariance := range at.Cross {
			total += weights[g] * covariance * covariance
		}
		if by != nil {
			for g, covariance := range at.Cross {
				by.Cross[g] = 2 * weights[g] * covariance / total
			}
			by.Variance, by.Noise = -1/spread, -1/spread
		}
		return math.Log(total / spread)
	}
}

// errorWeights returns weights that sum to 1. Each is the squared error of the nearest observations when left out, in units of
// its expected value, times the square of the warp's stretch, since errors count in the result's own units.
func (b Belief) errorWeights(points [][]float64) []float64 {
	const everywhere = 0.2 // of the average error: a part that has looked calm so far may hide something
	misses := b.Unfantasized.Misses()
	average := 1e-12
	for _, miss := range misses {
		average += miss * miss / float64(len(misses))
	}
	weights, squares, total := make([]float64, len(points)), make([]float64, len(misses)), 0.0
	for g, mean := range meansAt(b.Unfantasized, points) {
		for i := range squares {
			squares[i] = b.Domain.Space.ScaledSquare(points[g], b.Unfantasized.Point(i), b.Domain.Scales) + 1e-12
		}
		var local, nearness float64
		nearest := slices.Min(squares)
		for i, square := range squares {
			ratio := nearest / square
			local, nearness = local+ratio*ratio*ratio*misses[i]*misses[i], nearness+ratio*ratio*ratio
		}
		stretch := b.Warp.HalfWidth(mean, 0.25) / b.Warp.HalfWidth(0, 1)
		weights[g] = (everywhere + local/nearness/average) * stretch * stretch
		total += weights[g]
	}
	linalg.Scale(weights, 1/total, weights)
	return weights
}
