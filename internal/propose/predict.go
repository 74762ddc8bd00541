package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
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

// Best returns the index, among the complete trials, of the one within the bounds that the
// model believes best, and its estimate. The index is -1 if none is within the bounds.
func (p *Proposer) Best(ctx context.Context) (int, gp.Estimate, error) {
	b, err := p.believe(ctx)
	if err != nil {
		return -1, gp.Estimate{}, err
	}
	const contenders = 20
	points, best, highest := b.model.Members[0].X.List, -1, math.Inf(-1)
	for _, i := range b.inside[:min(contenders, len(b.inside))] {
		if worth := p.worth(b.model, i); p.Space.Inside(points[i]) && (best < 0 || worth > highest) {
			best, highest = i, worth
		}
	}
	if best < 0 {
		return -1, gp.Estimate{}, nil
	}
	return b.held[best], b.model.Estimate(points[best], math.NaN()), nil
}

// worth says how well the model's i-th observation would serve as the recommendation.
func (p *Proposer) worth(model *gp.Model, i int) float64 {
	at := model.At(model.Members[0].X.List[i])
	if p.Target != nil {
		return -policy.ExpectedMiss(&at, model.Warp.Apply(*p.Target))
	}
	return model.Fitted(i) - caution*math.Sqrt(at.Variance)
}

// Fitted returns the model, and what was unusual about its fit. There is at least one result.
func (p *Proposer) Fitted(ctx context.Context) (*gp.Model, []string, error) {
	b, err := p.believe(ctx)
	if err != nil {
		return nil, nil, err
	}
	return b.model, slices.Clone(b.notes), nil
}
