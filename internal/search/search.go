// Package search maximises a score over a mixed space: it scores many candidates in blocks,
// then climbs from the best by gradient ascent and exact discrete moves in turn.
package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/parallel"
)

// Scorer evaluates a score. It may hold working memory, so it serves one goroutine.
type Scorer interface {
	// Block writes the score of each point. Where that is costly it may be an estimate, for screening.
	Block(scores []float64, points [][]float64)
	// At returns the score at x and, unless gradient is nil, writes its gradient there.
	// Ordered coordinates of x may lie between their steps.
	At(x, gradient []float64) float64
}

// Score makes a Scorer for each goroutine. All give the same values.
type Score func() Scorer

// Task is one maximisation. Its outcome does not depend on Cores.
type Task struct {
	Domain
	Score Score
	// Allowed says whether a point may be the answer. Nil allows all.
	Allowed func(x []float64) bool
	// Candidates and Climbs set the effort: how many points are screened, and from how many it climbs.
	Candidates, Climbs int
	Cores              int
	Rand               *rand.Rand
}

// Scaled returns the task with that share of its effort: fewer candidates, fewer climbs or none, and a sample of a long list.
func (t Task) Scaled(share float64) Task {
	if share >= 1 {
		return t
	}
	t.Candidates = max(int(share*float64(t.Candidates)), blockSize/3)
	if t.Climbs = int(share*float64(t.Climbs) + t.Rand.Float64()); t.Listed != nil {
		t.Listed, t.Climbs = t.Spread(max(int(share*float64(len(t.Listed))), t.Candidates), t.Rand), max(t.Climbs, 1)
	}
	return t
}

// Found is a point and its score.
type Found struct {
	X     []float64
	Score float64
}

// blockSize is how many candidates share one pass over the Cholesky factor.
const blockSize = 96

type searcher struct {
	Task
	ctx     context.Context
	scorers []Scorer // one a worker, made when first needed
}

// Maximize returns the best allowed point that it finds, rounded as it will be printed.
// X is nil if it finds none, or if ctx ends first.
func Maximize(ctx context.Context, task Task) Found {
	s := &searcher{Task: task, ctx: ctx, scorers: make([]Scorer, task.Cores)}
	var found []Found
	if s.Listed != nil {
		found = s.bestAllowed(s.screen(s.Listed), s.Climbs)
	} else {
		found = s.climbAll()
	}
	parallel.For(s.Cores, len(found), func(worker, i int) {
		found[i].Score = orLowest(s.scorer(worker).At(found[i].X, nil))
	})
	if len(found) == 0 || ctx.Err() != nil {
		return Found{}
	}
	return slices.MinFunc(found, betterFirst)
}

func (s *searcher) scorer(worker int) Scorer {
	if s.scorers[worker] == nil {
		s.scorers[worker] = s.Score()
	}
	return s.scorers[worker]
}

func (s *searcher) allows(x []float64) bool {
	return s.Region.Holds(x) && (s.Allowed == nil || s.Allowed(x))
}

func betterFirst(a, b Found) int { return cmp.Compare(b.Score, a.Score) }

func orLowest(score float64) float64 {
	if math.IsNaN(score) {
		return math.Inf(-1)
	}
	return score
}

// Scores returns the task's score at each of the points, with -Inf for NaN.
func Scores(ctx context.Context, task Task, points [][]float64) []float64 {
	return (&searcher{Task: task, ctx: ctx, scorers: make([]Scorer, task.Cores)}).scores(points)
}

func (s *searcher) scores(points [][]float64) []float64 {
	scores := make([]float64, len(points))
	parallel.For(s.Cores, (len(points)+blockSize-1)/blockSize, func(worker, block int) {
		if from, to := block*blockSize, min((block+1)*blockSize, len(points)); s.ctx.Err() == nil {
			s.scorer(worker).Block(scores[from:to], points[from:to])
		}
	})
	for i, score := range scores {
		scores[i] = orLowest(score)
	}
	return scores
}

// screen returns the points with their scores, the best first.
func (s *searcher) screen(points [][]float64) []Found {
	found := make([]Found, len(points))
	for i, score := range s.scores(points) {
		found[i] = Found{points[i], score}
	}
	slices.SortFunc(found, betterFirst)
	return found
}

// bestAllowed returns copies of the first few of the ranked points that are allowed once rounded.
func (s *searcher) bestAllowed(ranked []Found, count int) (best []Found) {
	for _, f := range ranked {
		if len(best) == count {
			break
		}
		if f.X = slices.Clone(f.X); s.Listed == nil {
			s.Round(f.X)
		}
		if s.allows(f.X) {
			best = append(best, f)
		}
	}
	return best
}

// climbAll returns the allowed ends of the climbs, and the best allowed candidates in case none is.
func (s *searcher) climbAll() []Found {
	nearby := s.screen(s.Nearby(s.Candidates/2, s.Rand))
	spread := s.screen(s.Spread(s.Candidates-len(nearby), s.Rand))
	starts := s.apart(nearby, (s.Climbs+1)/2)
	starts = append(starts, s.apart(spread, s.Climbs-len(starts))...)
	parallel.For(s.Cores, len(starts), func(worker, i int) { starts[i] = s.climb(s.scorer(worker), starts[i].X) })
	return slices.Concat(s.bestAllowed(starts, len(starts)), s.bestAllowed(nearby, 1), s.bestAllowed(spread, 1))
}

// apart returns the first few ranked points that are not so close as to climb the same hill.
func (s *searcher) apart(ranked []Found, count int) (chosen []Found) {
	const near = 0.15 // in scales, in every coordinate
	for _, f := range ranked {
		if len(chosen) == count {
			break
		}
		sameHill := func(other Found) bool {
			for k, v := range f.X {
				if math.Abs(v-other.X[k]) > near*s.Scales[k] {
					return false
				}
			}
			return true
		}
		if !slices.ContainsFunc(chosen, sameHill) {
			chosen = append(chosen, f)
		}
	}
	return chosen
}
