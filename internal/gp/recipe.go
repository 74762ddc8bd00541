package gp

import "math"

// logNormal is a prior with that median, whose logarithm is normal with that deviation.
type logNormal struct{ median, spread float64 }

// prior returns that of the logarithm, cut off at low and high.
func (l logNormal) prior(low, high float64) thetaPrior {
	return normalPrior(math.Log(l.median), l.spread, low, high)
}

// recipe is a set of default priors, in standardised units and coordinates.
type recipe struct {
	// A length scale's median is length·√d, and for a category categoryLength times that. Its logarithm has an offset
	// of its own and one that all share, with these deviations, which are longSpread times as wide on the long side.
	length, categoryLength              float64
	lengthOwn, lengthShared, longSpread float64
	signal, noise                       logNormal
	// low and high are the warp's. They lean towards a heavy tail of bad results.
	low, high logNormal
}

var (
	// smoothRecipe steers a search on a function that a kernel can follow to many digits. Its priors are wide.
	smoothRecipe = recipe{
		length: 0.3, categoryLength: 2, lengthOwn: 1.1, lengthShared: 1, longSpread: 1.6,
		signal: logNormal{1.35, 1.3}, noise: logNormal{0.01, 2.5}, low: logNormal{4.5, 4}, high: logNormal{0.22, 5},
	}
	// roughRecipe steers a search on switches, levels and categories. Much of such a result is detail that no kernel
	// follows, and wide priors would explain it by a few parameters that happen to fit.
	roughRecipe = recipe{
		length: 0.6, categoryLength: 1, lengthOwn: 0.55, lengthShared: 1, longSpread: 1,
		signal: logNormal{1.6, 0.6}, noise: logNormal{0.2, 0.45}, low: logNormal{20, 1}, high: logNormal{0.08, 1},
	}
	// cautiousRecipe is for stating beliefs. It takes results to be noisy and the warp to be mild until they show otherwise.
	cautiousRecipe = recipe{
		length: 0.3, categoryLength: 2, lengthOwn: 0.8, lengthShared: 0.73, longSpread: 1.6,
		signal: logNormal{1, 1}, noise: logNormal{0.4, 1.5}, low: logNormal{4.5, 2}, high: logNormal{0.37, 2},
	}
)

// narrowed returns the recipe for sampled hyperparameters. Wide tails do not move a
// mode, but they rule an average of expected improvements, which then only explores.
func (r recipe) narrowed() recipe {
	r.signal, r.lengthOwn, r.lengthShared = logNormal{1, 0.4}, 0.6, 0.55
	return r
}

const (
	rbfLength = 0.75 // times a length scale's median, for about the reach of a Matérn kernel

	// An optimistic mean moves from the results' average to a high and firm one, as categories go from a quarter of the space to three.
	// A category has no neighbours to vouch for it, so a low mean would let one poor trial rule it out.
	meanSpread, categoryOptimism, categoryMeanSpread = 1.0, 1.0, 0.05

	logBoundedWarp = -0.7 // the least Low and High of a bounded warp

	latentCentre, latentSpread   = 0.15, 0.7 // the deviation of a latent input, in length scales
	varyingSpread, varyingLength = 1.5, 0.5  // of the process that the logarithm of varying noise follows
)

// The log evidence by which a form must beat the plainest, for its extra hyperparameters.
const warpCost, additiveCost = 1.0, 2.0

// smoothCost is that by which the smooth recipe must beat the rough one, where results are expected to be rough.
// A table often looks smooth by chance, and is seldom so.
const smoothCost = 6.0

// leastWeight is the share of the weightiest member's weight below which a member is dropped.
const leastWeight = 0.1
