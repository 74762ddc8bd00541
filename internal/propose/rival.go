package propose

import (
	"context"
	"errors"
	"math"
)

// Rival is a point that has only an estimate, and how much its score counts for against a new point's.
type Rival struct {
	X      []float64
	Weight float64
}

// NextOr is Next, unless a rival's weighted score is higher than the new point's, or no new point is wanted or left.
// It then returns that rival and its index, and otherwise -1. The policy's score must be a gain. Either point is pending from then on.
func (p *Proposer) NextOr(ctx context.Context, rivals []Rival, wantNew bool) (best Suggestion, index int, err error) {
	index, highest := -1, math.Inf(-1)
	if wantNew || len(rivals) == 0 {
		switch best, err = p.propose(ctx); {
		case errors.Is(err, ErrExhausted) && len(rivals) > 0:
		case err != nil:
			return best, index, err
		case best.Prediction == nil: // The first design goes on.
			rivals = nil
		default:
			highest = best.Prediction.Score
		}
	}
	if len(rivals) > 0 {
		points, noise := make([][]float64, len(rivals)), make([]float64, len(rivals))
		for i, rival := range rivals {
			points[i], noise[i] = rival.X, p.Pool.noiseAt(rival.X)
		}
		predictions, name, err := p.Predict(ctx, points, noise)
		if err != nil {
			return best, index, err
		}
		for i, rival := range rivals {
			if score := rival.Weight * predictions[i].Score; score > highest || best.X == nil {
				best, index, highest = Suggestion{X: rival.X, Prediction: &predictions[i], Policy: name}, i, score
			}
		}
	}
	p.Reserve(best.X)
	return best, index, nil
}

// Offers reports whether x is a point of the domain, tried or not.
func (p *Proposer) Offers(x []float64) bool {
	_, listed := p.Pool.Row(x)
	return (listed || p.Pool == nil) && p.Space.Inside(x) && p.Region.Holds(x)
}
