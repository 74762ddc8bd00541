package propose

import (
	"context"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/pareto"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// What takes the place of the policy while nothing is feasible, and with several objectives.
const (
	feasibility = "feasibility"
	hypervolume = "hypervolume"
	scalarized  = "scalarized"
)

// scoring is a score, and the policy that it stands for.
type scoring struct {
	policy.Policy
	score search.Score
}

// score returns the score of the next point, weighed by its chance of succeeding and being feasible, and by its cost.
// Unless noise is nil, it replaces the first outcome's noise for new measurements.
func (p *Proposer) score(ctx context.Context, b *surrogate, noise func(gp.Field) gp.Field) (s scoring, err error) {
	if err := p.fantasize(ctx, b); err != nil {
		return s, err
	}
	chance := b.logChance()
	s.Policy = p.Policy
	switch {
	case len(b.visited) == 0 && chance != nil:
		s.Name, s.Kind, s.score, chance = feasibility, policy.LogPlain, chance, nil
	case len(b.merits[0]) > 1:
		s.Kind = policy.LogPlain
		s.Name, s.score = p.volumeGain(b)
	default:
		if s.score, err = p.averaged(ctx, b, s.Policy, noise); err != nil {
			return s, err
		}
	}
	s.score = p.perCost(b, s.Kind.Weigh(s.score, chance))
	return s, nil
}

// averaged returns a policy's score, averaged over the model's members.
func (p *Proposer) averaged(ctx context.Context, b *surrogate, chosen policy.Policy, noise func(gp.Field) gp.Field) (search.Score, error) {
	belief := policy.Belief{
		Visited: b.visited, Warp: &b.model.Warp, Domain: &b.domain,
		Rand: p.stream(forPolicy, p.Count), Cores: p.Cores, Members: len(b.members), Step: p.Count,
	}
	scores, weights := make([]search.Score, len(b.members)), make([]float64, len(b.members))
	for m, post := range b.members {
		if belief.Posterior, belief.Unfantasized = post, b.model.Members[m].Posterior; noise != nil {
			belief.Posterior = post.WithNoise(noise(post.Noise))
		}
		var err error
		if scores[m], err = chosen.Build(ctx, belief); err != nil {
			return nil, err
		}
		weights[m] = b.model.Members[m].Weight
	}
	return chosen.Kind.Average(scores, weights), nil
}

// volumeGain returns the expected gain in hypervolume. Where the exact sum has too many
// terms, it returns the gain beyond the front in a few directions, drawn anew for each trial.
func (p *Proposer) volumeGain(b *surrogate) (name string, score search.Score) {
	const mostObjectives, mostBoxes, directions = 4, 2000, 16 // boxes grow as the front's size to the power of half the objectives, and each is a term of every score
	var objectives []policy.Objective
	means := make([][]float64, len(b.visited))
	for _, m := range b.objectives() {
		objectives = append(objectives, policy.Objective{Posterior: m.fantasized, Warp: &m.model.Warp, Target: m.Target})
		for g, i := range b.visited {
			means[g] = append(means[g], m.merit(m.model.Warp.Invert(m.fantasized.Fitted(i))))
		}
	}
	front := pick(means, pareto.Front(means))
	reference, spans := b.reference()
	if len(objectives) <= mostObjectives {
		if boxes := pareto.Unclaimed(front, reference, mostBoxes); boxes != nil {
			return hypervolume, policy.VolumeGain(objectives, boxes)
		}
	}
	return scalarized, policy.VolumeGain(objectives, pareto.Corners(front, reference, spans, directions, p.stream(forPolicy, p.Count)))
}
