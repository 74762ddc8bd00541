package gp

// The default priors and settings, in standardised units and coordinates.
var (
	lengthCentre   = 0.27 // times √d
	lengthOwn      = 1.1
	lengthShared   = 1.0
	longSpread     = 1.6
	categoryLength = 1.5
	signalCentre   = 0.0
	signalSpread   = 1.0
	noiseCentre    = 0.01
	noiseSpread    = 2.5
	meanCentre     = 0.0
	meanSpread     = 1.0
	bendingCost    = 1.5
	lowCentre      = 1.0
	lowSpread      = 2.0
	highCentre     = -0.5
	highSpread     = 3.0
	temperature    = 1.0
	additiveCost   = 2.0
	rbfCost        = 0.0
	rbfLength      = 0.75
	additiveLength = 0.5
	leastWeight    = 0.1
	shapeMask      = 3.0
	latentCentre   = 0.15
	latentSpread   = 0.7
	varyingSpread  = 1.5
	varyingLength  = 0.5
	noisyBend      = 8.0
)
