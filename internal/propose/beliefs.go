package propose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// beliefs is the fitted model, and what the search makes of it.
type beliefs struct {
	model *gp.Model
	notes []string
	// inside indexes the model's observations that lie within today's bounds, the best first.
	inside []int
	domain search.Domain

	// imagined holds each member of the model after it has also "observed" its own mean at
	// the failed points and then at the first pending ones, which leaves nothing to learn there.
	imagined []*gp.Posterior
	pending  int
	visited  []int
	// success scores the log chance that a trial will not fail. It is nil while none has.
	success search.Score
}

// believe fits the model, if that is still to do. There is at least one result.
func (p *Proposer) believe(ctx context.Context) (*beliefs, error) {
	if p.beliefs != nil {
		return p.beliefs, nil
	}
	b, config := &beliefs{domain: p.domain}, p.Model
	if config.Exact() && p.repeatsDisagree() {
		config.Noise = nil
		b.notes = append(b.notes, "repeats of a point differ, which contradicts noise: 0, so the noise is learned")
	}
	config.Seed = p.stream(forModel, 0).Uint64()
	var err error
	if b.model, err = gp.Fit(ctx, p.Complete, config, p.Cores); err != nil && ctx.Err() == nil {
		b.notes = append(b.notes, "default hyperparameters, because the fit failed")
		b.model, err = gp.Unfitted(p.Complete, config)
	}
	if err != nil {
		return nil, err
	}
	if jitter := b.model.Members[0].Jitter; jitter > 0 {
		b.notes = append(b.notes, fmt.Sprintf("jitter of %.0e was added to the noise", jitter))
	}
	b.rank()
	p.beliefs = b
	return b, nil
}

// repeatsDisagree reports whether two exact results at what is all but one point differ.
func (p *Proposer) repeatsDisagree() bool {
	const samePoint, sameResult = 1e-9, 1e-6 // of the ranges
	data := p.Complete
	tolerance := sameResult * (slices.Max(data.Y) - slices.Min(data.Y))
	exact := func(i int) bool { return data.Noise == nil || !(data.Noise[i] > 0) }
	for i := range data.X {
		for j := range i {
			if math.Abs(data.Y[i]-data.Y[j]) > tolerance && exact(i) && exact(j) && p.Space.Distance(data.X[i], data.X[j]) < samePoint {
				return true
			}
		}
	}
	return false
}

// rank orders the observations, and tells the search where to look closely and at what scale.
func (b *beliefs) rank() {
	const promising = 5
	post := b.model.Members[0].Posterior
	var outside []int
	for i, x := range post.X.List {
		if b.domain.Space.Inside(x) {
			b.inside = append(b.inside, i)
		} else {
			outside = append(outside, i)
		}
	}
	if b.inside == nil {
		b.inside = outside // an improvement has to be on something
	}
	slices.SortStableFunc(b.inside, func(i, j int) int { return cmp.Compare(post.Fitted(j), post.Fitted(i)) })
	for _, i := range b.inside[:min(promising, len(b.inside))] {
		b.domain.Around = append(b.domain.Around, post.X.List[i])
	}
	if lengths := post.Summary().Lengthscales; lengths != nil {
		b.domain.Scales = make([]float64, len(lengths))
		for k, length := range lengths {
			b.domain.Scales[k] = min(length, 1)
		}
	}
}

// imagine brings the imagined posteriors up to date with the pending points.
func (p *Proposer) imagine(ctx context.Context, b *beliefs) error {
	if b.imagined == nil {
		success, err := p.fitSuccess(ctx)
		if err != nil {
			return err
		}
		b.success, b.visited = success, slices.Clone(b.inside)
		for _, member := range b.model.Members {
			b.imagined = append(b.imagined, member.Posterior)
		}
		for _, x := range p.Failed {
			b.observeMean(x)
		}
	}
	for _, x := range p.Pending[b.pending:] {
		b.visited = append(b.visited, len(b.imagined[0].Y))
		b.observeMean(x)
		b.pending++
	}
	return nil
}

// observeMean treats the mean at x as known. Known exactly, even under noise: that keeps a batch apart.
func (b *beliefs) observeMean(x []float64) {
	const allButExact = 1e-6
	for m, post := range b.imagined {
		at := post.Probe(gp.Anchors{}).At(x)
		b.imagined[m] = post.Extend(x, at.Mean, min(at.Noise, allButExact))
	}
}

// fitSuccess regresses on 1 for a complete trial and -1 for a failed one. Failures that
// cluster become a region to avoid, and scattered ones become noise, which avoids nothing.
func (p *Proposer) fitSuccess(ctx context.Context) (search.Score, error) {
	if len(p.Failed) == 0 {
		return nil, nil
	}
	data := gp.Data{
		X:           slices.Concat(p.Complete.X, p.Failed),
		Y:           slices.Concat(slices.Repeat([]float64{1}, len(p.Complete.X)), slices.Repeat([]float64{-1}, len(p.Failed))),
		Categorical: p.Complete.Categorical,
	}
	model, err := gp.Fit(ctx, data, gp.Config{Shapes: []gp.Shape{{Smoothness: gp.Matern32}}}, p.Cores)
	if err != nil {
		return nil, err
	}
	return policy.LogChanceAbove(model.Members[0].Posterior, model.Warp.Apply(0)), nil
}
