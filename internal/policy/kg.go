package policy

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// KGCP is the knowledge gradient over the visited points and the new one (Scott 2011): the S of [EI] alone.
func KGCP() Policy {
	return Policy{Name: "kgcp", Kind: LogGain, Serves: Cost, Build: func(_ context.Context, b Belief) (search.Score, error) {
		return b.surplusOver(nil), nil
	}}
}

// surplusOver scores the expected gain in the best mean among the points, the visited ones and the measured one.
func (b Belief) surplusOver(points [][]float64) search.Score {
	indexes, means := b.contenders()
	means = append(meansAt(b.Posterior, points), means...)
	return acquisitionScore(b.Posterior, b.CrossCovariancesAt(points, indexes), func() acquisition {
		lines := newUpdate(means)
		return func(at, by *gp.Marginal) float64 {
			lines.set(at)
			surplus := lines.logSurplus(by != nil)
			if by != nil && !math.IsInf(surplus, -1) {
				lines.chain(1, at, by)
			}
			return surplus
		}
	})
}

// screeningLines is how many points stand for the domain in an estimate of the knowledge gradient.
const screeningLines = 128

// KG is the knowledge gradient, E max μ' - max μ over the whole domain. It is
// exact on a list of up to 10,000 points, and takes the most promising of a longer one.
func KG() Policy {
	return Policy{Name: "kg", Screens: true, Kind: LogGain, Serves: Cost, Maximize: search.TwoStage, Build: func(ctx context.Context, b Belief) (search.Score, error) {
		if b.Domain.Listed == nil {
			return b.continuousKG(ctx), nil
		}
		if len(b.Domain.Listed) <= screeningLines {
			return b.surplusOver(b.Domain.Listed), nil
		}
		byMean := pointsOf(rank(pathScore(b.Shifted(nil, nil))(), b.Domain.Listed))
		points := b.Domain.Listed
		if len(points) > search.MostListed {
			points = append(shortlist(b.Posterior, b.Domain, search.MostListed-screeningLines, b.Rand), byMean[:screeningLines]...)
		}
		estimate, exact := b.surplusOver(b.screening(byMean)), b.surplusOver(points)
		return func() search.Scorer { return screened{estimate(), exact().At} }, nil
	}}
}

// screening returns points that stand for the domain: some of the given ones, whose means are best, and a shortlist.
func (b Belief) screening(byMean [][]float64) [][]float64 {
	byMean = byMean[:min(len(byMean), screeningLines/4)]
	return slices.Concat(byMean, shortlist(b.Posterior, b.Domain, screeningLines-len(byMean), b.Rand))
}
