package gp

import (
	"context"
	"math"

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
// edgeWidth².
func Classify(ctx context.Context, x [][]float64, succeeded, categorical []bool) (*Posterior, error) {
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
	if !e.infer(ctx, &probit{succeeded: succeeded, width: edgeWidth, accidents: firstAccidents, exposed: 1}, theta, learningRounds) {
		return nil, ErrSingular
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
	// width is the rise of the function that takes the chance from a half to Φ(1).
	width float64
	// accidents is ε, which stays 0 if it starts so. struck counts the failures put down to it, and exposed the trials that it could have struck.
	accidents, struck, exposed float64
}

func (p *probit) tilt(i int, mean, variance float64) (slope, curvature float64) {
	spread := math.Sqrt(variance + p.width*p.width)
	z := mean / spread
	_, slope, _ = normal.LogCDF(z)
	if p.exposed++; !p.succeeded[i] && p.accidents == 0 {
		_, slope, _ = normal.LogCDF(-z)
		slope = -slope
	} else if !p.succeeded[i] {
		accident := p.accidents * normal.CDF(z)
		chance := accident + normal.CDF(-z)
		slope = -(1 - p.accidents) * normal.PDF(z) / chance
		p.struck, p.exposed = p.struck+accident/chance, p.exposed-1+accident/chance
	}
	return slope / spread, slope * (slope + z) / (spread * spread)
}

func (p *probit) learn() {
	if p.accidents > 0 {
		p.accidents, p.struck, p.exposed = (p.struck+leastAccidents)/p.exposed, 0, 1
	}
}
