package propose

import (
	"context"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// mostClassified is how many failed trials, and how many complete ones, tell where trials fail.
// The classifier factorises their matrix 40 times, which at this size takes about as long as the search.
const mostClassified = 160

// successExponent is the power to which the probability of success is raised. At an even chance it divides a gain by 8.
const successExponent = 3

// latelyFailed returns the failed points that the search steers away from. It repeats none of the others either.
func (p *Proposer) latelyFailed() [][]float64 { return p.Failed[max(len(p.Failed)-mostClassified, 0):] }

// fitSuccess scores how surely a point lies outside any region where trials fail, as a logarithm. It is nil while none has failed.
//
// The score is a power of that probability. Past a cliff the model of the results
// sees only promise, and with the probability alone most trials would go over the edge.
func (p *Proposer) fitSuccess(ctx context.Context, b *surrogate) (search.Score, error) {
	if len(p.Failed) == 0 {
		return nil, nil
	}
	latestFirst := upTo(len(b.held))
	slices.Reverse(latestFirst)
	best := slices.DeleteFunc(slices.Clone(b.contenders), func(i int) bool { return i >= len(b.held) }) // a projection has not succeeded
	chosen := union(mostClassified, best[:min(mostClassified/2, len(best))], latestFirst)
	points := slices.Concat(pick(b.points, chosen), p.latelyFailed())
	succeeded := make([]bool, len(points))
	for i := range chosen {
		succeeded[i] = true
	}
	post, err := gp.Classify(ctx, points, succeeded, p.Complete.Categorical)
	if err != nil {
		return nil, err
	}
	return policy.LogChanceAbove(post, 0, successExponent), nil
}
