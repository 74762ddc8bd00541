package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// differenceStep is for the derivatives of the user's own functions, which come without any.
const differenceStep = 1e-6

// function is the user's own Field, which sees the search point alone. As a noiseFamily it has one hyperparameter, which it ignores.
type function struct {
	at          func(x []float64) float64
	categorical []bool
}

func (f *function) At(x []float64) float64 { return f.at(x[:len(f.categorical)]) }

func (f *function) AddSlope(gradient, x []float64, weight float64) {
	if weight == 0 {
		return
	}
	moved := slices.Clone(x[:len(f.categorical)])
	for k, v := range moved {
		// A step never leaves the range, beyond which the function may not be defined.
		if above, below := min(v+differenceStep, max(v, 1)), max(v-differenceStep, min(v, 0)); !f.categorical[k] {
			moved[k] = above
			rise := f.at(moved)
			moved[k] = below
			gradient[k] += weight * (rise - f.at(moved)) / (above - below)
			moved[k] = v
		}
	}
}

func (f *function) field([]float64) Field { return f }

func (f *function) variances(dst, _ []float64, x *Points) {
	for i, point := range x.List {
		dst[i] = f.At(point)
	}
}

func (*function) contract(gradient, _ []float64) { gradient[0] = 0 }

// Own is the user's own covariance, times Signal².
type Own struct {
	Signal      float64
	covariance  func(a, b []float64) float64
	categorical []bool
}

// Variance implements Kernel.
func (o *Own) Variance(x []float64) float64 { return o.Signal * o.Signal * o.covariance(x, x) }

// Row implements Kernel.
func (o *Own) Row(dst, x []float64, points *Points, _ *Scratch) {
	for j := range dst {
		dst[j] = o.Signal * o.Signal * o.covariance(x, points.List[j])
	}
}

// AddSlope implements Kernel.
func (o *Own) AddSlope(gradient, x, weights []float64, points *Points, scratch *Scratch) {
	row := scratch.vector(0, len(weights))
	sum := function{categorical: o.categorical, at: func(x []float64) float64 {
		o.Row(row, x, points, nil)
		return linalg.Dot(row, weights)
	}}
	sum.AddSlope(gradient, x, 1)
}

// Summary implements Kernel.
func (o *Own) Summary() Summary { return Summary{Name: ownName, Signal: o.Signal} }

func (*Own) spectrum() []band { return nil }

const ownName = "own"

// OwnFamily returns the multiples of the user's own covariance, which is of search points.
func OwnFamily(covariance func(a, b []float64) float64) Family {
	return Family{Name: ownName, gram: func(t *task) (gram, []thetaPrior) {
		d := len(t.data.Categorical)
		g := newOwnGram(func(a, b []float64) float64 { return covariance(a[:d], b[:d]) }, t.categorical, &t.x)
		return g, []thetaPrior{t.signalPrior(g.meanVariance())}
	}}
}

// ownGram has θ = (log Signal).
type ownGram struct {
	own      Own
	unscaled linalg.Matrix
	variance float64
}

func newOwnGram(covariance func(a, b []float64) float64, categorical []bool, x *Points) *ownGram {
	f := &ownGram{own: Own{1, covariance, categorical}, unscaled: linalg.NewMatrix(len(x.List), len(x.List))}
	for i, point := range x.List {
		f.own.Row(f.unscaled.Row(i)[:i+1], point, x, nil)
	}
	return f
}

// meanVariance returns the mean of the covariance's diagonal, or 1 if that is of no use as a scale.
func (f *ownGram) meanVariance() float64 {
	trace := 0.0
	for i := range f.unscaled.Rows {
		trace += f.unscaled.At(i, i)
	}
	if trace > 0 {
		return trace / float64(f.unscaled.Rows)
	}
	return 1
}

func (f *ownGram) kernel(theta []float64) Kernel {
	scaled := f.own
	scaled.Signal = math.Exp(theta[0])
	return &scaled
}

func (f *ownGram) fill(k linalg.Matrix, theta []float64, _ *Points) {
	f.variance = math.Exp(2 * theta[0])
	for i := range k.Rows {
		linalg.Scale(k.Row(i), f.variance, f.unscaled.Row(i))
	}
}

func (f *ownGram) contract(gradient []float64, w linalg.Matrix, _ *Points) {
	gradient[0] = 0
	for i := range w.Rows {
		gradient[0] += f.variance * (2*linalg.Dot(w.Row(i)[:i], f.unscaled.Row(i)[:i]) + w.At(i, i)*f.unscaled.At(i, i))
	}
}
