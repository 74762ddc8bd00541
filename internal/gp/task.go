package gp

import (
	"math"
	"math/rand/v2"
	"slices"
)

// bendingCost is the log evidence by which a warp must beat none, for its two extra parameters.
const bendingCost = 1

// task is data and configuration, in standardised units.
type task struct {
	data    Data
	config  Config
	warp    Warp // before any bending
	mayBend bool
	x       Points
	known   []float64 // own noise variances
	varied  int       // how many coordinates differ among the observations
}

func newTask(data Data, config Config) *task {
	t := &task{data: data, config: config, x: NewPoints(data.X)}
	inOwnUnits := config.Mean != nil || config.Signal != nil || data.Noise != nil ||
		config.Noise != nil && *config.Noise > 0
	if config.Warp && !inOwnUnits {
		t.warp = tamedWarp(data.Y)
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
	return t
}

// knownScale is the unit for results that are all equal.
func (t *task) knownScale() float64 {
	for _, scale := range []*float64{t.config.Signal, t.config.Noise} {
		if scale != nil && *scale > 0 {
			return *scale
		}
	}
	if size := math.Abs(t.data.Y[0]); size > 0 {
		return size
	}
	return 1
}

// sample returns the task on that many of the observations: the best quarter, which hold
// what little is known of a narrow peak, and the rest at random.
func (t *task) sample(size int) *task {
	n := len(t.data.Y)
	if size >= n {
		return t
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return compareDescending(t.data.Y[i], t.data.Y[j]) })
	rest := order[size/4 : n-1] // the worst is kept too, so that the warp's range is covered
	rand.New(rand.NewPCG(uint64(n), 0)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	order[size-1] = order[n-1]
	part := *t
	part.data.X, part.data.Y, part.known = pick(t.data.X, order[:size]), pick(t.data.Y, order[:size]), pick(t.known, order[:size])
	part.x = NewPoints(part.data.X)
	return &part
}

func pick[T float64 | []float64](items []T, indexes []int) (picked []T) {
	if items == nil {
		return nil
	}
	for _, i := range indexes {
		picked = append(picked, items[i])
	}
	return picked
}

// evidence sets up the density of the hyperparameters, with their priors.
func (t *task) evidence(smoothness Smoothness, bends bool) *evidence {
	e := &evidence{
		x: t.x, z: t.warp.applyAll(t.data.Y), known: t.known,
		kernel: newStationaryFamily(smoothness, t.data.Categorical), noise: new(constantNoise),
		meanPrior: hyperprior{0, 1, math.Inf(-1), math.Inf(1)},
	}
	if t.config.Mean != nil {
		e.meanPrior = pinned(t.warp.Apply(*t.config.Mean))
	}
	e.priors = append(e.priors, t.signalPrior())
	for k := range t.data.Categorical {
		e.priors = append(e.priors, t.lengthscalePrior(k))
	}
	e.noiseAt = len(e.priors)
	e.priors = append(e.priors, t.noisePrior())
	e.warpAt = len(e.priors)
	if bends {
		e.bend = newBending(t.warp, t.data.Y)
		e.priors = append(e.priors, hyperprior{1, 2, -5, 6}, hyperprior{-1, 3, -14, 6})
	}
	return e
}

func (t *task) signalPrior() hyperprior {
	if t.config.Signal != nil {
		return pinned(math.Log(*t.config.Signal / t.warp.Unit()))
	}
	return hyperprior{0, 1, -4, 5}
}

// lengthscalePrior grows with √d, as the distance between random points does.
func (t *task) lengthscalePrior(k int) hyperprior {
	if t.config.Lengthscales != nil && t.config.Lengthscales[k] > 0 {
		return pinned(math.Log(t.config.Lengthscales[k]))
	}
	centre := math.Log(0.3 * math.Sqrt(float64(max(t.varied, 1))))
	if t.data.Categorical[k] {
		centre += math.Log(2.5)
	}
	return hyperprior{centre, 1.2, -5, 6}
}

func (t *task) noisePrior() hyperprior {
	if t.config.Noise != nil {
		const exact = -400 // its variance underflows to 0
		return pinned(max(math.Log(*t.config.Noise/t.warp.Unit()), exact))
	}
	if t.known != nil && !slices.ContainsFunc(t.known, math.IsNaN) {
		// No observation tells of the noise elsewhere, so it is taken to be their average.
		mean, _ := moments(t.known)
		return pinned(math.Log(max(mean, 1e-300)) / 2)
	}
	return hyperprior{math.Log(0.02), 2.5, math.Log(1e-4), 1}
}
