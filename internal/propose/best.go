package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/space"
)

// Best returns the index, among the complete trials, of the one within the bounds that the
// model believes best, and its estimate. The index is -1 if none is within the bounds.
func (p *Proposer) Best(ctx context.Context) (int, gp.Estimate, error) {
	b, err := p.believe(ctx)
	if err != nil {
		return -1, gp.Estimate{}, err
	}
	const contenders = 100
	post, best, highest := b.model.Members[0], -1, math.Inf(-1)
	readings := averageReadings(post.Posterior)
	for _, i := range b.inside[:min(contenders, len(b.inside))] {
		worth := p.worth(b.model, i, readings[i])
		if p.Space.Inside(post.X.List[i]) && (best < 0 || worth > highest) {
			best, highest = i, worth
		}
	}
	if best < 0 {
		return -1, gp.Estimate{}, nil
	}
	// Of the replicates at one point, the one with the best reading stands for them all.
	for i, x := range post.X.List {
		if slices.Equal(x, post.X.List[best]) && p.merit(p.Complete.Y[b.held[i]]) > p.merit(p.Complete.Y[b.held[best]]) {
			best = i
		}
	}
	return b.held[best], b.model.Estimate(post.X.List[best], math.NaN()), nil
}

// worth says how well the model's i-th observation would serve as the recommendation.
//
// Learned noise is partly detail too fine for the kernel, which is real and stays with its point.
// So the mean moves some way towards the average reading there. Noise that the user states is all noise.
func (p *Proposer) worth(model *gp.Model, i int, reading float64) float64 {
	if p.Target != nil {
		at := model.At(model.Members[0].X.List[i])
		return -policy.ExpectedMiss(&at, model.Warp.Apply(*p.Target))
	}
	mean := model.Fitted(i)
	if p.Model.Noise != nil || p.Model.NoiseAt != nil || p.Complete.Noise != nil || p.Model.VaryingNoise {
		return mean
	}
	return mean + ownShare*(reading-mean)
}

// averageReadings returns, for each observation, the average of all those at its point.
func averageReadings(post *gp.Posterior) []float64 {
	sums, counts, averages := map[string]float64{}, map[string]float64{}, make([]float64, len(post.Y))
	for i, x := range post.X.List {
		sums[space.Key(x)] += post.Y[i]
		counts[space.Key(x)]++
	}
	for i, x := range post.X.List {
		averages[i] = sums[space.Key(x)] / counts[space.Key(x)]
	}
	return averages
}
