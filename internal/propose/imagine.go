package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// mostFailed is how many failed trials, the latest, the search steers away from. It repeats none.
const mostFailed = 400

// imagine brings the imagined posteriors up to date with the pending points.
func (p *Proposer) imagine(ctx context.Context, b *beliefs) error {
	if b.imagined == nil {
		failed := p.Failed[max(len(p.Failed)-mostFailed, 0):]
		success, err := p.fitSuccess(ctx, b.model.Members[0].X.List, failed)
		if err != nil {
			return err
		}
		b.success, b.visited = success, slices.Clone(b.inside)
		for _, member := range b.model.Members {
			b.imagined = append(b.imagined, member.ExtendBy(failed, believed))
		}
	}
	fresh, measure := p.Pending[b.pending:], believed
	if p.Target != nil {
		measure = missed
	}
	for i := range fresh {
		b.visited = append(b.visited, len(b.imagined[0].Y)+i)
	}
	for m, post := range b.imagined {
		b.imagined[m] = post.ExtendBy(fresh, measure)
	}
	b.pending = len(p.Pending)
	return nil
}

// believed treats the mean as known. Known exactly, even under noise: that keeps a batch apart.
func believed(_ int, at gp.Local) (y, noise float64) {
	const allButExact = 1e-6
	return at.Mean, min(at.Noise, allButExact)
}

// missed is for a target, where the mean would count as a perfect match and leave nothing to gain.
// Points miss by a deviation, above and below in turn, so that a batch brackets the target.
func missed(i int, at gp.Local) (y, noise float64) {
	y, noise = believed(i, at)
	return y + float64(1-2*(i%2))*math.Sqrt(at.Variance), noise
}

// fitSuccess regresses on 1 for a complete trial and -1 for a failed one. Failures that
// cluster become a region to avoid, and scattered ones become noise, which avoids nothing.
func (p *Proposer) fitSuccess(ctx context.Context, complete, failed [][]float64) (search.Score, error) {
	if len(failed) == 0 {
		return nil, nil
	}
	data := gp.Data{
		X:           slices.Concat(complete, failed),
		Y:           slices.Concat(slices.Repeat([]float64{1}, len(complete)), slices.Repeat([]float64{-1}, len(failed))),
		Categorical: p.Complete.Categorical,
	}
	model, err := gp.Fit(ctx, data, gp.Config{Shapes: []gp.Shape{{Smoothness: gp.Matern32}}}, p.Cores)
	if err != nil {
		return nil, err
	}
	return policy.LogChanceAbove(model.Members[0].Posterior, model.Warp.Apply(0)), nil
}
