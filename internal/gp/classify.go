package gp

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/normal"
)

// edgeWidth is how sharply success gives way to failure, as a share of the latent function's signal.
const edgeWidth = 0.003

const (
	regionLength   = 3.0  // times a result's prior length scales: a failing region has a simple shape
	firstAccidents = 0.1  // the rate of failures anywhere that the fit starts from
	leastAccidents = 0.05 // a prior count of such failures, which keeps that rate above 0
)

// Classify returns the posterior of a smooth function f that is positive where trials can succeed:
//
//	P(success | f) = (1 - ε) Φ(f/edgeWidth)
//
// The rate ε of failures that strike anywhere is learned, so those mark no region. The posterior's noise is
// edgeWidth². Each round takes one step of expectation propagation (Minka 2001), which stands a normal
// observation in for each outcome; one of expectation maximisation for ε; and one uphill for the length scales.
func Classify(ctx context.Context, x [][]float64, succeeded, categorical []bool) (*Posterior, error) {
	const rounds, lastRounds = 40, 8 // in the last, the length scales stand still
	t := newTask(Data{X: x, Y: make([]float64, len(x)), Categorical: categorical}, Config{})
	e := t.evidence(form{Shape: Shape{Smoothness: Matern52}})
	e.priors[0], e.priors[e.noiseAt] = pinned(0), pinned(math.Log(edgeWidth))
	theta := make([]float64, len(e.priors))
	for j := range theta {
		if e.priors[j].pooled {
			e.priors[j].centre += math.Log(regionLength)
		}
		theta[j] = e.priors[j].centre
	}
	e.known = slices.Repeat([]float64{vague}, len(x))
	clear(e.z)
	gradient, steps, accidents := make([]float64, len(theta)), make([]float64, len(theta)), firstAccidents
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		if math.IsInf(e.logDensity(theta, gradient), -1) {
			return nil, ErrSingular
		}
		accidents = e.propagate(succeeded, accidents)
		for j, slope := range gradient {
			if round > 2 && round < rounds-lastRounds {
				steps[j] = resilientStep(steps[j], slope)
				theta[j] = e.priors[j].clamp(theta[j] + steps[j])
			}
		}
	}
	if post := e.posterior(theta); post != nil {
		return post, ctx.Err()
	}
	return nil, ErrSingular
}

// vague is the noise variance of an observation that says nothing.
const vague = 1e4

// resilientStep goes the way of the slope, further while that stays the same (Riedmiller and Braun 1993).
func resilientStep(last, slope float64) float64 {
	const first, longest = 0.1, 0.3
	switch {
	case last == 0:
		return math.Copysign(first, slope)
	case last*slope > 0:
		return math.Copysign(min(1.2*math.Abs(last), longest), slope)
	default:
		return -last / 2
	}
}

// propagate moves each observation and its noise part of the way to those that give the belief
// the mean and variance that its outcome would. It follows a gradient, and returns the next ε.
func (e *evidence) propagate(succeeded []bool, accidents float64) float64 {
	const share = 0.5
	struck, exposed := 0.0, 1.0
	for i, alpha := range e.alpha {
		precision := alpha*alpha - e.a.At(i, i) // of A⁻¹, from W
		mean, variance := e.z[i]-alpha/precision, max(1/precision-e.known[i], 1e-10)
		spread := math.Sqrt(variance + edgeWidth*edgeWidth)
		z := mean / spread
		// The slope of the outcome's log probability in z. Its curvature is -slope(slope + z).
		_, slope, _ := normal.LogCDF(z)
		if exposed++; !succeeded[i] {
			accident := accidents * normal.CDF(z)
			chance := accident + normal.CDF(-z)
			slope = -(1 - accidents) * normal.PDF(z) / chance
			struck, exposed = struck+accident/chance, exposed-1+accident/chance
		}
		bend := min(max(slope*(slope+z)/(spread*spread), 1/vague), 1/(variance+1e-10))
		noise, reading := min(1/bend-variance, vague), mean+slope/spread/bend
		before, after := (1-share)/e.known[i], share/noise
		e.z[i], e.known[i] = (before*e.z[i]+after*reading)/(before+after), 1/(before+after)
	}
	return (struck + leastAccidents) / exposed
}
