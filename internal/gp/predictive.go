package gp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/hmc"
)

// Predictive returns the model to state beliefs with. The most probable hyperparameters steer a search well,
// but they fit few results too closely and then believe that fit. This model averages samples of them
// under cautious priors, and has the tails of a Student-t. It holds no outliers, so its indexes are its own.
//
// It is the model itself where nothing is left to sample, or where so many results have settled the hyperparameters.
func (m *Model) Predictive() *Model {
	m.sampled.Do(func() {
		if m.predictive = m; m.cautious() {
			if p, err := m.task.predictive(); err == nil {
				m.predictive = p
			}
		}
	})
	return m.predictive
}

// cautious reports whether the predictive model is another than this one.
func (m *Model) cautious() bool {
	t := m.task
	return t.small() == t && !t.config.Modulated && !m.Warp.probit && !t.cautious &&
		slices.ContainsFunc(t.evidence(form{Family: t.config.Families[0]}).priors, thetaPrior.free)
}

func (t *task) predictive() (*Model, error) {
	const chains, samplesEach = 2, 4 // twice as many, from longer chains, put under one more measurement in a hundred inside its interval
	t, f := t.cautiousFit()
	e, n := t.evidence(f.form), len(t.data.Y)
	settings := e.chainSettings(f, samplesEach)
	settings.WarmUp, settings.Thinning, settings.Leaps = 2, 1, 4 // short: the chains need only spread out, and each suggestion waits for them
	var drawn []fit
	for c := range uint64(chains) {
		for _, theta := range hmc.Sample(context.Background(), e.logDensity, f.theta(), settings, rand.New(rand.NewPCG(c, uint64(n)))) {
			drawn = append(drawn, e.split(f.form, theta))
		}
	}
	if drawn == nil {
		drawn = []fit{f}
	}
	p, err := t.model(drawn, 1)
	if err == nil && e.priors[0].free() {
		// Measured results have heavier tails than any normal process, and few of them show less of those.
		p.freedom = 2 + float64(n)/4
	}
	return p, err
}

// cautiousFit returns the most probable hyperparameters under the cautious priors, and the task under their warp.
func (t task) cautiousFit() (*task, fit) {
	if encoder, leveled := t.config.Encoder.(withLevels); leveled {
		t.config = *encoder.plain
		t = *t.without(t.rows, t.troubles)
	}
	if _, guessed := t.config.Trend.(typical); guessed { // It is a bet on where to look first, and no belief.
		t.config.Trend = nil
	}
	t.recipe, t.cautious, t.config.OptimisticMean = cautiousRecipe, true, false
	f := t.climb(context.Background(), t.start(form{Family: t.config.Families[0], warped: t.mayWarp}, highNoise), false)
	if math.IsInf(f.logDensity, -1) {
		f.logDensity = 0 // left to the posterior, which adds jitter
	}
	if !f.warped {
		return &t, f
	}
	fixed := t.underWarp(f.warp)
	f.warped, f.warp = false, nil
	return fixed, f
}
