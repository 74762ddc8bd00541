package gp

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// task is data and configuration, in standardised units.
type task struct {
	data    Data
	config  Config
	warp    Warp
	mayBend bool
	x       Points
	known   []float64 // own noise variances
	varied  int       // how many coordinates differ among the observations
	// knots are where varying noise is free to vary.
	knots *noiseKnots
}

func newTask(data Data, config Config) *task {
	t := &task{data: data, config: config, x: NewPoints(data.X)}
	if config.Warp && !config.InOwnUnits() && data.Noise == nil {
		mostWild := 0.5
		if config.Gentle { // a search along a front puts many results all but exactly at one objective's best
			mostWild = 0.2
		}
		t.warp = tamedWarp(data.Y, mostWild)
		const fewest = 5 // distinct results that say anything about a shape
		t.mayBend = len(slices.Compact(slices.Sorted(slices.Values(data.Y)))) >= fewest
	} else {
		t.warp = linearWarp(data.Y, t.knownScale())
	}
	for _, deviation := range data.Noise {
		t.known = append(t.known, math.Pow(deviation/t.warp.Unit(), 2))
	}
	for k := range t.x.Columns.Rows {
		if row := t.x.Columns.Row(k); slices.Min(row) < slices.Max(row) {
			t.varied++
		}
	}
	if config.VaryingNoise {
		t.knots = newNoiseKnots(&t.x, data.Categorical, t.varied)
	}
	return t
}

// knownScale is the unit for results that are all equal.
func (t *task) knownScale() float64 {
	for _, scale := range []*Known{t.config.Signal, t.config.Noise} {
		if scale != nil && scale.High > 0 {
			return scale.High
		}
	}
	if size := math.Abs(t.data.Y[0]); size > 0 {
		return size
	}
	return 1
}

// subset returns the task on that many of the observations: the best quarter, which hold
// what little is known of a narrow peak, and the rest at random.
func (t *task) subset(size int) *task {
	n := len(t.data.Y)
	if size >= n {
		return t
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(t.data.Y[j], t.data.Y[i]) })
	rest := order[size/4 : n-1] // the worst is kept too, so that the warp's range is covered
	rand.New(rand.NewPCG(uint64(n), 0)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	order[size-1] = order[n-1]
	part := *t
	part.data, part.known = t.data.Pick(order[:size]), pick(t.known, order[:size])
	part.x = NewPoints(part.data.X)
	return &part
}

// bent returns the task under the warp with θ = (log Low, log High), which is then fixed.
func (t *task) bent(theta []float64) *task {
	fixed := *t
	fixed.warp.Low, fixed.warp.High, fixed.mayBend = math.Exp(theta[0]), math.Exp(theta[1]), false
	fixed.warp.standardize(t.data.Y)
	return &fixed
}

// form says which hyperparameters a fit has.
type form struct {
	Shape
	bends, latent bool
}

// evidence sets up the density of the hyperparameters, with their priors.
func (t *task) evidence(f form) *evidence {
	e := &evidence{x: t.x, z: t.warp.applyAll(t.data.Y), known: t.known, meanPrior: t.meanPrior()}
	if meanAt := t.config.MeanAt; meanAt != nil {
		e.trend = &function{func(x []float64) float64 { return t.warp.Apply(meanAt(x)) }, t.data.Categorical}
		for _, x := range t.x.List {
			e.trendAt = append(e.trendAt, e.trend.At(x))
		}
	}
	e.kernel, e.priors = t.kernelFamily(f)
	e.noiseAt, e.priors = len(e.priors), append(e.priors, t.noisePrior())
	switch noiseAt := t.config.NoiseAt; {
	case noiseAt != nil:
		e.noise = &function{func(x []float64) float64 { return math.Pow(noiseAt(x)/t.warp.Unit(), 2) }, t.data.Categorical}
	case t.knots != nil:
		e.noise, e.priors = &varyingNoise{knots: t.knots}, append(e.priors, standardNormals(len(t.knots.points.List))...)
	default:
		e.noise = new(constantNoise)
	}
	if e.warpAt = len(e.priors); f.bends {
		e.bend, e.priors = newBending(t.warp, t.data.Y), append(e.priors, t.warpPriors()...)
	}
	return e
}

// kernelFamily returns the family and the priors of its θ, which starts with the
// log signal and, but for the user's own kernel, goes on with the log length scales.
func (t *task) kernelFamily(f form) (kernelFamily, []hyperprior) {
	if f.Covariance != nil {
		family := newOwnFamily(f.Covariance, t.data.Categorical, &t.x)
		return family, []hyperprior{t.signalPrior(family.meanVariance())}
	}
	priors := []hyperprior{t.signalPrior(1)}
	for k := range t.data.Categorical {
		priors = append(priors, t.lengthscalePrior(k, f.Shape))
	}
	switch {
	case f.Wiener:
		return new(wienerFamily), priors
	case f.latent:
		priors = append(priors, normalPrior(math.Log(latentCentre), latentSpread, -6, 1))
		return newLatentFamily(f.Smoothness, t.data.Categorical, &t.x), append(priors, standardNormals(len(t.x.List))...)
	case f.Additive:
		priors[0].centre, priors[0].spread = priors[0].centre-0.7, 1.5*priors[0].spread
		priors = append(priors, t.signalPrior(1), normalPrior(math.Log(additiveLength), 1, -4, 3))
		return newAdditiveFamily(f.Smoothness, t.data.Categorical, &t.x), priors
	default:
		return newStationaryFamily(f.Smoothness, t.data.Categorical), priors
	}
}
