package gp

import (
	"slices"

	"github.com/lode/lode/internal/encode"
)

// roughened returns the task as it is modelled for a search of a table: by the rough recipe, and on the
// [encode.Levels], unless the user has chosen the kernel or a length scale, or the fit is only a start.
func (t *task) roughened() *task {
	rough, c, coordinates := *t, t.config, len(t.data.Categorical)
	known := slices.ContainsFunc(c.Lengthscales[:min(len(c.Lengthscales), coordinates)], func(h *Hyperprior) bool { return h != nil })
	if c.Levels != nil && len(c.Families) > 1 && !c.Modulated && !known && !t.partial {
		rough = *newTask(t.data, c.leveled(coordinates))
	}
	rough.recipe = roughRecipe
	return &rough
}

// leveled returns the configuration with the Levels as its last features. A stretched
// coordinate takes the place of the plain one, whose length scale is then endless.
func (c Config) leveled(coordinates int) Config {
	const endless = 1e12
	plain := new(c)
	c = c.Deriving(c.Levels, coordinates, nil)
	c.Encoder = withLevels{c.Encoder, plain}
	for _, k := range c.Levels.Stretched {
		c.Lengthscales[k] = &Hyperprior{Low: endless, High: endless}
	}
	if c.OptimisticMean && c.Mean == nil && c.MeanAt == nil {
		c.Trend = aligned{c.Trend, c.Levels}
	}
	return c
}

// withLevels is an Encoder whose last features are the Levels of a plain configuration.
type withLevels struct {
	encode.Encoder
	plain *Config
}

// restore gives each stretched coordinate the length scale of the feature that took its place.
func (w withLevels) restore(lengthscales []float64) []float64 {
	first := len(lengthscales) - w.plain.Levels.Width()
	restored := slices.Clone(lengthscales[:first])
	for j, k := range w.plain.Levels.Stretched {
		restored[k] = lengthscales[first+j]
	}
	return restored
}

// aligned is another trend, or nil, plus that of an objective to be better where sizes are powers of two: by half a deviation for each.
type aligned struct {
	other  Field
	levels *encode.Levels
}

// At implements Field.
func (a aligned) At(x []float64) float64 {
	trend := a.levels.Aligned(x) / 4
	if a.other != nil {
		trend += a.other.At(x)
	}
	return trend
}

// AddSlope implements Field.
func (a aligned) AddSlope(gradient, x []float64, weight float64) {
	if a.other != nil {
		a.other.AddSlope(gradient, x, weight)
	}
}
