package policy

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// Mean is the posterior mean, which never explores.
func Mean() Policy {
	return Policy{Name: "mean", Kind: Level, Build: func(_ context.Context, b Belief) (search.Score, error) {
		return pathScore(b.Shifted(nil, nil)), nil
	}}
}

// UCB is the upper confidence bound μ + κσ. A nil kappa follows a schedule.
func UCB(kappa *float64) Policy {
	return Policy{Name: "ucb", Kind: Level, Takes: []string{"kappa"}, Build: func(_ context.Context, b Belief) (search.Score, error) {
		if kappa != nil {
			return bound(b.Posterior, *kappa), nil
		}
		return bound(b.Posterior, scheduledKappa(b.Domain, max(b.Step, len(b.Y))+1)), nil
	}}
}

func bound(post *gp.Posterior, kappa float64) search.Score {
	return acquisition(func(at, by *gp.Marginal) float64 {
		deviation := math.Sqrt(at.Variance)
		if by != nil {
			by.Mean, by.Variance = 1, kappa/(2*deviation)
		}
		return at.Mean + kappa*deviation
	}).score(post)
}

// scheduledKappa returns √β for step t, held between 1 and 3. On G listed points β is a fifth of
// 2 log(Gt²π²/6δ) with δ = 0.1, since that bound (Srinivas 2010) is loose. Otherwise it is 0.2 d log 2t.
func scheduledKappa(domain *search.Domain, step int) float64 {
	t := float64(step)
	beta := 0.2 * float64(domain.Space.Free()) * math.Log(2*t)
	if domain.Listed != nil {
		beta = 0.4 * math.Log(float64(len(domain.Listed))*t*t*math.Pi*math.Pi/0.6)
	}
	return math.Sqrt(min(max(beta, 1), 9))
}

// Cautious scores the mean less a deviation. With a target, which is in the result's units, it scores minus the root mean square miss.
func Cautious(post *gp.Posterior, warp *gp.Warp, target *float64) search.Score {
	if target == nil {
		return bound(post, -1)
	}
	aim := warp.Apply(*target)
	return acquisition(func(at, by *gp.Marginal) float64 {
		miss := math.Hypot(at.Mean-aim, math.Sqrt(at.Variance))
		if by != nil {
			by.Mean, by.Variance = (aim-at.Mean)/miss, -1/(2*miss)
		}
		return -miss
	}).score(post)
}
