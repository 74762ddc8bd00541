package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
)

// Fitted is the model of one outcome.
type Fitted struct {
	// Model is nil if no trial has that result, or a formula gives it.
	*gp.Model
	// Trials holds the index of each of its observations among the complete trials.
	Trials []int
}

// Models returns that of each outcome. There is at least one result.
func (p *Proposer) Models(ctx context.Context) ([]Fitted, error) {
	models := make([]Fitted, 1+len(p.Others))
	if p.Workloads != nil {
		r, err := p.scoredRace(ctx)
		for o := 0; err == nil && o < len(models); o++ {
			if r.series[o].Formula == nil {
				models[o] = Fitted{r.series[o].model, r.series[o].held}
			}
		}
		return models, err
	}
	b, err := p.fitted(ctx)
	for o := 0; err == nil && o < len(models); o++ {
		if m := &b.outcomes[o]; m.Formula == nil {
			models[o] = Fitted{m.model, pick(b.held, m.observed)}
		}
	}
	return models, err
}

// LeaveOneOut returns each trial that the model holds, with its results
// as other trials alone predict them. There is at least one result.
func (p *Proposer) LeaveOneOut(ctx context.Context) ([]Choice, error) {
	models, err := p.Models(ctx)
	if err != nil {
		return nil, err
	}
	held := models[0].Trials
	for _, m := range models[1:] {
		held = union(math.MaxInt, held, m.Trials)
	}
	choices := make([]Choice, len(held))
	for g, i := range held {
		choices[g] = Choice{Index: i, X: p.Complete.X[i], Prediction: Prediction{make([]*gp.Estimate, len(models)+1), math.NaN(), math.NaN()}}
	}
	for o, m := range models {
		if m.Model == nil {
			continue
		}
		for j, estimate := range m.Validate(p.Cores).HeldOut {
			g, _ := slices.BinarySearch(held, m.Trials[j])
			if p.Workloads != nil {
				w, _ := p.workloadOf(choices[g].X)
				estimate = p.race.series[o].estimate(w, estimate)
			}
			choices[g].Estimates[o] = &estimate
		}
	}
	return choices, ctx.Err()
}

// Bound is one end of an axis.
type Bound struct {
	Axis int
	High bool
}

// PressedBounds returns those that the best trial lies on, and beyond which the only objective is all but sure to go on improving.
func (p *Proposer) PressedBounds(ctx context.Context) (bounds []Bound, err error) {
	const atBound, step, sure = 0.01, 0.1, 1.645 // shares of the range; deviations, for a chance of 95%
	if p.Workloads != nil || p.Pool != nil || p.exploring() {
		return nil, nil
	}
	b, err := p.fitted(ctx)
	if err != nil || len(b.contenders) == 0 || len(b.merits[0]) > 1 || p.Target != nil {
		return nil, err
	}
	best := b.points[b.contenders[0]]
	for k := range p.Space {
		if axis := &p.Space[k]; axis.Categorical() || axis.Count() == 1 || axis.Count() == 2 { // Two values have nothing between them to show a slope.
			continue
		}
		low, high := p.Space[k].Bounds()
		for _, end := range []struct{ at, inward float64 }{{low, step}, {high, -step}} {
			inner := slices.Clone(best)
			if inner[k] += end.inward; math.Abs(best[k]-p.Space[k].Nearest(end.at)) > atBound {
				continue
			}
			if rise, deviation := b.model.Predictive().Difference(best, inner); rise > sure*deviation {
				bounds = append(bounds, Bound{k, end.inward < 0})
			}
		}
	}
	return bounds, nil
}
