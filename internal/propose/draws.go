package propose

import (
	"context"
	"math"

	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// draws holds what a policy of independent draws has worked out ahead.
type draws struct {
	*drawers
	success search.Score
	// until is the number of the first trial that is not expected, and ahead holds the draws for those before it.
	until int
	ahead map[int]drawn
}

type drawn struct {
	search.Found
	err error
}

// Expect says that Next is about to be called count times, so that independent draws can run in parallel.
func (p *Proposer) Expect(count int) { p.draws.until = p.Count + count }

// byDraw returns the best untried point of this trial's own draw. The draw is first searched as
// if nothing were pending, so that it depends on no other, and again if that gives a pending point.
func (p *Proposer) byDraw(ctx context.Context) (Suggestion, error) {
	b, err := p.fitted(ctx)
	if err != nil {
		return Suggestion{}, err
	}
	if p.draws.drawers == nil {
		if p.draws.success, err = p.fitSuccess(ctx, b); err != nil {
			return Suggestion{}, err
		}
		p.draws.drawers = newDrawers(p.Policy, b, b.model)
	}
	if _, ready := p.draws.ahead[p.Count]; !ready {
		if p.drawAhead(ctx); ctx.Err() != nil {
			p.draws.ahead = nil
			return Suggestion{}, ctx.Err()
		}
	}
	best := p.draws.ahead[p.Count]
	if best.X != nil && !p.allowed(best.X) {
		best = p.searchDraw(ctx, p.Count, p.Cores, p.allowed)
	}
	switch {
	case best.err != nil:
		return Suggestion{}, best.err
	case best.X == nil:
		return Suggestion{X: p.random(), Policy: Random}, nil
	case math.IsInf(best.Score, 0):
		return Suggestion{}, policy.ErrNoOptimum
	}
	return p.suggestion(b, p.Policy, best.Found), nil
}

// drawAhead searches the draws of this trial and of the others that are expected.
func (p *Proposer) drawAhead(ctx context.Context) {
	finished := p.failed
	if !p.Replicates {
		finished = keysOf(p.Complete.X, p.Failed)
	}
	ahead := make([]drawn, max(p.draws.until-p.Count, 1))
	parallel.For(p.Cores, len(ahead), func(_, i int) {
		if ctx.Err() == nil {
			ahead[i] = p.searchDraw(ctx, p.Count+i, max(p.Cores/len(ahead), 1), func(x []float64) bool { return !finished[space.Key(x)] })
		}
	})
	p.draws.ahead = make(map[int]drawn, len(ahead))
	for i, best := range ahead {
		p.draws.ahead[p.Count+i] = best
	}
}

func (p *Proposer) searchDraw(ctx context.Context, trial, cores int, allowed func([]float64) bool) drawn {
	task, err := p.draws.draw(p.stream(forSearch, trial), cores)
	if err != nil {
		return drawn{err: err}
	}
	task.Score, task.Allowed = p.Policy.Kind.Weigh(task.Score, p.draws.success), allowed
	return drawn{Found: p.Policy.Search(ctx, task)}
}
