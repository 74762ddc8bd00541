package gp

import (
	"math"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/space"
)

// Described returns the configuration with the embeddings of the space's categories as further inputs. A category keeps
// its own coordinate, the same or different, so descriptors that say nothing cost little.
//
// The prior of their length scales leans to long ones, since a few results would otherwise find one among the many inputs that
// fits them by chance. Its tails are heavy, so that many results can still single one out, or switch them all off.
func (c Config) Described(s space.Space) Config {
	encoder := encode.Descriptors(s)
	if encoder == nil {
		return c
	}
	const length, spread, freedom, reach = 1.2, 0.7, 8, 4.0 // the centre over √d; of a Student-t in the logarithm; and its bounds there
	if c.OptimisticMean && c.Mean == nil && c.MeanAt == nil {
		c.Trend = typical(s)
	}
	center := length * math.Sqrt(float64(s.Free()))
	return c.Deriving(encoder, len(s), &Hyperprior{Low: center * math.Exp(-reach), High: center * math.Exp(reach), LogDensity: func(value float64) float64 {
		off := math.Log(value/center) / spread
		return -(freedom+1.0)/2*math.Log1p(off*off/freedom) - math.Log(value/center)
	}})
}

// Deriving returns the configuration with further features of points that have that many coordinates, and the prior of their length scales.
func (c Config) Deriving(encoder encode.Encoder, coordinates int, length *Hyperprior) Config {
	c.Encoder = encode.Join(c.Encoder, encoder)
	lengths := make([]*Hyperprior, coordinates+c.Encoder.Width())
	copy(lengths, c.Lengthscales)
	for j := range encoder.Width() {
		lengths[len(lengths)-1-j] = length
	}
	c.Lengthscales = lengths
	return c
}

// typical is the trend of an objective to be worse for a category whose descriptors are odd. People list categories
// around what they expect to work, as they do ranges. An oddness of 1 costs one deviation.
type typical space.Space

// At implements Field.
func (t typical) At(x []float64) (trend float64) {
	for k := range t {
		if oddness := t[k].Oddness; oddness != nil && int(x[k]) < len(oddness) {
			trend -= oddness[int(x[k])]
		}
	}
	return trend
}

// AddSlope implements Field.
func (typical) AddSlope(_, _ []float64, _ float64) {}
