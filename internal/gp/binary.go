package gp

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lode/lode/internal/normal"
)

// binarySignal is the prior of the latent function's deviation. At its median most points nearly always pass, or nearly always fail.
var binarySignal = logNormal{2.5, 0.8}

// fitBinary models the chance of the higher of two results as Φ(f), with f a Gaussian process. The model's
// units are those of f, its observations are the sites, and its warp is that link.
func fitBinary(ctx context.Context, data Data, config Config) (*Model, error) {
	const mostLearned = 200 // observations that the hyperparameters are fitted to
	link := Warp{results: []float64{*config.Binary, *config.Binary + 1}, probit: true}
	t := newTask(data, Config{Encoder: config.Encoder, Trend: config.Trend, Lengthscales: config.Lengthscales, Families: config.Families, Binary: config.Binary})
	t.warp, t.recipe = link, cautiousRecipe
	e, outcomes := t.latent()
	theta, learning := make([]float64, len(e.priors)), learningRounds
	for j, prior := range e.priors {
		theta[j] = prior.clamp(prior.centre)
	}
	if n := len(data.Y); n > mostLearned {
		part, rows := *t, rand.New(rand.NewPCG(uint64(n), 0)).Perm(n)[:mostLearned]
		part.data, part.x = data.Pick(rows), NewPoints(pick(t.x.List, rows))
		if few, theirs := part.latent(); few.infer(ctx, theirs, theta, learning) {
			learning = 0
		}
	}
	if !e.infer(ctx, outcomes, theta, learning) {
		return nil, ErrSingular
	}
	post := e.posterior(theta)
	if post == nil {
		return nil, ErrSingular
	}
	return &Model{Warp: link, Members: []Member{{Posterior: post, Weight: 1}}, task: t}, ctx.Err()
}

// latent returns the evidence of the function behind a binary result, and the likelihood.
func (t *task) latent() (*evidence, likelihood) {
	e, outcomes := t.evidence(form{Family: Matern52.Family()}), &probit{width: 1}
	// At an even chance, one outcome says as much of f as a reading with a noise variance of π/2.
	e.priors[0], e.priors[e.noiseAt], e.doubt = binarySignal.prior(-3, 3), pinned(math.Log(math.Pi/2)/2), nil
	for _, y := range t.data.Y {
		outcomes.succeeded = append(outcomes.succeeded, y > *t.config.Binary)
	}
	return e, outcomes
}

// Binary reports whether the result is one of two, and the warp leads from the chance of the higher to the function behind it.
func (w *Warp) Binary() bool { return w.probit }

// probitOf returns Φ⁻¹ of a chance. One of 0 or 1 is taken to be a hair short of that.
func probitOf(chance float64) float64 {
	const hair = 1e-15
	return -math.Sqrt2 * math.Erfcinv(2*min(max(chance, hair), 1-hair))
}

// probability carries a belief about f back. Its Mean is the chance of the higher result, E Φ(f) = Φ(μ/√(1 + σ²)).
func (w *Warp) probability(at Marginal, reach float64) Estimate {
	low, sd := w.results[0], math.Sqrt(at.Variance)
	chance := normal.CDF(at.Mean / math.Sqrt(1+at.Variance))
	return Estimate{
		Mean: low + chance, SD: w.HalfWidth(at.Mean, sd), NoiseSD: math.Sqrt(chance * (1 - chance)),
		Lower: min(w.Invert(at.Mean-reach*sd), low+chance), Upper: max(w.Invert(at.Mean+reach*sd), low+chance),
		MeasurementLower: low, MeasurementUpper: low + 1,
	}
}

// Limits returns limits on the result, which may be infinite, in the model's units. Of a binary
// result, one that only tells the two values apart, such as "at least 1", asks for the likelier to be the right one.
func (w *Warp) Limits(low, high float64) (float64, float64) {
	const hair = 1e-9
	limits := [2]float64{low, high}
	for i, limit := range limits {
		switch share := limit - w.results[0]; {
		case math.IsInf(limit, 0):
		case w.probit && (i == 0 && share <= 0 || i == 1 && limit >= w.results[1]):
			limits[i] = math.Inf(2*i - 1)
		case w.probit && (math.Abs(share) < hair || math.Abs(share-1) < hair):
			limits[i] = 0
		default:
			limits[i] = w.Apply(limit)
		}
	}
	return limits[0], limits[1]
}
