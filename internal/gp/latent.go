package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// Latent is a Stationary kernel with one more input h, which no user sets (Bodin 2020):
//
//	k((x, h), (p, h')) = signal² c(R² + (h - h')²),   h in length scales
//
// Each observation has its own h, in [Points.Latent], drawn from Normal(0, Spread²). One that fits
// badly moves away along h and does not shorten the length scales. Any other point has h = 0: the trend.
type Latent struct {
	Trend  *Stationary
	Spread float64

	from float64 // the h of the first argument
}

// Variance implements Kernel.
func (l *Latent) Variance(x []float64) float64 { return l.Trend.Variance(x) }

// Summary implements Kernel.
func (l *Latent) Summary() Summary { return l.Trend.Summary() }

func (l *Latent) spectrum() []band { return []band{{Stationary: l.Trend, latent: true}} }

func (l *Latent) squares(dst, x []float64, points *Points) {
	linalg.Distances(dst, x, l.Trend.weights, l.Trend.caps, points.Columns)
	for j := range dst {
		apart := l.from
		if j < len(points.Latent) {
			apart -= points.Latent[j]
		}
		dst[j] += apart * apart
	}
}

// Row implements Kernel.
func (l *Latent) Row(dst, x []float64, points *Points, _ *Scratch) {
	l.squares(dst, x, points)
	l.Trend.covariances(dst)
}

// AddSlope implements Kernel.
func (l *Latent) AddSlope(gradient, x, weights []float64, points *Points, scratch *Scratch) {
	squares := scratch.vector(0, len(weights))
	l.squares(squares, x, points)
	l.Trend.addSlopeAt(gradient, x, weights, squares, points, scratch)
}

// scatter returns the prior variance of an observation about the trend, 2(k(0) - E k(h²)), by the midpoint rule.
func (l *Latent) scatter() float64 {
	const nodes = 32 // the integrand is smooth and bounded
	squares := make([]float64, nodes)
	for j := range squares {
		h := l.Spread * math.Sqrt2 * math.Erfinv((float64(j)+0.5)/nodes)
		squares[j] = h * h
	}
	l.Trend.covariances(squares)
	mean, _ := moments(squares)
	return 2 * (l.Variance(nil) - mean)
}

// KernelFrom returns the kernel to call with observation i as the first argument.
func (p *Posterior) KernelFrom(i int) Kernel {
	if i >= len(p.X.Latent) {
		return p.Kernel
	}
	moved := *p.Kernel.(*Latent)
	moved.from = p.X.Latent[i]
	return &moved
}

// modulated is [Family.modulated] for the Stationary kernels.
func (s Smoothness) modulated(t *task) (gram, []thetaPrior) {
	priors := append(t.scalePriors(s), normalPrior(math.Log(latentCentre), latentSpread, -6, 1))
	return newLatentGram(s, t.categorical, &t.x), append(priors, standardNormals(len(t.x.List))...)
}

// latentGram has θ = (a stationaryGram's, log Spread, ξ₁, ..., ξₙ), where hᵢ = Spread ξᵢ.
type latentGram struct {
	d int
	// wide is the kernel on the enlarged points, whose last coordinate is h, with length scale 1.
	wide            *stationaryGram
	enlarged        Points
	theta, gradient []float64
	spread          float64
}

func newLatentGram(smoothness Smoothness, categorical []bool, x *Points) *latentGram {
	d, list := len(categorical), make([][]float64, len(x.List))
	for i, point := range x.List {
		list[i] = append(slices.Clone(point), 0)
	}
	return &latentGram{
		d: d, wide: newStationaryGram(smoothness, append(slices.Clone(categorical), false)), enlarged: NewPoints(list),
		theta: make([]float64, d+2), gradient: make([]float64, d+2),
	}
}

func (f *latentGram) kernel(theta []float64) Kernel {
	trend := newStationaryGram(f.wide.smoothness, f.wide.categorical[:f.d]).stationary(theta)
	return &Latent{Trend: trend, Spread: math.Exp(theta[f.d+1])}
}

func (f *latentGram) latents(theta []float64) []float64 {
	h := slices.Clone(theta[f.d+2:])
	linalg.Scale(h, math.Exp(theta[f.d+1]), h)
	return h
}

func (f *latentGram) fill(k linalg.Matrix, theta []float64, _ *Points) {
	f.spread = math.Exp(theta[f.d+1])
	for i, h := range f.latents(theta) {
		f.enlarged.List[i][f.d] = h
		f.enlarged.Columns.Set(f.d, i, h)
	}
	copy(f.theta, theta[:f.d+1])
	f.wide.fill(k, f.theta, &f.enlarged)
}

// contract uses ∂/∂hᵢ = Σⱼ Wᵢⱼ signal² c'(R²) 2(hᵢ - hⱼ).
func (f *latentGram) contract(gradient []float64, w linalg.Matrix, _ *Points) {
	f.wide.contract(f.gradient, w, &f.enlarged)
	copy(gradient, f.gradient)
	gradient[f.d+1] *= -1 // a wider spread is a shorter length scale along h
	h, byXi := f.enlarged.Columns.Row(f.d), gradient[f.d+2:]
	clear(byXi)
	for i := range h {
		weights := w.Row(i)
		for j, slope := range below(f.wide.slope, i) {
			pull := weights[j] * slope * (h[i] - h[j])
			byXi[i], byXi[j] = byXi[i]+pull, byXi[j]-pull
		}
	}
	linalg.Scale(byXi, 2*f.wide.variance*f.spread, byXi)
}
