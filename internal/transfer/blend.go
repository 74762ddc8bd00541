package transfer

import (
	"sync"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/space"
)

// Blend is the encoder whose one feature is a weighted sum of sources.
type Blend struct {
	sources []*Source
	weights []float64

	// Each member of a model, and each trial of a batch, asks for the same points again.
	mutex  sync.RWMutex
	values map[string]float64
}

// mostRemembered covers a listed domain, and bounds the memory.
const mostRemembered = 30_000

// NewBlend returns the sum of the sources times the weights.
func NewBlend(sources []*Source, weights []float64) *Blend {
	b := &Blend{values: map[string]float64{}}
	for i, weight := range weights {
		if weight != 0 {
			b.sources, b.weights = append(b.sources, sources[i]), append(b.weights, weight)
		}
	}
	return b
}

// At returns the sum at x.
func (b *Blend) At(x []float64) float64 {
	key := space.Key(x)
	b.mutex.RLock()
	value, known := b.values[key]
	b.mutex.RUnlock()
	if known {
		return value
	}
	for i, source := range b.sources {
		value += b.weights[i] * source.At(x, nil)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.values) == mostRemembered {
		clear(b.values)
	}
	b.values[key] = value
	return value
}

// Width implements encode.Encoder.
func (*Blend) Width() int { return 1 }

// Derive implements encode.Encoder.
func (b *Blend) Derive(features, x []float64) { features[0] = b.At(x) }

// AddSlope implements encode.Encoder.
func (b *Blend) AddSlope(gradient, x, weights []float64) {
	own := make([]float64, len(x))
	for i, source := range b.sources {
		source.At(x, own)
		linalg.Axpy(gradient, weights[0]*b.weights[i], own)
	}
}
