package propose

import (
	"context"
	"errors"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// byModel returns the untried point that the policy scores highest.
func (p *Proposer) byModel(ctx context.Context) (Suggestion, error) {
	b, err := p.believe(ctx)
	if err != nil {
		return Suggestion{}, err
	}
	var stated func(gp.Field) gp.Field
	if p.Pool != nil && p.Pool.Noisy {
		stated = func(own gp.Field) gp.Field { return poolNoise{own, p.Pool, b.model.Warp.Unit()} }
	}
	score, err := p.score(ctx, b, stated)
	if err != nil {
		return Suggestion{}, err
	}
	task := search.Task{Domain: b.domain, Score: score, Cores: p.Cores, Rand: p.stream(forSearch, p.Count)}
	task.Candidates, task.Climbs = effort(len(b.imagined[0].Y))
	gap := p.batchGap()
	task.Allowed = func(x []float64) bool { return p.untried(x) && p.Space.Clearance(x, p.Pending) >= gap }
	maximize := p.policyNow().Maximize
	if maximize == nil {
		maximize = search.Maximize
	}
	found := maximize(ctx, task)
	if found.X == nil && len(p.Pending) > 0 {
		task.Allowed = p.untried
		found = maximize(ctx, task)
	}
	switch {
	case found.X == nil:
		return Suggestion{X: p.random(), Policy: Random}, nil
	case math.IsInf(found.Score, 0):
		return Suggestion{}, errors.New("the policy gave no finite score")
	}
	prediction := &Prediction{Estimate: b.model.Estimate(found.X, p.Pool.noiseAt(found.X)), Score: p.policyNow().Kind.Report(found.Score, &b.model.Warp)}
	return Suggestion{X: found.X, Prediction: prediction, Policy: p.policyNow().Name, Notes: b.notes}, nil
}

// effort returns how many candidates to screen and how many to climb from. Each costs O(n²).
func effort(observations int) (candidates, climbs int) {
	if observations <= 150 {
		return int(candidatesN), int(candidatesN / 192)
	}
	return 768, 4
}

// batchGap returns how far a new point keeps from pending ones: a twentieth of the
// range, or less when that many points would crowd the space.
func (p *Proposer) batchGap() float64 {
	return min(0.05, 0.25*math.Pow(float64(len(p.Pending)+1), -1/float64(max(p.Space.Free(), 1))))
}

// score returns the policy's score, averaged over the model's members and weighed by the chance of
// success. Unless noise is nil, it replaces each member's noise for new measurements.
func (p *Proposer) score(ctx context.Context, b *beliefs, noise func(gp.Field) gp.Field) (search.Score, error) {
	if err := p.imagine(ctx, b); err != nil {
		return nil, err
	}
	rng := p.stream(forPolicy, p.Count)
	scores, weights := make([]search.Score, len(b.imagined)), make([]float64, len(b.imagined))
	for m, post := range b.imagined {
		if noise != nil {
			post = post.WithNoise(noise(post.Noise))
		}
		belief := policy.Belief{Posterior: post, Visited: b.visited, Warp: &b.model.Warp, Domain: &b.domain, Rand: rng, Cores: p.Cores, Members: len(b.imagined), Step: p.Count}
		var err error
		if scores[m], err = p.policyNow().Build(ctx, belief); err != nil {
			return nil, err
		}
		weights[m] = b.model.Members[m].Weight
	}
	return p.policyNow().Kind.Weigh(p.policyNow().Kind.Average(scores, weights), b.success), nil
}
