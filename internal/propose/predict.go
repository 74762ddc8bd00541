package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
)

// Prediction is the models' belief at a point, and the policy's score there as users see it.
type Prediction struct {
	// Estimates holds one for each outcome, and then one for the cost. Each is nil if no trial has that result.
	Estimates []*gp.Estimate
	// Feasible is the chance of keeping to the limits, or NaN if there are none.
	Feasible float64
	// Score is NaN where there is none.
	Score float64
}

// predict returns the belief at x. Unless noise is NaN, it is the first outcome's noise deviation there.
func (b *surrogate) predict(x []float64, noise float64) Prediction {
	p := Prediction{Estimates: make([]*gp.Estimate, len(b.outcomes)+1), Feasible: math.NaN(), Score: math.NaN()}
	for o, m := range b.outcomes {
		if m.model != nil {
			p.Estimates[o], noise = new(m.model.Predictive().Estimate(x, noise)), math.NaN()
		}
		if m.Limits != nil && math.IsNaN(p.Feasible) {
			p.Feasible = 1
		}
		if m.Limits != nil && m.model != nil {
			p.Feasible *= m.chanceBy(m.model.Predictive(), x)
		} else if m.Limits != nil {
			p.Feasible = 0
		}
	}
	if b.logCost != nil {
		p.Estimates[len(b.outcomes)] = new(b.costAt(x))
	}
	return p
}

// Predict returns a Prediction for each point, and the name of the policy that scored them. noise holds the noise
// deviation that a measurement at each would have, or NaN for the model's own. There is at least one result.
func (p *Proposer) Predict(ctx context.Context, points [][]float64, noise []float64) (predictions []Prediction, policy string, err error) {
	if p.Workloads != nil {
		return p.predictAveraged(ctx, points)
	}
	b, err := p.fitted(ctx)
	if err != nil {
		return nil, "", err
	}
	variance, s := math.NaN(), scoring{Policy: p.Policy}
	report := func([]float64) float64 { return math.NaN() }
	if p.Policy.Build != nil {
		if s, err = p.score(ctx, b, func(own gp.Field) gp.Field { return statedNoise{own, &variance} }); err != nil {
			return nil, "", err
		}
		scorer := s.score()
		report = func(x []float64) float64 { return s.Kind.Report(scorer.At(x, nil), &b.model.Warp) }
	}
	predictions = make([]Prediction, len(points))
	for i, x := range points {
		if err := ctx.Err(); err != nil {
			return nil, "", err
		}
		variance = b.model.NoiseVariance(x, noise[i])
		predictions[i] = b.predict(x, noise[i])
		predictions[i].Score = report(x)
	}
	return predictions, s.Name, nil
}

// statedNoise is a noise variance that gives way to a stated one, while that is not NaN.
type statedNoise struct {
	gp.Field
	variance *float64
}

func (s statedNoise) At(x []float64) float64 {
	if math.IsNaN(*s.variance) {
		return s.Field.At(x)
	}
	return *s.variance
}

// Fitted returns the first outcome's model, and what was unusual about the fit. There is at least one result.
func (p *Proposer) Fitted(ctx context.Context) (*gp.Model, []string, error) {
	if p.Workloads != nil {
		return p.fittedRuns(ctx)
	}
	b, err := p.fitted(ctx)
	if err != nil {
		return nil, nil, err
	}
	return b.model, slices.Clone(b.notes), nil
}
