package gp

// Data are observations of a result to maximise, in its own units. There is at least one.
type Data struct {
	X [][]float64
	Y []float64
	// Noise holds each observation's own noise deviation, or NaN. It is nil if none has one.
	Noise       []float64
	Categorical []bool
}

// Pick returns the observations with the given indexes.
func (d Data) Pick(indexes []int) Data {
	return Data{pick(d.X, indexes), pick(d.Y, indexes), pick(d.Noise, indexes), d.Categorical}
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

// Shape is a kernel but for its hyperparameters.
type Shape struct {
	Smoothness Smoothness
	// Additive adds a function of each coordinate alone: see [Additive].
	Additive bool
	// Wiener stands for that kernel, and Covariance for the user's own. Either replaces the above.
	Wiener     bool
	Covariance func(a, b []float64) float64
}

// Known is what the user knows of a hyperparameter: that it lies from Low to High, which may be equal.
type Known struct {
	Low, High float64
	// LogDensity, unless nil, is its prior there, up to a constant.
	LogDensity func(value float64) float64
}

// Config says what is known of the process. What it leaves out is fitted.
type Config struct {
	// Shapes lists the kernels that the evidence weighs. With many observations only the first is tried.
	Shapes []Shape
	// Mean, Signal and Noise (a deviation) are in the result's units.
	Mean, Signal, Noise *Known
	// Lengthscales, in coordinates, may be nil or hold nils.
	Lengthscales []*Known
	// MeanAt and NoiseAt, unless nil, give the prior mean and the noise deviation at a point.
	MeanAt, NoiseAt func(x []float64) float64
	// Warp lets the evidence choose a warp, unless something is known in the result's units.
	Warp bool
	// Gentle keeps that warp from bending sharply, so that results past the best so far stay within reach.
	Gentle bool
	// Hopeful takes an optimistic view of categories that have seldom been tried.
	Hopeful bool
	// VaryingNoise learns noise that depends on the point.
	VaryingNoise bool
	// Sample marginalises the hyperparameters. Modulated does too, with a [Latent] kernel.
	Sample, Modulated bool
	// Seed decides the samples.
	Seed uint64
}

// Exact reports whether the results are declared to have no noise.
func (c Config) Exact() bool { return c.Noise != nil && c.Noise.High == 0 }

// InOwnUnits reports whether anything is stated in the result's units, which a warp would distort.
func (c Config) InOwnUnits() bool {
	return c.Mean != nil || c.Signal != nil || c.Noise != nil && !c.Exact() || c.MeanAt != nil || c.NoiseAt != nil
}

// Unitless returns what the configuration says of another result: how to model it, but nothing in the
// first one's units. What it knows of the shape holds only if that result is alike, as another objective is.
func (c Config) Unitless(alike bool) Config {
	other := Config{Shapes: DefaultShapes(), Warp: c.Warp, VaryingNoise: c.VaryingNoise}
	if alike {
		other.Shapes, other.Lengthscales = c.Shapes, c.Lengthscales
		other.Gentle, other.Sample, other.Modulated = c.Gentle, c.Sample, c.Modulated
	}
	if c.Exact() {
		other.Noise = c.Noise
	}
	return other
}

// DefaultShapes returns the kernels to weigh when nothing is known of the objective.
func DefaultShapes() []Shape {
	return []Shape{{Smoothness: Matern52}, {Smoothness: RBF}, {Smoothness: Matern52, Additive: true}}
}
