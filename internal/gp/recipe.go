package gp

// The default priors, in standardised units and coordinates. A centre is a median. But for the mean,
// a prior is normal in the logarithm, and its spread is the standard deviation of that.
const (
	// A length scale's centre is lengthCentre·√d. It has an offset of its own and one that all share.
	lengthCentre, lengthOwn, lengthShared = 0.3, 1.1, 1.0
	longSpread                            = 1.6  // how much wider that prior is on the long side
	categoryLength                        = 2.0  // times the centre: categories are more alike than the ends of a range
	rbfLength                             = 0.75 // times the centre, for about the reach of a Matérn kernel

	logSignalCentre, signalSpread = 0.3, 1.3
	noiseCentre, noiseSpread      = 0.01, 2.5

	// A hopeful model's prior mean moves from the results' average to an optimistic and firm one, as categories go from a quarter of the space to three.
	// A category has no neighbours to vouch for it, so a low mean would let one poor trial rule it out.
	meanSpread, categoryOptimism, categoryMeanSpread = 1.0, 1.0, 0.05

	// For sampled hyperparameters the priors are narrower, and the signal's centre is 1.
	sampledSignalSpread, sampledLengthOwn = 0.4, 0.6

	// The warp's priors are wide, and lean towards a heavy tail of bad results.
	logLowCentre, lowSpread   = 1.5, 4.0
	logHighCentre, highSpread = -1.5, 5.0
	logBoundedWarp            = -0.7 // the least Low and High of a gentle warp

	latentCentre, latentSpread   = 0.15, 0.7 // the deviation of a latent input, in length scales
	varyingSpread, varyingLength = 1.5, 0.5  // of the process that the logarithm of varying noise follows
)

// The log evidence by which a form must beat the plainest, for its extra hyperparameters.
const warpCost, additiveCost = 1.0, 2.0

// leastWeight is the share of the weightiest member's weight below which a member is dropped.
const leastWeight = 0.1
