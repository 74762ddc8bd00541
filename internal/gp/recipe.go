package gp

// The default priors and settings, in standardised units and coordinates.
var (
	lengthCentre   = 0.3 // times √d
	lengthOwn      = 1.2
	lengthShared   = 0.01
	lengthTails    = 1000.0
	categoryLength = 2.5
	signalCentre   = 0.0
	signalSpread   = 1.0
	noiseCentre    = 0.02
	noiseSpread    = 2.5
	meanCentre     = 0.0
	meanSpread     = 1.0
	bendingCost    = 1.0
	lowCentre      = 1.0
	lowSpread      = 2.0
	highCentre     = -1.0
	highSpread     = 3.0
	temperature    = 1.0
	additiveCost   = 1.0
	rbfCost        = 0.0
	rbfLength      = 0.75
	additiveLength = 0.5
	leastWeight    = 0.1
	shapeMask      = 15.0
	latentCentre   = 0.15
	latentSpread   = 0.7
	varyingSpread  = 1.5
	varyingLength  = 0.5
)
