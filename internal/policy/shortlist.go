package policy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// shortlist returns at most count points that stand for the domain: all of a short list, and
// otherwise half that are promising and half from anywhere. The caller must not change them.
func shortlist(post *gp.Posterior, domain *search.Domain, count int, rng *rand.Rand) [][]float64 {
	if len(domain.Listed) <= count {
		return domain.Candidates(count, rng)
	}
	const optimism = 2 // deviations
	ranked := rank(bound(post, optimism)(), domain.Spread(2*search.MostListed, rng))
	rest := ranked[count/2:]
	rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	return pointsOf(ranked[:count])
}

// rank returns the points with their scores, the best first.
func rank(scorer search.Scorer, points [][]float64) []search.Found {
	const block = 96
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

// localsAt returns the belief at each of the points.
func localsAt(post *gp.Posterior, points [][]float64) []gp.Local {
	locals := make([]gp.Local, len(points))
	post.Probe(gp.Anchors{}).Block(points, func(j int, at *gp.Local) { locals[j] = *at })
	return locals
}

// anchorsAt returns anchors for the covariances with the points, and the means there.
func anchorsAt(post *gp.Posterior, points [][]float64) (anchors gp.Anchors, means []float64) {
	for _, at := range localsAt(post, points) {
		means = append(means, at.Mean)
	}
	return post.AnchorsAt(points, nil), means
}

var lowest = math.Inf(-1)
