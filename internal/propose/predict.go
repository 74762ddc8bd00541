package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/search"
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
	return b.predictEach([][]float64{x}, []float64{noise})[0]
}

// predictEach is predict for many points. A nil noise states none.
func (b *surrogate) predictEach(points [][]float64, noise []float64) []Prediction {
	predictions := make([]Prediction, len(points))
	for j, x := range points {
		predictions[j] = Prediction{Estimates: make([]*gp.Estimate, len(b.outcomes)+1), Feasible: math.NaN(), Score: math.NaN()}
		if slices.ContainsFunc(b.outcomes, func(m modelled) bool { return m.Limits != nil }) {
			predictions[j].Feasible = 1
		}
		if b.logCost != nil {
			predictions[j].Estimates[len(b.outcomes)] = new(b.costAt(x))
		}
	}
	for o, m := range b.outcomes {
		if m.model == nil {
			for j := 0; j < len(points) && m.Limits != nil; j++ {
				predictions[j].Feasible = 0
			}
			continue
		}
		model := m.model.Predictive()
		for j, at := range model.AtEach(points) {
			if o == 0 && noise != nil && !math.IsNaN(noise[j]) {
				predictions[j].Estimates[o] = new(model.Estimate(points[j], noise[j]))
			} else {
				predictions[j].Estimates[o] = new(model.EstimateOf(at))
			}
			if m.Limits != nil {
				predictions[j].Feasible *= m.chanceBy(model, at)
			}
		}
	}
	return predictions
}

// predictedAtOnce is how many points are predicted between two looks at whether to stop.
const predictedAtOnce = 96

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
	var scorer search.Scorer
	if p.Policy.Build != nil {
		if s, err = p.score(ctx, b, func(own gp.Field) gp.Field { return statedNoise{own, &variance} }); err != nil {
			return nil, "", err
		}
		scorer = s.score()
	}
	for part := range slices.Chunk(points, predictedAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, "", err
		}
		stated, scores := noise[len(predictions):][:len(part)], make([]float64, len(part))
		predicted := b.predictEach(part, stated)
		inBlock := !s.Screens && len(part) > 1
		if variance = math.NaN(); scorer != nil && inBlock {
			scorer.Block(scores, part)
		}
		for j := 0; j < len(part) && scorer != nil && ctx.Err() == nil; j++ {
			if variance = b.model.NoiseVariance(part[j], stated[j]); !inBlock || !math.IsNaN(variance) {
				scores[j] = scorer.At(part[j], nil)
			}
			predicted[j].Score = s.Kind.Report(scores[j], &b.model.Warp)
		}
		predictions = append(predictions, predicted...)
	}
	return predictions, s.Name, ctx.Err()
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
