package gp

import "github.com/lode/lode/internal/encode"

// Data are observations of a result to maximise, in its own units. There is at least one.
type Data struct {
	X [][]float64
	Y []float64
	// Noise holds each observation's own noise deviation, or NaN. It is nil if none has one.
	Noise []float64
	// Doubt is nil, or holds a further noise variance for each, as a share of the results' variance: above 0
	// for one that is an estimate. It has no unit, so unlike Noise it leaves the warp free.
	Doubt []float64
	// Censored is nil, or holds 1 for each result that is only known to be at least its Y, -1 for at most, and otherwise 0.
	Censored    []float64
	Categorical []bool
}

// Pick returns the observations with the given indexes.
func (d Data) Pick(indexes []int) Data {
	return Data{pick(d.X, indexes), pick(d.Y, indexes), pick(d.Noise, indexes), pick(d.Doubt, indexes), pick(d.Censored, indexes), d.Categorical}
}

func pick[T int | float64 | []float64](items []T, indexes []int) (picked []T) {
	if items == nil {
		return nil
	}
	for _, i := range indexes {
		picked = append(picked, items[i])
	}
	return picked
}

// Side returns what Censored holds for observation i, or 0.
func (d Data) Side(i int) float64 {
	if d.Censored == nil {
		return 0
	}
	return d.Censored[i]
}

// upTo returns the indexes below count.
func upTo(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// Hyperprior is what the user knows of a hyperparameter: that it lies from Low to High, which may be equal.
type Hyperprior struct {
	Low, High float64
	// LogDensity, unless nil, is its prior there, up to a constant.
	LogDensity func(value float64) float64
}

// Config says what is known of the process. What it leaves out is fitted.
type Config struct {
	// Families lists the kernels that the evidence weighs. With many observations only the first is tried.
	Families []Family
	// Encoder, unless nil, derives further inputs from each point.
	Encoder encode.Encoder
	// Trend, unless nil, is added to the fitted constant mean. It takes features, and gives standardised units.
	Trend Field
	// Mean, Signal and Noise (a deviation) are in the result's units.
	Mean, Signal, Noise *Hyperprior
	// Lengthscales, in coordinates and then in derived features, may be nil or hold nils.
	Lengthscales []*Hyperprior
	// MeanAt and NoiseAt, unless nil, give the prior mean and the noise deviation at a point.
	MeanAt, NoiseAt func(x []float64) float64
	// Warp lets the evidence choose a warp, unless something is known in the result's units.
	Warp bool
	// BoundedWarp keeps that warp from bending sharply, so that results past the best so far stay within reach.
	BoundedWarp bool
	// Maximized says that the search maximises the result, so that a run that goes wrong reads low.
	Maximized bool
	// OptimisticMean, for such a result, takes an optimistic view of categories that have seldom been tried.
	OptimisticMean bool
	// Rough expects results that are mostly too fine-grained for a kernel, as on switches and levels.
	Rough bool
	// Levels, unless nil, is how such results are likely to depend on the numeric parameters.
	Levels *encode.Levels
	// Robust looks for [Troubles], unless the results are exact or the model is the user's own. The Data are in the order of time.
	Robust bool
	// Binary, unless nil, says that each result is this value or one more. The model is then of the chance of the higher.
	Binary *float64
	// VaryingNoise learns noise that depends on the point.
	VaryingNoise bool
	// Sample marginalises the hyperparameters. Modulated does too, with a [Latent] kernel.
	Sample, Modulated bool

	// warp, unless nil, has been chosen already.
	warp *Warp
}

// Exact reports whether the results are declared to have no noise.
func (c Config) Exact() bool { return c.Noise != nil && c.Noise.High == 0 }

func (c Config) robust() bool {
	return c.Robust && !c.Exact() && !c.Modulated && c.Signal == nil && c.MeanAt == nil && c.NoiseAt == nil
}

// InOwnUnits reports whether anything is stated in the result's units, which a warp would distort.
func (c Config) InOwnUnits() bool {
	return c.Mean != nil || c.Signal != nil || c.Noise != nil && !c.Exact() || c.MeanAt != nil || c.NoiseAt != nil
}

// Unitless returns what the configuration says of another result: how to model it, but nothing in the
// first one's units. What it knows of the shape holds only if that result is alike, as another objective is.
func (c Config) Unitless(alike bool) Config {
	other := Config{Families: DefaultFamilies(), Encoder: c.Encoder, Warp: c.Warp, VaryingNoise: c.VaryingNoise}
	if alike {
		other.Families, other.Lengthscales = c.Families, c.Lengthscales
		other.BoundedWarp, other.Sample, other.Modulated = c.BoundedWarp, c.Sample, c.Modulated
	}
	if c.Exact() {
		other.Noise = c.Noise
	}
	return other
}
