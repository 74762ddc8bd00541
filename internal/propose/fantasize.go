package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// fantasy is the models after they have also "observed" their own means at the failed
// points and then at the first pending ones, which leaves nothing to learn there.
type fantasy struct {
	members []*gp.Posterior // of the first outcome
	// pending counts the pending points that they have observed, and thinned the first ones, of which those are a sample.
	pending, thinned int
	// visited indexes the observations, real or fantasized, that could be recommended.
	visited []int
	// success scores the log chance that a trial will not fail. It is nil while none has.
	success search.Score
}

// fantasized returns the pending points that the models are to observe: all of the largest batch. Of more, they
// take an even sample of so many of the first, and then the rest. The search keeps clear of all.
func (p *Proposer) fantasized() (points [][]float64, thinned int) {
	const most, latest = 1024, 256 // the sample is taken anew after that many
	if len(p.Pending) <= most {
		return p.Pending, 0
	}
	thinned = len(p.Pending) / latest * latest
	for g := range most - latest {
		points = append(points, p.Pending[g*thinned/(most-latest)])
	}
	return append(points, p.Pending[thinned:]...), thinned
}

// fantasize brings the fantasy up to date with the pending points.
func (p *Proposer) fantasize(ctx context.Context, b *surrogate) error {
	pending, thinned := p.fantasized()
	if b.fantasy == nil || b.thinned != thinned {
		success, err := p.fitSuccess(ctx, b)
		if err != nil {
			return err
		}
		b.fantasy = &fantasy{visited: slices.Clone(b.contenders), success: success, thinned: thinned}
		if len(b.visited) == 0 && !slices.ContainsFunc(b.outcomes, func(m modelled) bool { return m.Limits != nil && m.model != nil }) {
			b.visited = upTo(len(b.points)) // no limit has been measured, so there is only the objective to go by
		}
		for _, member := range b.model.Members {
			b.members = append(b.members, member.Posterior)
		}
		for o, m := range b.outcomes {
			if m.model != nil {
				b.outcomes[o].fantasized = m.model.Members[0].Posterior
			}
		}
		b.observeProjections()
		b.observe(p.latelyFailed())
	}
	for g, x := range pending[b.pending:] {
		if len(b.visited) > 0 && p.Region.Holds(x) && p.inContext(x) && b.probablyFeasible(x) {
			b.visited = append(b.visited, len(b.members[0].Y)+g)
		}
	}
	b.observe(pending[b.pending:])
	b.pending = len(pending)
	return nil
}

func (b *surrogate) probablyFeasible(x []float64) bool {
	return !slices.ContainsFunc(b.outcomes, func(m modelled) bool { return m.Limits != nil && m.model != nil && m.chanceAt(x) < probable })
}

func (b *surrogate) observe(points [][]float64) {
	for o := range b.outcomes {
		m, measure := &b.outcomes[o], believed
		if m.Target != nil {
			measure = missed
		}
		if o == 0 {
			for i, post := range b.members {
				b.members[i] = post.ExtendBy(points, measure)
			}
			m.fantasized = b.members[0]
		} else if m.model != nil {
			m.fantasized = m.fantasized.ExtendBy(points, measure)
		}
	}
}

// logChance scores the log probability that a trial succeeds and keeps to the limits. It is nil if that is certain.
func (b *surrogate) logChance() search.Score {
	var chances []search.Score
	if b.success != nil {
		chances = append(chances, b.success)
	}
	for _, m := range b.outcomes {
		if m.Limits != nil && m.model != nil {
			low, high := m.bounds(m.model)
			chances = append(chances, policy.LogChanceWithin(m.fantasized, low, high))
		}
	}
	if chances == nil {
		return nil
	}
	return policy.Sum(chances...)
}

// believed treats the mean as known. Known exactly, even under noise: that keeps a batch apart.
func believed(_ int, at gp.Marginal) (y, noise float64) {
	const allButExact = 1e-6 // a deviation of a thousandth of the results', which keeps the matrix well conditioned
	return at.Mean, min(at.Noise, allButExact)
}

// missed is for a target, where the mean would count as a perfect match and leave nothing to gain.
// Points miss by a deviation, above and below in turn, so that a batch brackets the target.
func missed(i int, at gp.Marginal) (y, noise float64) {
	y, noise = believed(i, at)
	return y + float64(1-2*(i%2))*math.Sqrt(at.Variance), noise
}
