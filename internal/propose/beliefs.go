package propose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
)

// beliefs is the fitted model, and what the search makes of it.
type beliefs struct {
	model *gp.Model
	notes []string
	// held gives, for each of the model's observations, its index among the complete trials.
	held []int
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
	b, config := &beliefs{held: p.relevant(ctx)}, p.Model
	data := p.Complete.Pick(b.held)
	if config.Exact() && p.repeatsDisagree(data) {
		config.Noise = nil
		b.notes = append(b.notes, "repeats of a point differ, which contradicts noise: 0, so the noise is learned")
	}
	config.Seed = p.stream(forModel, 0).Uint64()
	var err error
	if b.model, err = gp.Fit(ctx, data, config, p.Cores); err != nil && ctx.Err() == nil {
		b.notes = append(b.notes, "default hyperparameters, because the fit failed")
		b.model, err = gp.Unfitted(data, config)
	}
	if err != nil {
		return nil, err
	}
	if jitter := b.model.Members[0].Jitter; jitter > 0 {
		b.notes = append(b.notes, fmt.Sprintf("jitter of %.0e was added to the noise", jitter))
	}
	b.inside = p.ranked(b.model)
	if err := p.aim(ctx, b); err != nil {
		return nil, err
	}
	p.beliefs = b
	return b, nil
}

// repeatsDisagree reports whether two exact results at what is all but one point differ.
func (p *Proposer) repeatsDisagree(data gp.Data) bool {
	const samePoint, sameResult = 1e-9, 1e-6 // of the ranges
	tolerance := sameResult * (slices.Max(data.Y) - slices.Min(data.Y))
	exact := func(i int) bool { return data.Noise == nil || !(data.Noise[i] > 0) }
	for i, x := range data.X {
		for j, other := range data.X[:i] {
			if math.Abs(x[0]-other[0]) < samePoint && math.Abs(data.Y[i]-data.Y[j]) > tolerance &&
				exact(i) && exact(j) && p.Space.Distance(x, other) < samePoint {
				return true
			}
		}
	}
	return false
}

// merit returns how good a result is: the higher the better.
func (p *Proposer) merit(result float64) float64 {
	if p.Target != nil {
		return -math.Abs(result - *p.Target)
	}
	return result
}

// ranked returns the model's observations within the bounds, the best first.
// If there are none it ranks them all, since an improvement has to be on something.
func (p *Proposer) ranked(model *gp.Model) []int {
	points := model.Members[0].X.List
	order, merits := upTo(len(points)), make([]float64, len(points))
	for i := range merits {
		if merits[i] = model.Fitted(i); p.Target != nil {
			merits[i] = p.merit(model.Warp.Invert(merits[i]))
		}
	}
	if slices.ContainsFunc(points, p.Space.Inside) {
		order = slices.DeleteFunc(order, func(i int) bool { return !p.Space.Inside(points[i]) })
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(merits[j], merits[i]) })
	return order
}

// aim tells the search where to look closely and at what scale.
func (p *Proposer) aim(ctx context.Context, b *beliefs) (err error) {
	const promising = 5
	post := b.model.Members[0].Posterior
	b.domain = p.domain
	for _, i := range b.inside[:min(promising, len(b.inside))] {
		b.domain.Around = append(b.domain.Around, post.X.List[i])
	}
	if lengths := post.Summary().Lengthscales; lengths != nil {
		b.domain.Scales = make([]float64, len(lengths))
		for k, length := range lengths {
			b.domain.Scales[k] = min(length, 1)
		}
	}
	if len(b.domain.Listed) > mostScored {
		b.domain.Listed, err = p.shortlist(ctx, b)
	}
	return err
}

// upTo returns the indexes below count.
func upTo(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
