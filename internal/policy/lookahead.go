package policy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// Lookahead is the expected gain of two steps, of which the second is chosen after seeing the first:
//
//	EI(x) + Σ w max EI(u; the data and the result μ + sz at x)
//
// over the nodes z of a Gauss–Hermite rule. As each u is a maximum, the gradient holds it still.
func Lookahead() Policy {
	const mostListed, hills = 256, 64 // each second step costs an EI at every node, for every first step
	return Policy{Name: "lookahead", Screens: true, Kind: LogGain, Serves: Cost, Maximize: search.TwoStage, Build: func(ctx context.Context, b Belief) (search.Score, error) {
		l := newLookahead(b)
		ranked := rank(b.exactEI()(), shortlist(b.Posterior, b.Domain, 2*mostListed, b.Rand))
		if b.Domain.Listed != nil {
			l.seconds = pointsOf(ranked[:min(len(ranked), mostListed)])
		} else {
			l.seconds = pointsOf(b.Domain.Apart(ranked, hills))
		}
		var few [][]float64
		for i := 0; i < len(l.seconds); i = 2*i + 1 {
			few = append(few, l.seconds[i])
		}
		estimate := l.among(few, normal.Hermite(3, 0))
		if b.Domain.Listed != nil {
			full := l.among(l.seconds, l.nodes)
			return func() search.Scorer { return screened{estimate(), full().At} }, nil
		}
		at := func(x, gradient []float64) float64 { return l.among(l.bestSeconds(ctx, x), l.nodes)().At(x, gradient) }
		return func() search.Scorer { return screened{estimate(), at} }, nil
	}}
}

type lookahead struct {
	Belief
	nodes []normal.Node
	// leaders indexes the visited points that may end up the best. Their cross-covariances and means follow.
	leaders []int
	cross   gp.CrossCovariances
	means   []float64
	// seconds are points for the second step, and offsets lead from the first step to some more.
	seconds, offsets [][]float64
}

func newLookahead(b Belief) *lookahead {
	const mostLeaders, directions, reach = 24, 3, 0.2 // each leader is a line in every envelope; the reach, in length scales, is about where the next step lies after a good result
	l := &lookahead{Belief: b, nodes: normal.Hermite(16, 1e-3), offsets: b.Domain.Space.NewPoints(2 * directions)}
	l.leaders, _ = b.contenders()
	slices.SortStableFunc(l.leaders, func(i, j int) int { return cmp.Compare(b.Fitted(j), b.Fitted(i)) })
	l.leaders = l.leaders[:min(len(l.leaders), mostLeaders)]
	for _, i := range l.leaders {
		l.means = append(l.means, b.Fitted(i))
	}
	l.cross = b.CrossCovariancesAt(nil, l.leaders)
	for pair := range slices.Chunk(l.offsets, 2) {
		for k, scale := range b.Domain.Scales {
			if !b.Domain.Space[k].Categorical() {
				pair[0][k] = reach * scale * b.Rand.NormFloat64() / math.Sqrt(float64(len(pair[0])))
				pair[1][k] = -pair[0][k]
			}
		}
	}
	return l
}

// among scores two steps, when the second must be one of the given points.
func (l *lookahead) among(points [][]float64, nodes []normal.Node) search.Score {
	seconds := marginalsAt(l.Posterior, l.cross, points)
	return acquisitionScore(l.Posterior, l.CrossCovariancesAt(points, l.leaders), func() acquisition {
		first, second := newUpdate(l.means), newSecondStep(l.means)
		terms, chosen := make([]float64, len(nodes)+1), make([]int, len(nodes))
		return func(at, by *gp.Marginal) float64 {
			x := gp.Marginal{Mean: at.Mean, Variance: at.Variance, Noise: at.Noise, Cross: at.Cross[len(points):]}
			for j, node := range nodes {
				second.observe(&x, node.Z)
				chosen[j], terms[j] = second.best(seconds, at.Cross)
				terms[j] += math.Log(node.Weight)
			}
			var byX *gp.Marginal
			if by != nil {
				byX = &gp.Marginal{Cross: by.Cross[len(points):]}
			}
			terms[len(nodes)], _ = first.logGain(l.means[0], &x, byX)
			total := logMean(terms) + math.Log(float64(len(terms)))
			if by == nil {
				return total
			}
			share := terms[len(nodes)]
			linalg.Scale(byX.Cross, share, byX.Cross)
			byX.Mean, byX.Variance, byX.Noise = share*byX.Mean, share*byX.Variance, share*byX.Noise
			for j, g := range chosen {
				if terms[j] > 0 {
					second.observe(&x, nodes[j].Z)
					second.logGain(&seconds[g], at.Cross[g], true)
					by.Cross[g] += terms[j] * second.chainToFirst(terms[j], byX)
				}
			}
			by.Mean, by.Variance, by.Noise = byX.Mean, byX.Variance, byX.Noise
			return total
		}
	})
}

// bestSeconds returns the best second step after each node's result at x. A search starts from
// the best of the fixed points and of some near x, or from where that for a larger result ended.
func (l *lookahead) bestSeconds(ctx context.Context, x []float64) (best [][]float64) {
	const evaluations = 20
	near := l.Domain.Space.NewPoints(len(l.offsets))
	for i, u := range near {
		copy(u, x)
		linalg.Axpy(u, 1, l.offsets[i])
		l.Domain.Confine(u)
	}
	points, cross := slices.Concat(near, l.seconds), l.CrossCovariancesAt([][]float64{x}, l.leaders)
	starts, between := marginalsAt(l.Posterior, cross, points), make([]float64, len(points))
	for g := range starts {
		between[g], starts[g].Cross = starts[g].Cross[0], starts[g].Cross[1:]
	}
	first, second := l.Probe(l.cross).At(x), newSecondStep(l.means)
	scorer := acquisitionScore(l.Posterior, cross, func() acquisition { return second.acquisition })()
	best = make([][]float64, len(l.nodes))
	for j, node := range slices.Backward(l.nodes) {
		second.observe(first, node.Z)
		g, highest := second.best(starts, between)
		start := points[g]
		if j+1 < len(best) && scorer.At(best[j+1], nil) > highest {
			start = best[j+1]
		}
		best[j] = slices.Clone(start)
		l.Domain.Ascend(ctx, scorer, best[j], evaluations)
	}
	return best
}
