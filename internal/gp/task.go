package gp

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/encode"
)

// task is data and configuration, in standardised units.
type task struct {
	data    Data
	config  Config
	warp    Warp
	mayWarp bool
	// x holds the features of the observations, and categorical says which are categories.
	x           Points
	categorical []bool
	known       []float64 // own noise variances
	varied      int       // how many coordinates differ among the observations
	// knots are where varying noise is free to vary.
	knots  *noiseKnots
	recipe recipe
	// cautious marks the task of a predictive model.
	cautious bool
	// partial marks a subset, whose fit is only a start.
	partial bool

	// data is these rows of all the observations, in order. None of them is an outlier.
	all      Data
	rows     []int
	troubles Troubles
}

func newTask(data Data, config Config) *task {
	t := &task{data: data, config: config, x: NewPoints(encode.All(config.Encoder, data.X)), all: data, rows: upTo(len(data.Y)), recipe: smoothRecipe}
	if config.Sample && !config.Modulated {
		t.recipe = t.recipe.narrowed()
	}
	t.categorical = append(slices.Clip(data.Categorical), make([]bool, t.x.Columns.Rows-len(data.Categorical))...)
	switch {
	case config.warp != nil:
		t.warp = *config.warp
	case config.Warp && !config.InOwnUnits() && data.Noise == nil:
		mostWild := 0.5
		if config.BoundedWarp { // a search along a front puts many results all but exactly at one objective's best
			mostWild = 0.2
		}
		t.warp = winsorizedWarp(data.Y, mostWild)
		const fewest = 5 // distinct results that say anything about a shape
		t.mayWarp = len(slices.Compact(slices.Sorted(slices.Values(data.Y)))) >= fewest
	default:
		t.warp = linearWarp(data.Y, t.knownScale())
	}
	for _, deviation := range data.Noise {
		t.known = append(t.known, math.Pow(deviation/t.warp.Unit(), 2))
	}
	features := t.x.Columns.Rows
	if _, leveled := config.Encoder.(withLevels); leveled {
		features -= config.Levels.Width()
	}
	for k := range features {
		if k >= len(data.Categorical) && k < len(config.Lengthscales) && config.Lengthscales[k] != nil {
			continue // a derived feature with a prior of its own restates a coordinate, and adds no dimension
		}
		if row := t.x.Columns.Row(k); slices.Min(row) < slices.Max(row) {
			t.varied++
		}
	}
	if config.VaryingNoise {
		t.knots = newNoiseKnots(&t.x, t.categorical, t.varied)
	}
	return t
}

// knownScale is the unit for results that are all equal.
func (t *task) knownScale() float64 {
	for _, scale := range []*Hyperprior{t.config.Signal, t.config.Noise} {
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
	order := upTo(n)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(t.data.Y[j], t.data.Y[i]) })
	rest := order[size/4 : n-1] // the worst is kept too, so that the warp's range is covered
	rand.New(rand.NewPCG(uint64(n), 0)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	order[size-1] = order[n-1]
	order = order[:size]
	slices.Sort(order)
	part := *t
	part.data, part.known, part.rows = t.data.Pick(order), pick(t.known, order), pick(t.rows, order)
	part.x, part.partial = NewPoints(pick(t.x.List, order)), true
	return &part
}

// small returns the task on as many observations as a whole climb can afford.
func (t *task) small() *task {
	if len(t.data.Y) > smallSubset*5/4 {
		return t.subset(smallSubset)
	}
	return t
}

// underWarp returns the task under the warp with θ = (log Low, log High), which is then fixed.
func (t *task) underWarp(theta []float64) *task {
	fixed := *t
	fixed.warp.Low, fixed.warp.High, fixed.mayWarp = math.Exp(theta[0]), math.Exp(theta[1]), false
	fixed.warp.standardize(t.data.Y)
	return &fixed
}

// form says which hyperparameters a fit has.
type form struct {
	Family
	warped, latent bool
}

// evidence sets up the density of the hyperparameters, with their priors.
func (t *task) evidence(f form) *evidence {
	e := &evidence{x: t.x, encoder: t.config.Encoder, z: t.warp.applyAll(t.data.Y), known: t.known, doubt: t.data.Doubt, meanPrior: t.meanPrior()}
	e.trend, e.drifts = t.config.Trend, t.driftTerms()
	if meanAt := t.config.MeanAt; meanAt != nil {
		e.trend = &function{func(x []float64) float64 { return t.warp.Apply(meanAt(x)) }, t.data.Categorical}
	}
	if e.trend != nil {
		for _, x := range t.x.List {
			e.trendAt = append(e.trendAt, e.trend.At(x))
		}
	}
	if f.latent {
		e.kernel, e.priors = f.modulated(t)
	} else {
		e.kernel, e.priors = f.gram(t)
	}
	e.noiseAt, e.priors = len(e.priors), append(e.priors, t.noisePrior())
	switch noiseAt := t.config.NoiseAt; {
	case noiseAt != nil:
		e.noise = &function{func(x []float64) float64 { return math.Pow(noiseAt(x)/t.warp.Unit(), 2) }, t.data.Categorical}
	case t.knots != nil:
		e.noise, e.priors = &varyingNoise{knots: t.knots}, append(e.priors, standardNormals(len(t.knots.points.List))...)
	case t.troubles.Noisy != nil:
		e.noise, e.priors = &spanNoise{spans: t.troubles.Noisy}, append(e.priors, spanNoisePrior)
	default:
		e.noise = new(constantNoise)
	}
	if e.warpAt = len(e.priors); f.warped {
		e.warp, e.priors = newWarpFamily(t.warp, t.data.Y), append(e.priors, t.warpPriors()...)
	}
	return e
}
