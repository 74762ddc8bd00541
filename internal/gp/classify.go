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
// edgeWidth². Each round takes one step of expectation propagation,
// one of expectation maximisation for ε, and one uphill for the length scales.
func Classify(ctx context.Context, x [][]float64, succeeded, categorical []bool) (*Posterior, error) {
	const rounds, lastRounds = 40, 8 // damped steps converge in about ten; in the last, the length scales stand still
	t := newTask(Data{X: x, Y: make([]float64, len(x)), Categorical: categorical}, Config{})
	e := t.evidence(form{Family: Matern52.Family()})
	e.priors[0], e.priors[e.noiseAt] = pinned(0), pinned(math.Log(edgeWidth))
	theta := make([]float64, len(e.priors))
	for j := range theta {
		if e.priors[j].pooled != nil {
			e.priors[j].centre += math.Log(regionLength)
		}
		theta[j] = e.priors[j].centre
	}
	e.known = slices.Repeat([]float64{vague}, len(x))
	clear(e.z)
	gradient, steps := make([]float64, len(theta)), make([]float64, len(theta))
	outcomes := &probit{succeeded: succeeded, accidents: firstAccidents, exposed: 1}
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		if math.IsInf(e.logDensity(theta, gradient), -1) {
			return nil, ErrSingular
		}
		e.propagate(outcomes)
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

// resilientStep goes the way of the slope, further while that stays the same (Riedmiller and Braun 1993).
func resilientStep(last, slope float64) float64 {
	const first, longest = 0.1, 0.3 // in a logarithm: small enough for the sites to keep up
	switch {
	case last == 0:
		return math.Copysign(first, slope)
	case last*slope > 0:
		return math.Copysign(min(1.2*math.Abs(last), longest), slope)
	default:
		return -last / 2
	}
}

// probit is the likelihood of successes and failures.
type probit struct {
	succeeded []bool
	// accidents is ε. struck counts the failures put down to it, and exposed the trials that it could have struck.
	accidents, struck, exposed float64
}

func (p *probit) tilt(i int, mean, variance float64) (slope, curvature float64) {
	spread := math.Sqrt(variance + edgeWidth*edgeWidth)
	z := mean / spread
	_, slope, _ = normal.LogCDF(z)
	if p.exposed++; !p.succeeded[i] {
		accident := p.accidents * normal.CDF(z)
		chance := accident + normal.CDF(-z)
		slope = -(1 - p.accidents) * normal.PDF(z) / chance
		p.struck, p.exposed = p.struck+accident/chance, p.exposed-1+accident/chance
	}
	return slope / spread, slope * (slope + z) / (spread * spread)
}

func (p *probit) learn() {
	p.accidents, p.struck, p.exposed = (p.struck+leastAccidents)/p.exposed, 0, 1
}
