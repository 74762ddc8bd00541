package search

import (
	"context"
	"slices"

	"github.com/lode/lode/internal/parallel"
)

const (
	// SwarmSize is the number of particles, and so of scores in a step.
	SwarmSize = 24
	// StepsPerClimb is how many steps the swarm takes for each of a Task's Climbs.
	StepsPerClimb = 10
)

// Swarm is [Maximize] for a score with no gradient. The best candidates become particles, each drawn to
// the best point that it has seen and to the best that its two neighbours in a ring have.
func Swarm(ctx context.Context, task Task) Found {
	if task.Listed != nil {
		return Maximize(ctx, task)
	}
	s := &searcher{Task: task, ctx: ctx, scorers: make([]Scorer, task.Cores)}
	ranked := s.screen(s.Domain.Candidates(task.Candidates, s.Rand))
	swarm := s.release(ranked)
	for step := 0; step < StepsPerClimb*s.Climbs && len(swarm) > 0 && ctx.Err() == nil; step++ {
		ranked = append(ranked, s.fly(swarm)...)
	}
	slices.SortStableFunc(ranked, betterFirst)
	return s.bestOf(s.bestAllowed(ranked, max(s.Climbs, 1)))
}

// bestOf scores the finalists in full and returns the best, or nothing if there is none or the context has ended.
func (s *searcher) bestOf(finalists []Found) Found {
	if s.rescore(finalists); len(finalists) == 0 || s.ctx.Err() != nil {
		return Found{}
	}
	return finalists[0]
}

// rescore replaces estimates by full scores, and puts the best first.
func (s *searcher) rescore(found []Found) {
	parallel.For(s.Cores, len(found), func(worker, i int) { found[i].Score = orLowest(s.scorer(worker).At(found[i].X, nil)) })
	slices.SortStableFunc(found, betterFirst)
}

// particle flies between the steps of ordered axes, and is scored at the nearest point of the domain.
type particle struct {
	x, velocity []float64
	best        Found
}

// release starts the particles on different hills, as far as there are that many.
func (s *searcher) release(ranked []Found) (swarm []particle) {
	starts := s.apart(ranked, SwarmSize)
	starts = append(starts, ranked[:min(SwarmSize-len(starts), len(ranked))]...)
	for _, start := range starts {
		p := particle{x: slices.Clone(start.X), velocity: make([]float64, len(start.X)), best: start}
		for k := range p.velocity {
			p.velocity[k] = 0.1 * s.Scales[k] * s.Rand.NormFloat64()
		}
		swarm = append(swarm, p)
	}
	return swarm
}

// fly moves every particle once, and returns the places that bettered a particle's best.
func (s *searcher) fly(swarm []particle) (better []Found) {
	places, scores := s.Space.NewPoints(len(swarm)), make([]float64, len(swarm))
	for i := range swarm {
		ring := []Found{swarm[i].best, swarm[(i+1)%len(swarm)].best, swarm[(i+len(swarm)-1)%len(swarm)].best}
		s.move(&swarm[i], slices.MinFunc(ring, betterFirst).X)
		copy(places[i], swarm[i].x)
		if !s.Confine(places[i]) {
			copy(places[i], swarm[i].best.X)
		}
	}
	const share = SwarmSize / 2 // fixed, since rounding may depend on the size of a block
	parallel.For(s.Cores, (len(swarm)+share-1)/share, func(worker, part int) {
		from, to := part*share, min((part+1)*share, len(swarm))
		s.scorer(worker).Block(scores[from:to], places[from:to])
	})
	for i, score := range scores {
		if score > swarm[i].best.Score {
			swarm[i].best = Found{places[i], score}
			better = append(better, swarm[i].best)
		}
	}
	return better
}

// move takes one step, with Clerc and Kennedy's (2002) coefficients. A category has no
// velocity: it is copied from either best point, or now and then drawn anew.
func (s *searcher) move(p *particle, leader []float64) {
	const inertia, pull, mutation = 0.7298, 1.496, 0.1
	for k := range p.x {
		own, social := s.Rand.Float64(), s.Rand.Float64()
		switch axis := &s.Space[k]; {
		case !axis.Categorical():
			p.velocity[k] = inertia*p.velocity[k] + pull*(own*(p.best.X[k]-p.x[k])+social*(leader[k]-p.x[k]))
			if p.x[k] += p.velocity[k]; p.x[k] < s.Low[k] || p.x[k] > s.High[k] {
				p.x[k], p.velocity[k] = min(max(p.x[k], s.Low[k]), s.High[k]), 0
			}
		case own < mutation:
			p.x[k] = axis.Draw(social)
		case social < 0.5:
			p.x[k] = leader[k]
		default:
			p.x[k] = p.best.X[k]
		}
	}
}
