package lode

import (
	"maps"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/spell"
)

// Model configures the Gaussian process. Whatever is not pinned here is fitted
// again after each result.
type Model struct {
	// Kernel is "matern52", "matern32", "matern12" or "rbf". Left empty, it is chosen for you.
	Kernel string
	// Noise pins the standard deviation of a measurement; 0 means exact results.
	Noise *float64
	// Warp is "auto" (the default), which lets the data choose a transformation of
	// the results, or "none". A pinned Mean or Signal, a positive Noise, or an
	// "_se" result implies "none".
	Warp string
	// Mean and Signal pin the prior mean and standard deviation, in the objective's units.
	Mean, Signal *float64
	// Lengthscales pins length scales by parameter name, in the parameter's units:
	// those of its natural logarithm on a log scale, and places in the order on a
	// rank scale. Two different categories are 1 apart.
	Lengthscales map[string]float64
}

var kernels = map[string]gp.Smoothness{"matern52": gp.Matern52, "matern32": gp.Matern32, "matern12": gp.Matern12, "rbf": gp.RBF}

// config checks the model and returns it in the engine's terms, which maximise.
func (m Model) config(c *codec, objective Objective) (config gp.Config, err error) {
	at := place{"model"}
	config = gp.Config{Smoothness: []gp.Smoothness{gp.Matern52}, Warp: m.Warp != "none"}
	if m.Kernel != "" {
		smoothness, known := kernels[m.Kernel]
		if !known {
			return config, at.in("kernel").errorf("%q is not a kernel of this version%s", m.Kernel, spell.Hint(m.Kernel, slices.Sorted(maps.Keys(kernels))))
		}
		config.Smoothness = []gp.Smoothness{smoothness}
	}
	switch {
	case m.Warp != "" && m.Warp != "auto" && m.Warp != "none":
		return config, at.in("warp").errorf("must be auto or none, not %q", m.Warp)
	case m.Noise != nil && !(isFinite(*m.Noise) && *m.Noise >= 0):
		return config, at.in("noise").errorf("must be a standard deviation of 0 or more, not %v", *m.Noise)
	case m.Signal != nil && !isPositive(*m.Signal):
		return config, at.in("signal").errorf("must be a standard deviation above 0, not %v", *m.Signal)
	case m.Mean != nil && !isFinite(*m.Mean):
		return config, at.in("mean").errorf("must be a finite number, not %v", *m.Mean)
	}
	config.Noise, config.Signal, config.Mean = times(1, m.Noise), times(1, m.Signal), times(objective.sign(), m.Mean)
	config.Lengthscales, err = m.lengthscales(c)
	return config, err
}

func (m Model) lengthscales(c *codec) ([]float64, error) {
	lengths := make([]float64, len(c.axes))
	for _, name := range slices.Sorted(maps.Keys(m.Lengthscales)) {
		at, k := place{"model", "lengthscales", name}, slices.Index(c.names, name)
		switch {
		case k < 0:
			return nil, at.errorf("no such parameter%s", spell.Hint(name, c.names))
		case !isPositive(m.Lengthscales[name]):
			return nil, at.errorf("must be above 0, not %v", m.Lengthscales[name])
		}
		lengths[k] = m.Lengthscales[name] / c.axes[k].Span()
	}
	return lengths, nil
}

// times returns a new optional number, so that the caller's can change freely.
func times(factor float64, number *float64) *float64 {
	if number == nil {
		return nil
	}
	return new(factor * *number)
}
