package gp

import (
	"context"
	"math"
	"slices"
)

// likelihood is how outcomes that are not normal readings depend on the function.
// Expectation propagation (Minka 2001) stands a site in for each: a reading with normal noise.
type likelihood interface {
	// tilt returns the first derivative, and minus the second, of the log probability of outcome i in the mean
	// of its cavity: the belief about the function there that the other sites give.
	tilt(i int, mean, variance float64) (slope, curvature float64)
	// learn updates the likelihood's own parameters, after a tilt of every outcome.
	learn()
}

// vague is the noise variance of a site that says nothing.
const vague = 1e4

// learningRounds is how many steps the hyperparameters take beside the sites.
const learningRounds = 32

// infer finds the sites, and reports false if A is singular. Each round takes one step of expectation
// propagation and, in so many rounds at first, one uphill for θ.
func (e *evidence) infer(ctx context.Context, l likelihood, theta []float64, learning int) bool {
	const settling = 8 // damped steps converge in about that many, while θ stands still
	e.known = slices.Repeat([]float64{vague}, len(e.z))
	clear(e.z)
	gradient, steps := make([]float64, len(theta)), make([]float64, len(theta))
	for round := 0; round < learning+settling && ctx.Err() == nil; round++ {
		if math.IsInf(e.logDensity(theta, gradient), -1) {
			return false
		}
		e.propagate(l)
		for j, slope := range gradient {
			if round > 2 && round < learning {
				steps[j] = resilientStep(steps[j], slope)
				theta[j] = e.priors[j].clamp(theta[j] + steps[j])
			}
		}
	}
	return true
}

// propagate moves each site part of the way to the one that gives the belief the mean
// and variance that its outcome would. It follows a call of logDensity with a gradient.
func (e *evidence) propagate(l likelihood) {
	const damping = 0.5 // all sites move at once, and whole steps would overshoot
	for i, alpha := range e.alpha {
		precision := alpha*alpha - e.a.At(i, i) // of A⁻¹, from W
		mean, variance := e.z[i]-alpha/precision, max(1/precision-e.known[i], leastJitter)
		slope, curvature := l.tilt(i, mean, variance)
		curvature = min(max(curvature, 1/vague), 1/(variance+leastJitter))
		noise, reading := min(1/curvature-variance, vague), mean+slope/curvature
		before, after := (1-damping)/e.known[i], damping/noise
		e.z[i], e.known[i] = (before*e.z[i]+after*reading)/(before+after), 1/(before+after)
	}
	l.learn()
}
