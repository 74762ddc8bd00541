package propose

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
)

// These are for views of the whole space, which need thousands of points and no score. There is at least one result.

// surveyed returns the proposer that judges settings, its models, and the points as it takes them.
func (p *Proposer) surveyed(ctx context.Context, points [][]float64) (*Proposer, *surrogate, [][]float64, error) {
	if p.Workloads != nil {
		r, err := p.scoredRace(ctx)
		if err != nil {
			return nil, nil, nil, err
		}
		p, points = r.averaged, r.settingsAt(points)
	}
	b, err := p.fitted(ctx)
	return p, b, points, err
}

// Means returns predictions that have only their means. Feasible is 0 where a mean breaks a limit, and otherwise 1.
func (p *Proposer) Means(ctx context.Context, points [][]float64) ([]Prediction, error) {
	_, b, settings, err := p.surveyed(ctx, points)
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(points))
	for j := range predictions {
		predictions[j] = Prediction{Estimates: make([]*gp.Estimate, len(b.outcomes)+1), Feasible: 1, Score: math.NaN()}
	}
	for o, m := range b.outcomes {
		if m.model == nil {
			continue
		}
		model, low, high := m.model.Predictive(), math.Inf(-1), math.Inf(1)
		if m.Limits != nil {
			low, high = m.bounds(model)
		}
		estimates, means := meansOf(model, settings)
		for j, mean := range means {
			if predictions[j].Estimates[o] = &estimates[j]; mean < low || mean > high {
				predictions[j].Feasible = 0
			}
		}
	}
	if b.logCost != nil {
		model := b.logCost.Predictive()
		for j, mean := range model.Means(settings) {
			predictions[j].Estimates[len(b.outcomes)] = &gp.Estimate{Mean: min(math.Exp(model.Warp.Invert(mean)), math.MaxFloat64)}
		}
	}
	for j := 0; p.Workloads != nil && j < len(points) && ctx.Err() == nil; j++ {
		predictions[j].Estimates = p.race.predictAverage(points[j])
	}
	return predictions, ctx.Err()
}

// meansOf returns the mean at each point: as an estimate, and in the model's units.
func meansOf(model *gp.Model, points [][]float64) ([]gp.Estimate, []float64) {
	estimates, means := make([]gp.Estimate, len(points)), model.Means(points)
	for j, mean := range means {
		estimates[j].Mean = model.Warp.Invert(mean)
	}
	if model.Warp.Binary() { // A chance depends on the variance too.
		for j, at := range model.AtEach(points) {
			estimates[j] = model.EstimateOf(at)
		}
	}
	return estimates, means
}

// Feasible returns the chance that each point keeps to the limits, or NaN if there are none.
func (p *Proposer) Feasible(ctx context.Context, points [][]float64) ([]float64, error) {
	_, b, points, err := p.surveyed(ctx, points)
	if err != nil {
		return nil, err
	}
	chances := make([]float64, len(points))
	for j, prediction := range b.predictEach(points, nil) {
		chances[j] = prediction.Feasible
	}
	return chances, ctx.Err()
}

// Failing reports whether each point probably lies where trials fail.
func (p *Proposer) Failing(ctx context.Context, points [][]float64) ([]bool, error) {
	failing := make([]bool, len(points))
	p, b, points, err := p.surveyed(ctx, points)
	if err != nil || len(p.Failed) == 0 {
		return failing, err
	}
	if err := p.fantasize(ctx, b); err != nil || b.success == nil {
		return failing, err
	}
	scorer := b.success()
	for j, x := range points {
		failing[j] = scorer.At(x, nil) < successExponent*math.Log(probable)
	}
	return failing, ctx.Err()
}

// Portable returns the predictive model of each outcome, and then that of the logarithm of the cost. It has nil for one
// that does not exist or cannot be carried, as under workloads or with earlier studies.
func (p *Proposer) Portable(ctx context.Context) ([]*gp.Portable, error) {
	models := make([]*gp.Portable, len(p.Others)+2)
	if p.Workloads != nil {
		return models, nil
	}
	b, err := p.fitted(ctx)
	if err != nil {
		return nil, err
	}
	for o, m := range b.outcomes {
		if m.model != nil && m.Formula == nil {
			models[o] = m.model.Predictive().Portable()
		}
	}
	if b.logCost != nil {
		models[len(b.outcomes)] = b.logCost.Predictive().Portable()
	}
	return models, nil
}
