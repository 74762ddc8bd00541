package gp

// The default priors and settings, in standardised units and coordinates.
var (
	lengthCentre   = 0.3 // times √d
	lengthOwn      = 1.1
	lengthShared   = 1.0
	longSpread     = 1.6
	categoryLength = 2.0
	signalCentre   = 0.3
	signalSpread   = 1.3
	noiseCentre    = 0.01
	noiseSpread    = 2.5
	meanCentre     = 0.0
	meanSpread     = 1.0
	bendingCost    = 1.0
	lowCentre      = 1.5
	lowSpread      = 4.0
	highCentre     = -1.5
	highSpread     = 5.0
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
	regionLength   = 3.0
	firstAccidents = 0.1
	leastAccidents = 0.05
	gentlest       = -0.7
)
