package spec

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/spell"
)

// Model configures the Gaussian process. Whatever is not pinned here is fitted
// again after each result.
type Model struct {
	// Kernel is "matern52", "matern32", "matern12", "rbf" or, for one parameter, "wiener".
	// Left empty, several are fitted and the data weigh them.
	Kernel string
	// Noise pins the standard deviation of a measurement; 0 means exact results.
	Noise *float64
	// VaryingNoise learns noise that depends on the point.
	VaryingNoise bool
	// Warp is "auto" (the default), which lets the data choose a transformation of the results,
	// or "none". Whatever is stated in the objective's units implies "none": a mean, a signal,
	// a positive noise, an "_se" result, or [Objective.Match].
	Warp string
	// Hyperparameters is "fit" (the default) for their most probable values,
	// or "sample" to average over their posterior.
	Hyperparameters string
	// Modulated gives each observation a hidden input, so that detail which is not worth
	// modelling does not shorten the length scales. It implies "sample".
	Modulated bool

	// Mean and Signal pin the prior mean and standard deviation, in the objective's units.
	Mean, Signal *float64
	// Lengthscales pins length scales by parameter name, in the parameter's units:
	// those of its natural logarithm on a log scale, and places in the order on a
	// rank scale. Two different categories are 1 apart.
	Lengthscales map[string]float64
	// These give a range, in the same units, for what is not pinned.
	MeanRange, SignalRange, NoiseRange *Range
	LengthscaleRanges                  map[string]Range

	// KernelFunc is your own covariance, which Signal² multiplies; MeanFunc your own prior mean;
	// and NoiseFunc the standard deviation of a measurement at a point.
	//
	// A point holds each parameter's value in the order of the Space. A category is its position
	// in Values, and a number may lie between its steps. The functions are called concurrently,
	// and must not keep their arguments.
	KernelFunc          func(a, b []float64) float64
	MeanFunc, NoiseFunc func(x []float64) float64
}

// Range says that a hyperparameter lies from Min to Max.
type Range struct {
	Min, Max float64
	// LogDensity is the logarithm of its prior density there, up to a constant. Left nil, the prior
	// is normal with the range four deviations wide: on the logarithm, for all but the mean.
	LogDensity func(value float64) float64
}

// config checks the model and returns it in the engine's terms, which maximise.
func (m Model) config(c *Codec, objective Outcome) (config gp.Config, err error) {
	at := Place{"model"}
	switch {
	case m.Warp != "" && m.Warp != "auto" && m.Warp != "none":
		return config, at.In("warp").Errorf("must be auto or none, not %q", m.Warp)
	case m.Hyperparameters != "" && m.Hyperparameters != "fit" && m.Hyperparameters != "sample":
		return config, at.In("hyperparameters").Errorf("must be fit or sample, not %q", m.Hyperparameters)
	case m.Modulated && m.Hyperparameters == "fit":
		return config, at.In("hyperparameters").Errorf("a modulated model is always sampled, so it cannot be fit")
	case m.VaryingNoise && (m.Noise != nil || m.NoiseFunc != nil):
		return config, at.In("noise").Errorf("cannot be both given and learned as varying")
	case m.NoiseFunc != nil && (m.Noise != nil || m.NoiseRange != nil):
		return config, at.In("noise").Errorf("cannot have both a function and a value or range")
	case m.MeanFunc != nil && (m.Mean != nil || m.MeanRange != nil):
		return config, at.In("mean").Errorf("cannot have both a function and a value or range")
	}
	config = gp.Config{
		Warp: m.Warp != "none", VaryingNoise: m.VaryingNoise,
		Sample: m.Hyperparameters == "sample", Modulated: m.Modulated,
		MeanAt: c.ofCoordinates(objective.Sign(), m.MeanFunc), NoiseAt: c.ofCoordinates(1, m.NoiseFunc),
	}
	var errs [5]error
	config.Families, errs[0] = m.families(c)
	config.Noise, errs[1] = noiseDeviation.known(at.In("noise"), m.Noise, m.NoiseRange, 1)
	config.Signal, errs[2] = signalDeviation.known(at.In("signal"), m.Signal, m.SignalRange, 1)
	config.Mean, errs[3] = priorMean.known(at.In("mean"), m.Mean, m.MeanRange, objective.Sign())
	config.Lengthscales, errs[4] = m.lengthscales(c)
	return config, cmp.Or(errs[:]...)
}

func (m Model) families(c *Codec) ([]gp.Family, error) {
	at := Place{"model", "kernel"}
	family, known := m.family(c)
	switch {
	case m.KernelFunc != nil && (m.Kernel != "" || len(m.Lengthscales)+len(m.LengthscaleRanges) > 0):
		return nil, at.Errorf("your own function cannot be combined with a kernel's name or length scales")
	case !known:
		var names []string
		for _, named := range gp.Named() {
			names = append(names, named.Name)
		}
		return nil, at.Errorf("%q is not a kernel%s", m.Kernel, spell.Hint(m.Kernel, slices.Sorted(slices.Values(names))))
	case m.Modulated && !family.Modulates():
		return nil, Place{"model", "modulated"}.Errorf("needs a Matérn or rbf kernel, whose distance the hidden input adds to")
	case family.Refusal != nil && family.Refusal(c.Names, c.Axes.Categorical()) != "":
		return nil, at.Errorf("%s", family.Refusal(c.Names, c.Axes.Categorical()))
	case m.Kernel != "" || m.KernelFunc != nil || m.Modulated || m.Signal != nil || m.SignalRange != nil || len(m.Lengthscales)+len(m.LengthscaleRanges) > 0:
		return []gp.Family{family}, nil // a signal or a length scale means something for one kernel only
	default:
		return gp.DefaultFamilies(), nil
	}
}

// family returns the one kernel that the model names or defines, or else the plainest.
func (m Model) family(c *Codec) (family gp.Family, known bool) {
	if m.KernelFunc != nil {
		return gp.OwnFamily(func(a, b []float64) float64 { return m.KernelFunc(c.values(a), c.values(b)) }), true
	}
	for _, family := range gp.Named() {
		if m.Kernel == "" || m.Kernel == family.Name {
			return family, true
		}
	}
	return family, false
}

func (m Model) lengthscales(c *Codec) ([]*gp.Hyperprior, error) {
	lengths := make([]*gp.Hyperprior, len(c.Axes))
	names := slices.AppendSeq(slices.Collect(maps.Keys(m.Lengthscales)), maps.Keys(m.LengthscaleRanges))
	slices.Sort(names)
	positions, err := c.Positions(Place{"model", "lengthscales"}, names)
	if err != nil {
		return nil, err
	}
	for i, k := range positions {
		at, name := Place{"model", "lengthscales", names[i]}, names[i]
		if lengths[k], err = lengthscale.known(at, entry(m.Lengthscales, name), entry(m.LengthscaleRanges, name), 1/c.Axes[k].Span()); err != nil {
			return nil, err
		}
	}
	return lengths, nil
}

func entry[T float64 | Range](entries map[string]T, name string) *T {
	if value, given := entries[name]; given {
		return &value
	}
	return nil
}

// hyperparameter says which values one may take.
type hyperparameter struct {
	valid  func(float64) bool
	wanted string
}

var (
	priorMean       = hyperparameter{isFinite, "a finite number"}
	signalDeviation = hyperparameter{isPositive, "a standard deviation above 0"}
	noiseDeviation  = hyperparameter{func(x float64) bool { return isFinite(x) && x >= 0 }, "a standard deviation of 0 or more"}
	lengthscale     = hyperparameter{isPositive, "above 0"}
)

// known checks a pinned value and a range, either of which may be nil, and returns them times the factor.
func (h hyperparameter) known(at Place, pinned *float64, r *Range, factor float64) (*gp.Hyperprior, error) {
	switch {
	case pinned != nil && r != nil:
		return nil, at.Errorf("cannot have both a value and a range")
	case pinned != nil && !h.valid(*pinned):
		return nil, at.Errorf("must be %s, not %v", h.wanted, *pinned)
	case pinned != nil:
		return &gp.Hyperprior{Low: factor * *pinned, High: factor * *pinned}, nil
	case r == nil:
		return nil, nil
	case !h.valid(r.Min):
		return nil, at.In("min").Errorf("must be %s, not %v", h.wanted, r.Min)
	case !h.valid(r.Max):
		return nil, at.In("max").Errorf("must be %s, not %v", h.wanted, r.Max)
	case r.Min > r.Max:
		return nil, at.In("min").Errorf("%v is above max, %v", r.Min, r.Max)
	}
	known := &gp.Hyperprior{Low: min(factor*r.Min, factor*r.Max), High: max(factor*r.Min, factor*r.Max)}
	if logDensity := r.LogDensity; logDensity != nil {
		known.LogDensity = func(value float64) float64 { return logDensity(value / factor) }
	}
	return known, nil
}
