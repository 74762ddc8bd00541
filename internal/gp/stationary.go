package gp

import (
	"math"
	"strconv"

	"github.com/lode/lode/internal/linalg"
)

// Smoothness is twice the ν of a Matérn kernel, or 0 for its limit, the squared exponential.
type Smoothness int

// The stationary kernels.
const (
	RBF      Smoothness = 0
	Matern12 Smoothness = 1
	Matern32 Smoothness = 3
	Matern52 Smoothness = 5
)

func (s Smoothness) name() string {
	if s == RBF {
		return "rbf"
	}
	return "matern" + strconv.Itoa(int(s)) + "2"
}

// Family returns that of the Stationary kernels of this smoothness.
func (s Smoothness) Family() Family {
	return Family{
		Name: s.name(), Spectrum: true, modulated: s.modulated,
		gram: func(t *task) (gram, []thetaPrior) { return newStationaryGram(s, t.categorical), t.scalePriors(s) },
	}
}

// Stationary is the kernel signal² c(R²), where R² = Σ ((xₖ - pₖ)/ℓₖ)² and two different
// categories are 1 apart.
type Stationary struct {
	Smoothness   Smoothness
	Signal       float64
	Lengthscales []float64
	Categorical  []bool

	weights, caps []float64 // 1/ℓ², and the most that a squared difference counts for
}

// NewStationary returns the kernel with these hyperparameters.
func NewStationary(smoothness Smoothness, signal float64, lengthscales []float64, categorical []bool) *Stationary {
	s := &Stationary{Smoothness: smoothness, Signal: signal, Lengthscales: lengthscales, Categorical: categorical}
	s.weights, s.caps = make([]float64, len(lengthscales)), capsOf(categorical)
	for k, length := range lengthscales {
		s.weights[k] = 1 / (length * length)
	}
	return s
}

func capsOf(categorical []bool) []float64 {
	caps := make([]float64, len(categorical))
	for k := range caps {
		if caps[k] = math.Inf(1); categorical[k] {
			caps[k] = 1
		}
	}
	return caps
}

// Variance implements Kernel.
func (s *Stationary) Variance([]float64) float64 { return s.Signal * s.Signal }

// Summary implements Kernel.
func (s *Stationary) Summary() Summary {
	return Summary{Name: s.Smoothness.name(), Signal: s.Signal, Lengthscales: s.Lengthscales}
}

func (s *Stationary) spectrum() []band { return []band{{Stationary: s}} }

// Row implements Kernel.
func (s *Stationary) Row(dst, x []float64, points *Points, _ *Scratch) {
	linalg.Distances(dst, x, s.weights, s.caps, points.Columns)
	s.covariances(dst)
}

// covariances turns values of R² into covariances, in place.
func (s *Stationary) covariances(squares []float64) {
	linalg.Matern(squares, nil, squares, int(s.Smoothness))
	linalg.Scale(squares, s.Signal*s.Signal, squares)
}

// AddSlope implements Kernel by ∂k/∂xₖ = signal² c'(R²) 2(xₖ - pₖ)/ℓₖ².
func (s *Stationary) AddSlope(gradient, x, weights []float64, points *Points, scratch *Scratch) {
	squares := scratch.vector(0, len(weights))
	linalg.Distances(squares, x, s.weights, s.caps, points.Columns)
	s.addSlopeAt(gradient, x, weights, squares, points, scratch)
}

// addSlopeAt is AddSlope given each R², which it overwrites.
func (s *Stationary) addSlopeAt(gradient, x, weights, squares []float64, points *Points, scratch *Scratch) {
	pull, slope, moments := squares, scratch.vector(1, len(weights)), scratch.vector(2, len(x))
	linalg.Matern(pull, slope, pull, int(s.Smoothness))
	clear(pull)
	linalg.AddProducts(pull, slope, weights)
	total := linalg.Dot(slope, weights)
	linalg.MulVec(moments, points.Columns, pull)
	for k, moment := range moments {
		if !s.Categorical[k] {
			gradient[k] += 2 * s.Signal * s.Signal * s.weights[k] * (x[k]*total - moment)
		}
	}
}

// stationaryGram is the Stationary kernel as a function of θ = (log signal, log ℓ₁, ..., log ℓ_d).
type stationaryGram struct {
	smoothness  Smoothness
	categorical []bool
	caps        []float64
	weights     []float64
	variance    float64
	// correlation and slope hold c(R²) and c'(R²) for the pairs below the diagonal, row after row.
	correlation, slope []float64
	pull, sums         []float64
}

func newStationaryGram(smoothness Smoothness, categorical []bool) *stationaryGram {
	d := len(categorical)
	return &stationaryGram{
		smoothness: smoothness, categorical: categorical, caps: capsOf(categorical),
		weights: make([]float64, d), sums: make([]float64, d),
	}
}

func (f *stationaryGram) kernel(theta []float64) Kernel { return f.stationary(theta) }

func (f *stationaryGram) stationary(theta []float64) *Stationary {
	lengthscales := make([]float64, len(f.weights))
	for k := range lengthscales {
		lengthscales[k] = math.Exp(theta[1+k])
	}
	return NewStationary(f.smoothness, math.Exp(theta[0]), lengthscales, f.categorical)
}

// below returns row i of a packed strict lower triangle.
func below(packed []float64, i int) []float64 { return packed[i*(i-1)/2:][:i] }

// earlier returns the columns of the points before the i-th.
func (p *Points) earlier(i int) linalg.Matrix { return p.Columns.View(0, 0, p.Columns.Rows, i) }

func (f *stationaryGram) fill(k linalg.Matrix, theta []float64, x *Points) {
	n := len(x.List)
	if len(f.pull) != n {
		f.correlation, f.slope, f.pull = make([]float64, n*(n-1)/2), make([]float64, n*(n-1)/2), make([]float64, n)
	}
	f.variance = math.Exp(2 * theta[0])
	for j := range f.weights {
		f.weights[j] = math.Exp(-2 * theta[1+j])
	}
	for i := 1; i < n; i++ {
		linalg.Distances(below(f.correlation, i), x.List[i], f.weights, f.caps, x.earlier(i))
	}
	linalg.Matern(f.correlation, f.slope, f.correlation, int(f.smoothness))
	for i := range n {
		row := k.Row(i)
		linalg.Scale(row[:i], f.variance, below(f.correlation, i))
		row[i] = f.variance
	}
}

func (f *stationaryGram) contract(gradient []float64, w linalg.Matrix, x *Points) {
	clear(f.sums)
	overall := w.At(0, 0) / 2
	for i := 1; i < len(x.List); i++ {
		row, pull := w.Row(i), f.pull[:i]
		overall += linalg.Dot(row[:i], below(f.correlation, i)) + row[i]/2
		clear(pull)
		linalg.AddProducts(pull, row[:i], below(f.slope, i))
		linalg.AddDistanceSums(f.sums, x.List[i], f.caps, pull, x.earlier(i))
	}
	gradient[0] = 2 * f.variance * overall
	for j, sum := range f.sums {
		gradient[1+j] = -2 * f.variance * f.weights[j] * sum
	}
}
