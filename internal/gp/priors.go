package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/lbfgs"
)

// thetaPrior is a prior on one hyperparameter, cut off at low and high. It is normal unless it has a density.
type thetaPrior struct {
	centre, spread, low, high float64
	// pooled is nil but for a length scale whose prior is shared with the others: see [pooledLogPrior].
	pooled  *recipe
	density func(theta float64) float64
}

func normalPrior(centre, spread, low, high float64) thetaPrior {
	return thetaPrior{centre: centre, spread: spread, low: low, high: high}
}

func pinned(value float64) thetaPrior { return normalPrior(value, 1, value, value) }

// standardNormals are the priors of that many whitened variables.
func standardNormals(count int) []thetaPrior {
	return slices.Repeat([]thetaPrior{normalPrior(0, 1, -6, 6)}, count)
}

func (h thetaPrior) free() bool { return h.low < h.high }

func (h thetaPrior) clamp(theta float64) float64 { return min(max(theta, h.low), h.high) }

// at returns the log density and its derivative.
func (h thetaPrior) at(theta float64) (logDensity, slope float64) {
	if h.density == nil {
		off := (theta - h.centre) / h.spread
		return -off * off / 2, -off / h.spread
	}
	above, below := h.clamp(theta+differenceStep), h.clamp(theta-differenceStep)
	return h.density(theta), (h.density(above) - h.density(below)) / (above - below)
}

// mode returns the most probable value given a normal estimate with this precision.
func (h thetaPrior) mode(estimate, precision float64) float64 {
	if h.density == nil {
		own := 1 / (h.spread * h.spread)
		return h.clamp((own*h.centre + precision*estimate) / (own + precision))
	}
	value := []float64{estimate}
	lbfgs.Maximize(func(value, gradient []float64) float64 {
		logDensity, slope := h.at(value[0])
		off := value[0] - estimate
		gradient[0] = slope - precision*off
		return logDensity - precision*off*off/2
	}, value, lbfgs.Settings{Low: []float64{h.low}, High: []float64{h.high}, FirstStep: h.spread / 10, LongestStep: h.spread, Tolerance: 1e-12, Evaluations: 40})
	return value[0]
}

// logPrior returns the log prior density of θ and, unless gradient is nil, adds its gradient.
func logPrior(priors []thetaPrior, theta, gradient []float64) float64 {
	total := pooledLogPrior(priors, theta, gradient)
	for j, prior := range priors {
		if prior.free() && prior.pooled == nil {
			logDensity, slope := prior.at(theta[j])
			if total += logDensity; gradient != nil {
				gradient[j] += slope
			}
		}
	}
	return total
}

// pooledLogPrior is that of the log length scales. Each is its centre, plus a normal offset that all
// share, plus one of its own, so that a few observations teach the common scale first.
// Offsets on the long side count for less, since a parameter may well do nothing at all.
func pooledLogPrior(priors []thetaPrior, theta, gradient []float64) float64 {
	first := slices.IndexFunc(priors, func(prior thetaPrior) bool { return prior.pooled != nil })
	if first < 0 {
		return 0
	}
	r := priors[first].pooled
	offset := func(j int) (off, slope float64) {
		off = theta[j] - priors[j].centre
		if off > 0 {
			return off / r.longSpread, 1 / r.longSpread
		}
		return off, 1
	}
	var count, sum, squares float64
	for j, prior := range priors {
		if prior.pooled != nil {
			off, _ := offset(j)
			count, sum, squares = count+1, sum+off, squares+off*off
		}
	}
	own := r.lengthOwn * r.lengthOwn
	shared := sum / (count + own/(r.lengthShared*r.lengthShared)) // its most probable value
	for j, prior := range priors {
		if prior.pooled != nil && gradient != nil {
			off, slope := offset(j)
			gradient[j] -= slope * (off - shared) / own
		}
	}
	return -(squares - shared*sum) / own / 2
}

// logPrior returns the prior of θ = log(value/unit). With no density, the range is four deviations wide.
func (k *Hyperprior) logPrior(unit float64) thetaPrior {
	const zero = -400 // its square underflows
	low, high := max(math.Log(k.Low/unit), zero), max(math.Log(k.High/unit), zero)
	if k.Low == 0 && k.High > 0 {
		low = high + math.Log(1e-4)
	}
	prior := normalPrior((low+high)/2, (high-low)/4, low, high)
	if k.LogDensity != nil {
		prior.density = func(theta float64) float64 { return k.LogDensity(unit*math.Exp(theta)) + theta }
	}
	return prior
}

func (t *task) meanPrior() thetaPrior {
	known, warp := t.config.Mean, &t.warp
	switch {
	case t.config.MeanAt != nil:
		return pinned(0)
	case known == nil:
		share := 0.0
		if t.config.OptimisticMean {
			share = min(max(2*t.categoricalShare()-0.5, 0), 1)
		}
		return normalPrior(categoryOptimism*share, meanSpread*math.Pow(categoryMeanSpread/meanSpread, share), math.Inf(-1), math.Inf(1))
	}
	low, high := warp.Apply(known.Low), warp.Apply(known.High)
	prior := normalPrior((low+high)/2, (high-low)/4, low, high)
	if known.LogDensity != nil {
		prior.density = func(mean float64) float64 { return known.LogDensity(warp.Invert(mean)) }
	}
	return prior
}

// categoricalShare says how much of the space is categories, from 0 to 1. Each counts
// for the logarithm of its number of values so far, and an ordered parameter as one of four values.
func (t *task) categoricalShare() float64 {
	var categories, all float64
	for k, categorical := range t.data.Categorical {
		row := t.x.Columns.Row(k)
		switch {
		case categorical:
			size := math.Log(float64(len(slices.Compact(slices.Sorted(slices.Values(row))))))
			categories, all = categories+size, all+size
		case slices.Min(row) < slices.Max(row):
			all += math.Log(4)
		}
	}
	return categories / max(all, math.Log(2))
}

// signalPrior is for a kernel that has this variance before the signal scales it.
func (t *task) signalPrior(variance float64) thetaPrior {
	if t.config.Signal != nil {
		return t.config.Signal.logPrior(t.warp.Unit())
	}
	unit := -math.Log(variance) / 2
	return normalPrior(unit+math.Log(t.recipe.signal.median), t.recipe.signal.spread, unit-4, unit+5)
}

// scalePriors returns those of the log signal and of each log length scale.
func (t *task) scalePriors(s Smoothness) []thetaPrior {
	priors := []thetaPrior{t.signalPrior(1)}
	for k := range t.categorical {
		priors = append(priors, t.lengthscalePrior(k, s))
	}
	return priors
}

// lengthscalePrior grows with √d, as the distance between random points does.
func (t *task) lengthscalePrior(k int, s Smoothness) thetaPrior {
	if k < len(t.config.Lengthscales) && t.config.Lengthscales[k] != nil {
		return t.config.Lengthscales[k].logPrior(1)
	}
	length := t.recipe.length * math.Sqrt(float64(max(t.varied, 1)))
	if t.categorical[k] {
		length *= t.recipe.categoryLength
	}
	if s == RBF {
		length *= rbfLength
	}
	prior := logNormal{length, t.recipe.lengthOwn}.prior(-5, 6)
	prior.pooled = &t.recipe
	return prior
}

func (t *task) noisePrior() thetaPrior {
	switch {
	case t.config.NoiseAt != nil:
		return pinned(0)
	case t.config.Noise != nil:
		return t.config.Noise.logPrior(t.warp.Unit())
	case t.known != nil && !slices.ContainsFunc(t.known, math.IsNaN) && !t.config.VaryingNoise:
		// No observation tells of the noise elsewhere, so it is taken to be their average.
		mean, _ := moments(t.known)
		return pinned(math.Log(max(mean, 1e-300)) / 2)
	default:
		return t.recipe.noise.prior(math.Log(1e-4), 1)
	}
}

// warpPriors are those of log Low and log High.
func (t *task) warpPriors() []thetaPrior {
	low, high := t.recipe.low.prior(-5, 6), t.recipe.high.prior(-25, 6)
	if t.cautious { // Results can span many orders of magnitude, which a normal prior this narrow would never let them show.
		centre, spread := high.centre, high.spread
		high.density = func(theta float64) float64 { return 2 - 2*math.Hypot(1, (theta-centre)/spread/math.Sqrt2) } // hyperbolic: normal, with exponential tails
	}
	if t.config.BoundedWarp {
		low.low, high.low = logBoundedWarp, logBoundedWarp
	}
	return []thetaPrior{low, high}
}
