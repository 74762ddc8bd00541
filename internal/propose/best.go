package propose

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/space"
)

// Why there may be no recommendation.
var (
	ErrNoneInside = errors.New("no complete trial is within the bounds")
	ErrNoneOnAll  = errors.New("no settings have a result on every workload")
	ErrInfeasible = errors.New("no trial is probably feasible")
)

// Choice is a complete trial, by its index among them, and the belief there. It has no score.
type Choice struct {
	// Index is -1 for a point that has not been tried.
	Index int
	X     []float64
	Prediction
	// Workloads is nil in a study with none.
	Workloads *Breakdown
}

// Front returns the probably feasible trials that the model believes no other to beat
// in every objective, the best in the first objective first. There is at least one result.
func (p *Proposer) Front(ctx context.Context) (front []Choice, err error) {
	if p.Workloads != nil {
		return p.recommendAveraged(ctx, func(averaged *Proposer) ([]Choice, error) { return averaged.Front(ctx) })
	}
	b, err := p.recommending(ctx)
	if err != nil {
		return nil, err
	}
	if len(b.merits[0]) == 1 {
		best, err := p.Best(ctx)
		return []Choice{best}, err
	}
	var members []int
	seen, best := map[string]bool{}, p.bestReadings(b)
	for _, i := range b.front() {
		if key := space.Key(b.points[i]); !seen[key] {
			seen[key], members = true, append(members, best[key])
		}
	}
	for part := range slices.Chunk(members, predictedAtOnce) {
		for g, prediction := range b.predictEach(pick(b.points, part), nil) {
			front = append(front, b.choice(part[g], prediction))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return front, nil
}

// Best returns the probably feasible trial that the model believes best. There is at least one result.
func (p *Proposer) Best(ctx context.Context) (Choice, error) {
	if p.Workloads != nil {
		return p.bestAveraged(ctx)
	}
	b, err := p.recommending(ctx)
	if err != nil {
		return Choice{}, err
	}
	i := p.bestReadings(b)[space.Key(b.points[p.leader(b)])]
	choice := b.choice(i, b.predict(b.points[i], math.NaN()))
	if choice.Index >= 0 && len(b.merits[0]) == 1 && p.Target == nil {
		b.allowForSelection(i, choice.Estimates[0], p.Cores)
	}
	return p.refine(ctx, b, choice)
}

func (p *Proposer) recommending(ctx context.Context) (*surrogate, error) {
	b, err := p.fitted(ctx)
	if err == nil && len(b.merits[0]) > 1 && len(b.held) < len(p.Complete.Y) {
		b, err = p.widened(ctx, b)
	}
	switch {
	case err != nil:
		return nil, err
	case !slices.ContainsFunc(b.held, p.recommendable) && (!p.Untried || len(b.points) == len(b.held)):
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

// bestReadings returns, by the key of each contender's point, the one of the replicates there that has the best reading.
func (p *Proposer) bestReadings(b *surrogate) map[string]int {
	best := make(map[string]int, len(b.contenders))
	for _, i := range b.contenders {
		key := space.Key(b.points[i])
		if other, seen := best[key]; !seen || max(i, other) < len(b.held) && p.merit(p.Complete.Y[b.held[i]]) > p.merit(p.Complete.Y[b.held[other]]) {
			best[key] = i
		}
	}
	return best
}

// choice returns the i-th of the points, with the prediction there.
func (b *surrogate) choice(i int, prediction Prediction) Choice {
	if i >= len(b.held) {
		return Choice{Index: -1, X: b.points[i], Prediction: prediction}
	}
	if !math.IsNaN(prediction.Feasible) {
		prediction.Feasible = b.chances[i]
	}
	return Choice{Index: b.held[i], X: b.points[i], Prediction: prediction}
}

// allowForSelection lowers the interval of the i-th observation, which was picked for looking the best. Of k points
// that might as well have been, one would fall outside its interval k times as often, so the lower tail is split among them (Bonferroni).
// Until the model beats luck, all the results may be noise about their average, so the interval reaches that of the average too.
func (b *surrogate) allowForSelection(i int, estimate *gp.Estimate, cores int) {
	const mostRivals = 20 // each costs a prediction; more would move the end little
	model := b.model.Predictive()
	if !model.Sampled() {
		return
	}
	at, rivals := model.At(b.points[i]), 1.0
	for _, other := range b.contenders[:min(mostRivals, len(b.contenders))] {
		if lead, deviation := model.Difference(b.points[i], b.points[other]); lead < deviation && !slices.Equal(b.points[i], b.points[other]) {
			rivals++
		}
	}
	lower := at.Mean - model.Reach(gp.Tail/rivals)*math.Sqrt(at.Variance)
	if first := &b.outcomes[0]; !first.stated && first.Formula == nil && !b.model.Validate(cores).BeatsLuck() {
		lower = min(lower, -model.Reach(gp.Tail)/math.Sqrt(float64(len(b.held)))) // standardised results average 0
	}
	estimate.Lower = model.Warp.Invert(lower)
	estimate.MeasurementLower = min(estimate.MeasurementLower, estimate.Lower)
}
