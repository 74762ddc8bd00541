package propose

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lode/lode/internal/policy"
)

// Why there may be no recommendation.
var (
	ErrNoneInside = errors.New("no complete trial is within the bounds")
	ErrInfeasible = errors.New("no trial is probably feasible")
)

// Choice is a complete trial, by its index among them, and the belief there. It has no score.
type Choice struct {
	Index int
	Prediction
}

// Front returns the probably feasible trials that the model believes no other to beat
// in every objective, the best in the first objective first. There is at least one result.
func (p *Proposer) Front(ctx context.Context) (front []Choice, err error) {
	b, err := p.recommending(ctx)
	if err != nil {
		return nil, err
	}
	if len(b.merits[0]) == 1 {
		return []Choice{p.choice(b, p.leader(b))}, nil
	}
	for _, i := range b.front() {
		if !slices.ContainsFunc(front, func(c Choice) bool { return slices.Equal(p.Complete.X[c.Index], b.points[i]) }) {
			front = append(front, p.choice(b, i))
		}
	}
	return front, nil
}

// Best returns the probably feasible trial that the model believes best. There is at least one result.
func (p *Proposer) Best(ctx context.Context) (Choice, error) {
	b, err := p.recommending(ctx)
	if err != nil {
		return Choice{}, err
	}
	return p.choice(b, p.leader(b)), nil
}

func (p *Proposer) recommending(ctx context.Context) (*surrogate, error) {
	b, err := p.fitted(ctx)
	switch {
	case err != nil:
		return nil, err
	case !slices.ContainsFunc(b.held, p.recommendable):
		return nil, ErrNoneInside
	case len(b.contenders) == 0:
		return nil, ErrInfeasible
	default:
		return b, nil
	}
}

// leader returns the best contender. With several objectives that is the one that covers the most
// hypervolume by itself, and for a target under noise the one that is expected to miss by the least.
func (p *Proposer) leader(b *surrogate) int {
	const nearTarget = 20 // contenders whose miss is worked out, at O(n²) each; the rest have means further off
	switch {
	case len(b.merits[0]) > 1:
		front := b.front()
		reference, spans := b.reference()
		return front[least(1, len(front), func(g int) (minusLogVolume float64) {
			for j, merit := range b.merits[front[g]] {
				minusLogVolume -= math.Log(max((merit-reference[j])/spans[j], 1e-9))
			}
			return minusLogVolume
		})[0]]
	case p.Target != nil && !b.outcomes[0].exact():
		return b.contenders[least(1, min(nearTarget, len(b.contenders)), func(g int) float64 {
			at := b.model.At(b.points[b.contenders[g]])
			return policy.ExpectedMiss(&at, b.model.Warp.Apply(*p.Target))
		})[0]]
	default:
		return b.contenders[0]
	}
}

// choice returns the i-th observation, or of the replicates at its point the one with the best reading.
func (p *Proposer) choice(b *surrogate, i int) Choice {
	for _, other := range b.contenders {
		if slices.Equal(b.points[other], b.points[i]) && p.merit(p.Complete.Y[b.held[other]]) > p.merit(p.Complete.Y[b.held[i]]) {
			i = other
		}
	}
	prediction := b.predict(b.points[i], math.NaN())
	if !math.IsNaN(prediction.Feasible) {
		prediction.Feasible = b.chances[i]
	}
	return Choice{b.held[i], prediction}
}
