package gp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/hmc"
	"github.com/lode/lode/internal/parallel"
)

// MostModulated is how many observations a modulated model can take: each is a dimension to sample.
const MostModulated = 200

// marginalize returns equally weighted samples of the hyperparameters' posterior, from chains that
// start at the ranked fits. Each kernel has chains in proportion to its weight. The warp stays fixed.
func (t *task) marginalize(ctx context.Context, fits []fit, cores int) []fit {
	const chains, samplesEach = 4, 3 // each sample is a posterior that every score must visit
	part, drawn := t.subset(MostModulated), make([][]fit, chains)
	parallel.For(cores, chains, func(_, c int) {
		// The seed is fixed, so that a table of the same trials gives the same beliefs as their study.
		rng := rand.New(rand.NewPCG(0, uint64(len(t.data.Y)*chains+c)))
		f := atShare(fits, (float64(c)+0.5)/chains)
		if t.config.Modulated {
			f = part.withLatents(f, rng)
		}
		e := part.evidence(f.form)
		for _, theta := range hmc.Sample(ctx, e.logDensity, f.theta(), e.chainSettings(f, samplesEach), rng) {
			drawn[c] = append(drawn[c], e.split(f.form, theta))
		}
	})
	return slices.Concat(drawn...)
}

// atShare returns the fit at which the running sum of the weights reaches that share of their total.
func atShare(fits []fit, share float64) fit {
	sums := make([]float64, len(fits))
	total := 0.0
	for i, f := range fits {
		total += math.Exp(f.logDensity - fits[0].logDensity)
		sums[i] = total
	}
	i, _ := slices.BinarySearch(sums, share*total)
	return fits[i]
}

// withLatents gives a fit random latent inputs, since all at 0 is a saddle of the density.
func (t *task) withLatents(f fit, rng *rand.Rand) fit {
	f.latent = true
	kernel := t.start(f.form, 1).kernel
	for j := copy(kernel, f.kernel) + 1; j < len(kernel); j++ {
		kernel[j] = rng.NormFloat64()
	}
	f.kernel = kernel
	return f
}

// chainSettings guesses each hyperparameter's posterior deviation, from the density's curvature at f.
func (e *evidence) chainSettings(f fit, samples int) hmc.Settings {
	const step = 0.1 // wide enough to see the curvature over a typical deviation
	settings, theta := hmc.Settings{Samples: samples, WarmUp: 25, Thinning: 4, Leaps: 8}, f.theta()
	gradient, moved := make([]float64, len(theta)), make([]float64, len(theta))
	e.logDensity(theta, gradient)
	for j, prior := range e.priors {
		scale := 0.0
		if prior.free() {
			scale = prior.spread
			theta[j] += step
			if !math.IsInf(e.logDensity(theta, moved), -1) {
				scale = min(scale, math.Sqrt(step/math.Abs(gradient[j]-moved[j])))
			}
			theta[j] -= step
		}
		settings.Scales, settings.Low, settings.High = append(settings.Scales, scale), append(settings.Low, prior.low), append(settings.High, prior.high)
	}
	return settings
}
