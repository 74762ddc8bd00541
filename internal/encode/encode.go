// Package encode turns a search point into the model's inputs, its features: the point's own coordinates, and then
// numbers that follow from them. What is given and not chosen, such as a context, is a coordinate that the search holds.
package encode

import "slices"

// Encoder derives further features from a search point. A nil Encoder derives none. It is safe for concurrent use.
type Encoder interface {
	// Width returns how many features it derives.
	Width() int
	// Derive writes them. Each is a number whose usual range is about 1 long.
	Derive(features, x []float64)
	// AddSlope adds to gradient the sum of weights[j] ∇ₓ features[j].
	AddSlope(gradient, x, weights []float64)
}

// All returns the features of each of the points. The caller must not change them.
func All(e Encoder, points [][]float64) [][]float64 {
	if e == nil || len(points) == 0 {
		return points
	}
	d, width := len(points[0]), len(points[0])+e.Width()
	all := slices.Collect(slices.Chunk(make([]float64, len(points)*width), width))
	for i, x := range points {
		copy(all[i], x)
		e.Derive(all[i][d:], x)
	}
	return all
}

// Point returns the search point that has these features.
func Point(e Encoder, features []float64) []float64 {
	if e == nil {
		return features
	}
	return slices.Clip(features[:len(features)-e.Width()])
}

// Buffer is one goroutine's working memory for encoding a point, and carrying a gradient back to it.
type Buffer struct{ features, gradient []float64 }

// Of returns the features of x. The next call overwrites them.
func (b *Buffer) Of(e Encoder, x []float64) []float64 {
	if e == nil {
		return x
	}
	b.features = slices.Grow(append(b.features[:0], x...), e.Width())[:len(x)+e.Width()]
	e.Derive(b.features[len(x):], x)
	return b.features
}

// Gradient returns where to add derivatives in the last features, which PullBack then carries to byPoint. It is nil if that is.
func (b *Buffer) Gradient(e Encoder, byPoint []float64) []float64 {
	if e == nil || byPoint == nil {
		return byPoint
	}
	b.gradient = slices.Grow(b.gradient[:0], len(b.features))[:len(b.features)]
	clear(b.gradient)
	return b.gradient
}

// PullBack adds to byPoint, by the chain rule, what was added to the Gradient.
func (b *Buffer) PullBack(e Encoder, byPoint []float64) {
	if e == nil || byPoint == nil {
		return
	}
	for k := range byPoint {
		byPoint[k] += b.gradient[k]
	}
	e.AddSlope(byPoint, b.features[:len(byPoint)], b.gradient[len(byPoint):])
}
