package gp

import (
	"fmt"
	"math"

	"github.com/lode/lode/internal/linalg"
)

// Wiener is Brownian motion along the one coordinate, running both ways from an unknown value at 0:
//
//	k(x, p) = Start + Rate (|x| + |p| - |x - p|)/2,  which is Start + Rate min(x, p) from 0 up.
type Wiener struct {
	Start float64 // the variance at 0
	Rate  float64 // the variance gained over a unit of length
}

func (w *Wiener) between(x, p float64) float64 {
	return w.Start + w.Rate*(math.Abs(x)+math.Abs(p)-math.Abs(x-p))/2
}

// Variance implements Kernel.
func (w *Wiener) Variance(x []float64) float64 { return w.between(x[0], x[0]) }

// Row implements Kernel.
func (w *Wiener) Row(dst, x []float64, points *Points, _ *Scratch) {
	for j := range dst {
		dst[j] = w.between(x[0], points.List[j][0])
	}
}

// AddSlope implements Kernel. At the kink where x = p it takes the mean of both sides.
func (w *Wiener) AddSlope(gradient, x, weights []float64, points *Points, _ *Scratch) {
	for j, weight := range weights {
		slope := math.Copysign(1, x[0])
		if p := points.List[j][0]; x[0] != p {
			slope -= math.Copysign(1, x[0]-p)
		}
		gradient[0] += weight * w.Rate * slope / 2
	}
}

// Summary implements Kernel.
func (w *Wiener) Summary() Summary {
	return Summary{Name: wienerName, Signal: math.Sqrt(w.Start), Lengthscales: []float64{w.Start / w.Rate}}
}

func (*Wiener) spectrum() []band { return nil }

const wienerName = "wiener"

// WienerFamily returns that of the Wiener kernels.
func WienerFamily() Family {
	return Family{
		Name: wienerName, Bridges: true,
		gram: func(t *task) (gram, []thetaPrior) { return new(wienerGram), t.scalePriors(RBF) }, // the shorter prior length, for a rough path
		Refusal: func(names []string, categorical []bool) string {
			switch {
			case len(names) != 1:
				return fmt.Sprintf("wiener is a process along one parameter, and this study has %d", len(names))
			case categorical[0]:
				return fmt.Sprintf("wiener needs an ordered parameter, and %q is a category", names[0])
			default:
				return ""
			}
		},
	}
}

// wienerGram has θ = (log signal, log ℓ): the path starts with variance signal², and gains as much over each ℓ.
type wienerGram struct{ current Wiener }

func (*wienerGram) kernel(theta []float64) Kernel {
	return &Wiener{Start: math.Exp(2 * theta[0]), Rate: math.Exp(2*theta[0] - theta[1])}
}

func (f *wienerGram) fill(k linalg.Matrix, theta []float64, x *Points) {
	f.current = *f.kernel(theta).(*Wiener)
	for i, point := range x.List {
		f.current.Row(k.Row(i)[:i+1], point, x, nil)
	}
}

func (f *wienerGram) contract(gradient []float64, w linalg.Matrix, x *Points) {
	clear(gradient)
	for i, point := range x.List {
		for j, weight := range w.Row(i)[:i+1] {
			if j == i {
				weight /= 2
			}
			k := f.current.between(point[0], x.List[j][0])
			gradient[0] += 2 * weight * k
			gradient[1] -= weight * (k - f.current.Start)
		}
	}
}
