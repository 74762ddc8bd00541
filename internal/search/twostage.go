package search

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/space"
)

// TwoStage is [Maximize] for a score whose At costs far more than the estimate in its Block.
// It scores the best candidates of different hills in full, and climbs briefly from the best two.
func TwoStage(ctx context.Context, task Task) Found {
	const climbs, evaluations = 2, 16 // each evaluation is itself dozens of searches
	if task.Listed != nil {
		task.Climbs *= 4
		return Maximize(ctx, task)
	}
	s := &searcher{Task: task, ctx: ctx, scorers: make([]Scorer, task.Cores)}
	ranked := s.screen(s.Domain.Candidates(task.Candidates, s.Rand))
	starts := s.apart(ranked, s.Climbs)
	s.rescore(starts)
	starts = starts[:min(climbs, len(starts))]
	parallel.For(s.Cores, len(starts), func(worker, i int) {
		starts[i] = s.climb(&rationed{s.scorer(worker), evaluations}, starts[i].X)
	})
	return s.bestOf(slices.Concat(s.bestAllowed(starts, climbs), s.bestAllowed(ranked, 1)))
}

// Ascend moves x uphill along the ordered axes, taken as continuous, until the
// score stops rising by 1e-4 or has been evaluated that often. It returns the score there.
func (d *Domain) Ascend(ctx context.Context, scorer Scorer, x []float64, evaluations int) float64 {
	s := searcher{Task: Task{Domain: *d}, ctx: ctx}
	return s.ascend(&rationed{scorer, evaluations}, x, func(axis *space.Axis) bool { return !axis.Categorical() })
}

// Apart returns the first few ranked points that lie on different hills.
func (d *Domain) Apart(ranked []Found, count int) []Found {
	return (&searcher{Task: Task{Domain: *d}}).apart(ranked, count)
}

// rationed is a Scorer that ends a climb, by having no value, once its evaluations are spent.
type rationed struct {
	Scorer
	left int
}

func (r *rationed) At(x, gradient []float64) float64 {
	if r.left--; r.left < 0 {
		return math.NaN()
	}
	return r.Scorer.At(x, gradient)
}
