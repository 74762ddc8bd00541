package policy

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// continuousKG finds, for each node z of a Gauss–Hermite rule, the point u where μ(u) + C(u,x)z/s is highest.
// As those are maxima, the gradient is that of the weighted sum with them held still.
func (b Belief) continuousKG(ctx context.Context) search.Score {
	const hills, evaluations = 4, 30 // a few peaks of the mean can overtake the best, and L-BFGS converges on one in about that many
	mean := pathScore(b.Shifted(nil, nil))()
	peaks := b.Domain.Apart(rank(mean, slices.Concat(b.Domain.Candidates(512, b.Rand), b.confined(b.Domain.Around))), hills)
	for i := range peaks {
		peaks[i].Score = b.Domain.Ascend(ctx, mean, peaks[i].X, 2*evaluations)
	}
	k := &knowledge{Belief: b, nodes: normal.Hermite(40, 1e-5), starts: b.screening(pointsOf(rank(mean, pointsOf(peaks))))}
	k.cross, k.means = b.CrossCovariancesAt(k.starts, nil), meansAt(b.Posterior, k.starts)
	estimate := b.surplusOver(k.starts)
	return func() search.Scorer {
		probe, estimate := b.Probe(k.cross), estimate()
		return screened{estimate, func(x, gradient []float64) float64 {
			if logGain := k.atMaxima(k.maxima(ctx, x, probe.At(x), evaluations)).At(x, gradient); !math.IsInf(logGain, -1) {
				return logGain
			}
			return estimate.At(x, gradient) // the gain lies beyond the outermost node
		}}
	}
}

// confined returns copies of the points, moved into a domain that is not listed.
func (b Belief) confined(points [][]float64) [][]float64 {
	copies := b.Domain.Space.NewPoints(len(points))
	for i, x := range copies {
		copy(x, points[i])
		b.Domain.Confine(x)
	}
	return copies
}

// knowledge is what the knowledge gradient on a continuous domain needs at every point.
type knowledge struct {
	Belief
	nodes []normal.Node
	// starts are where the searches may start, with their cross-covariances and means. The first has the highest mean.
	starts [][]float64
	cross  gp.CrossCovariances
	means  []float64
}

// maxima returns, for each node, the highest point of the mean after that result at x. Each search starts
// from the best of the starts, x, and where the one before it ended, which was for a larger result.
func (k *knowledge) maxima(ctx context.Context, x []float64, at *gp.Marginal, evaluations int) [][]float64 {
	s := math.Sqrt(at.Variance + at.Noise)
	steepness := max(at.Variance/s, 1e-6) // the unit of the searches, so that their tolerance is relative
	maxima, last := make([][]float64, len(k.nodes)), k.confined([][]float64{x})[0]
	measured := k.Measured(x)
	for j, node := range slices.Backward(k.nodes) {
		path, scratch := measured(node.Z/s), gp.PathScratch{}
		start, highest := last, path.At(last, nil, &scratch)
		for g, u := range k.starts {
			if mean := k.means[g] + node.Z*at.Cross[g]/s; mean > highest {
				start, highest = u, mean
			}
		}
		last = slices.Clone(start)
		k.Domain.Ascend(ctx, pointwise(func(u, gradient []float64) float64 {
			mean := path.At(u, gradient, &scratch)
			for i := range gradient {
				gradient[i] /= steepness
			}
			return mean / steepness
		}), last, evaluations)
		maxima[j] = last
	}
	return maxima
}

// atMaxima scores Σ w (μ(u) + C(u,x)z/s) - max μ, with each node's u given.
func (k *knowledge) atMaxima(maxima [][]float64) search.Scorer {
	const rounding = 1e-9 // the gain is a difference of terms near 1
	means := meansAt(k.Posterior, maxima)
	return acquisitionScore(k.Posterior, k.CrossCovariancesAt(maxima, nil), func() acquisition {
		return func(at, by *gp.Marginal) float64 {
			s, loss, swing := math.Sqrt(at.Variance+at.Noise), 0.0, 0.0
			for j, node := range k.nodes {
				loss += node.Weight * (k.means[0] - means[j])
				swing += node.Weight * node.Z * at.Cross[j] / s
			}
			gain := swing - loss
			if gain < rounding {
				return math.Inf(-1)
			}
			if by != nil {
				for j, node := range k.nodes {
					by.Cross[j] = node.Weight * node.Z / (s * gain)
				}
				by.Variance = -swing / (2 * s * s * gain)
				by.Noise = by.Variance
			}
			return math.Log(gain)
		}
	})()
}
