package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
)

// Prediction is the model's belief at a point, and the policy's score there as users see it.
type Prediction struct {
	gp.Estimate
	// Score is NaN for a policy that scores nothing.
	Score float64
}

// Predict returns a Prediction for each point. noise holds the noise deviation that
// a measurement at each would have, or NaN for the model's own. There is at least one result.
func (p *Proposer) Predict(ctx context.Context, points [][]float64, noise []float64) ([]Prediction, error) {
	b, err := p.believe(ctx)
	if err != nil {
		return nil, err
	}
	variance := math.NaN()
	report := func([]float64) float64 { return math.NaN() }
	if p.Policy.Build != nil {
		score, err := p.score(ctx, b, func(own gp.Field) gp.Field { return statedNoise{own, &variance} })
		if err != nil {
			return nil, err
		}
		scorer := score()
		report = func(x []float64) float64 { return p.Policy.Kind.Report(scorer.At(x, nil), &b.model.Warp) }
	}
	predictions := make([]Prediction, len(points))
	for i, x := range points {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		variance = b.model.NoiseVariance(x, noise[i])
		predictions[i] = Prediction{b.model.Estimate(x, noise[i]), report(x)}
	}
	return predictions, nil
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

// Fitted returns the model, and what was unusual about its fit. There is at least one result.
func (p *Proposer) Fitted(ctx context.Context) (*gp.Model, []string, error) {
	b, err := p.believe(ctx)
	if err != nil {
		return nil, nil, err
	}
	return b.model, slices.Clone(b.notes), nil
}
