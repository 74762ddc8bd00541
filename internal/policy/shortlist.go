package policy

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// block is how many points share one pass over the Cholesky factor.
const block = 96

// optimism is how many deviations above its mean a point is taken to be, to judge whether it is promising.
const optimism = 2

// shortlist returns at most count points that stand for the domain: all of a short list, and
// otherwise half that are promising and half from anywhere. The caller must not change them.
func shortlist(post *gp.Posterior, domain *search.Domain, count int, rng *rand.Rand) [][]float64 {
	if len(domain.Listed) <= count {
		return domain.Candidates(count, rng)
	}
	ranked := rank(bound(post, optimism)(), domain.Spread(2*search.MostListed, rng))
	rest := ranked[count/2:]
	rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	return pointsOf(ranked[:count])
}

// rank returns the points with their scores, the best first.
func rank(scorer search.Scorer, points [][]float64) []search.Found {
	ranked, scores := make([]search.Found, 0, len(points)), make([]float64, block)
	for part := range slices.Chunk(points, block) {
		scorer.Block(scores[:len(part)], part)
		for j, x := range part {
			ranked = append(ranked, search.Found{X: x, Score: scores[j]})
		}
	}
	slices.SortFunc(ranked, func(a, b search.Found) int { return cmp.Compare(b.Score, a.Score) })
	return ranked
}

func pointsOf(found []search.Found) [][]float64 {
	points := make([][]float64, len(found))
	for i, f := range found {
		points[i] = f.X
	}
	return points
}

// marginalsAt returns the belief at each of the points.
func marginalsAt(post *gp.Posterior, cross gp.CrossCovariances, points [][]float64) (marginals []gp.Marginal) {
	probe := post.Probe(cross)
	for part := range slices.Chunk(points, block) {
		probe.Block(part, func(_ int, at *gp.Marginal) {
			marginals = append(marginals, gp.Marginal{Mean: at.Mean, Variance: at.Variance, Noise: at.Noise, Cross: slices.Clone(at.Cross)})
		})
	}
	return marginals
}

// meansAt returns the posterior mean at each of the points.
func meansAt(post *gp.Posterior, points [][]float64) []float64 {
	means := make([]float64, len(points))
	pathScore(post.Shifted(nil, nil))().Block(means, points)
	return means
}
