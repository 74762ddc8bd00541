package propose

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// byScore returns the untried point that the policy scores highest.
func (p *Proposer) byScore(ctx context.Context) (Suggestion, error) {
	b, err := p.fitted(ctx)
	if err != nil {
		return Suggestion{}, err
	}
	var stated func(gp.Field) gp.Field
	if p.Pool != nil && p.Pool.Noisy {
		stated = func(own gp.Field) gp.Field { return poolNoise{own, p.Pool, b.model.Warp.Unit()} }
	}
	s, err := p.score(ctx, b, stated)
	if err != nil {
		return Suggestion{}, err
	}
	task := search.Task{Domain: b.domain, Score: s.score, Cores: p.Cores, Rand: p.stream(forSearch, p.Count)}
	task.Candidates, task.Climbs = effort(len(b.members[0].Y))
	task = task.Scaled(batchShare(len(b.points), b.pending))
	gap := p.batchGap()
	task.Allowed = func(x []float64) bool { return p.allowed(x) && p.Space.Clearance(x, p.Pending) >= gap }
	found := s.Search(ctx, task)
	if found.X == nil && len(p.Pending) > 0 {
		task.Allowed, task.Listed = p.allowed, b.domain.Listed
		found = s.Search(ctx, task)
	}
	switch {
	case found.X == nil:
		return Suggestion{X: p.random(), Policy: Random}, nil
	case math.IsInf(found.Score, 0):
		return Suggestion{}, errors.New("the policy gave no finite score")
	case p.polished(b, found.Score):
		x, away, err := p.restart(ctx, b, task)
		if err != nil || x == nil {
			return p.suggestion(b, s.Policy, found), err
		}
		suggestion := p.suggestion(b, s.Policy, search.Found{X: x, Score: s.score().At(x, nil)})
		if away {
			suggestion.Notes = append(slices.Clip(suggestion.Notes), "away from the best, which has little left to gain")
		}
		return suggestion, nil
	case p.Replicates && task.Listed == nil:
		found = repeatIfAsGood(found, task)
	}
	return p.suggestion(b, s.Policy, found), nil
}

// repeatIfAsGood returns a promising point that has been tried, if it scores all but as well as what
// was found. A search that may repeat a point would otherwise only ever land next to it.
func repeatIfAsGood(found search.Found, task search.Task) search.Found {
	const allBut = 0.05 // of a logarithm: 5% of the gain
	scorer, enough := task.Score(), found.Score-allBut
	for _, x := range task.Around {
		rounded := slices.Clone(x)
		task.Confine(rounded)
		if task.Round(rounded); slices.Equal(rounded, x) && task.Allowed(x) {
			if score := scorer.At(x, nil); score >= enough {
				found, enough = search.Found{X: rounded, Score: score}, score
			}
		}
	}
	return found
}

// suggestion describes the point that a policy found.
func (p *Proposer) suggestion(b *surrogate, by policy.Policy, found search.Found) Suggestion {
	prediction := b.predict(found.X, p.Pool.noiseAt(found.X))
	prediction.Score = by.Kind.Report(found.Score, &b.model.Warp)
	return Suggestion{X: found.X, Prediction: &prediction, Policy: by.Name, Notes: b.notes}
}

// effort returns how many candidates to screen and how many to climb from. Each costs O(n²).
func effort(observations int) (candidates, climbs int) {
	if observations <= 150 {
		return 1152, 6
	}
	return 768, 4
}

// batchShare returns the share of the usual effort that keeps the cost of a point level as a large batch grows. By then the
// best places are taken, and a rougher search finds a gap as well as a thorough one.
func batchShare(results, pending int) float64 {
	const thorough, overhead = 32, 150 // pending points; observations whose square costs as much as the rest of a score
	return math.Pow(float64(results+overhead+thorough)/float64(results+overhead+max(pending, thorough)), 2)
}

// batchGap returns how far a new point keeps from pending ones: a twentieth of the
// range, or less when that many points would crowd the space.
func (p *Proposer) batchGap() float64 {
	return min(0.05, 0.25*math.Pow(float64(len(p.Pending)+1), -1/float64(max(p.Space.Free(), 1))))
}
