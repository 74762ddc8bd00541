package gp

import (
	"math"

	"github.com/lode/lode/internal/linalg"
)

// Additive is a Stationary kernel plus one along each coordinate alone:
//
//	k(x, p) = Joint(x, p) + Signal²/d Σₖ c(((xₖ - pₖ)/(Ratio ℓₖ))²)
//
// What a trial shows of one parameter's own effect then holds whatever the others are set to,
// so that part of an objective is learned from a number of trials that grows only as d.
type Additive struct {
	Joint         *Stationary
	Signal, Ratio float64
}

// Variance implements Kernel.
func (a *Additive) Variance(x []float64) float64 { return a.Joint.Variance(x) + a.Signal*a.Signal }

// Summary implements Kernel.
func (a *Additive) Summary() Summary {
	s := a.Joint.Summary()
	s.Signal = math.Hypot(s.Signal, a.Signal)
	s.AdditiveShare = a.Signal * a.Signal / (s.Signal * s.Signal)
	return s
}

func (a *Additive) spectrum() []band {
	lengths := make([]float64, len(a.Joint.Lengthscales))
	linalg.Scale(lengths, a.Ratio, a.Joint.Lengthscales)
	return []band{{Stationary: a.Joint}, {Stationary: NewStationary(a.Joint.Smoothness, a.Signal, lengths, a.Joint.Categorical), alone: true}}
}

// squares writes, in row k, the squared distances along coordinate k in units of Ratio ℓₖ.
func (a *Additive) squares(dst, x []float64, points *Points) linalg.Matrix {
	n := len(points.List)
	rows := linalg.Matrix{Rows: len(x), Cols: n, Stride: n, Data: dst}
	for k := range x {
		weight := [1]float64{a.Joint.weights[k] / (a.Ratio * a.Ratio)}
		linalg.Distances(rows.Row(k), x[k:k+1], weight[:], a.Joint.caps[k:k+1], points.Columns.View(k, 0, 1, n))
	}
	return rows
}

// Row implements Kernel.
func (a *Additive) Row(dst, x []float64, points *Points, scratch *Scratch) {
	a.Joint.Row(dst, x, points, scratch)
	rows := a.squares(scratch.vector(0, len(x)*len(dst)), x, points)
	linalg.Matern(rows.Data, nil, rows.Data, int(a.Joint.Smoothness))
	for k := range x {
		linalg.Axpy(dst, a.Signal*a.Signal/float64(len(x)), rows.Row(k))
	}
}

// AddSlope implements Kernel.
func (a *Additive) AddSlope(gradient, x, weights []float64, points *Points, scratch *Scratch) {
	a.Joint.AddSlope(gradient, x, weights, points, scratch)
	n := len(weights)
	rows, slopes, pull := a.squares(scratch.vector(0, len(x)*n), x, points), scratch.vector(1, len(x)*n), scratch.vector(2, n)
	linalg.Matern(rows.Data, slopes, rows.Data, int(a.Joint.Smoothness))
	factor := 2 * a.Signal * a.Signal / (float64(len(x)) * a.Ratio * a.Ratio)
	for k := range x {
		if slope := slopes[k*n:][:n]; !a.Joint.Categorical[k] {
			clear(pull)
			linalg.AddProducts(pull, slope, weights)
			gradient[k] += factor * a.Joint.weights[k] * (x[k]*linalg.Dot(slope, weights) - linalg.Dot(pull, points.Columns.Row(k)))
		}
	}
}

// AdditiveFamily returns that of the Additive kernels of this smoothness.
func AdditiveFamily(s Smoothness) Family {
	const (
		ratioCentre = 0.5     // one parameter's own effect shows finer detail than the joint one
		jointShrink = 0.7     // log 2: the joint part starts with half the signal, and is freer to vanish
		mostWork    = 150_000 // pairs of observations times coordinates, past which its fit would double a suggestion's time
	)
	return Family{
		Name: s.name(), Spectrum: true, cost: additiveCost,
		wasted: func(t *task) bool { n := len(t.data.Y); return t.varied < 2 || n*n/2*len(t.categorical) > mostWork },
		gram: func(t *task) (gram, []thetaPrior) {
			priors := t.scalePriors(s)
			priors[0].centre, priors[0].spread = priors[0].centre-jointShrink, 1.5*priors[0].spread
			return newAdditiveGram(s, t.categorical, &t.x), append(priors, t.signalPrior(1), normalPrior(math.Log(ratioCentre), 1, -4, 3))
		},
	}
}

// additiveGram has θ = (a stationaryGram's, log Signal, log Ratio).
type additiveGram struct {
	joint *stationaryGram
	// Each matrix has a row for each coordinate, and a column for each pair below the diagonal.
	differences, correlation, slope linalg.Matrix
	sum, packed                     []float64
	variance, narrowing             float64 // Signal²/d and 1/Ratio²
}

func newAdditiveGram(smoothness Smoothness, categorical []bool, x *Points) *additiveGram {
	d, pairs := len(categorical), len(x.List)*(len(x.List)-1)/2
	f := &additiveGram{
		joint: newStationaryGram(smoothness, categorical), sum: make([]float64, pairs), packed: make([]float64, pairs),
		differences: linalg.NewMatrix(d, pairs), correlation: linalg.NewMatrix(d, pairs), slope: linalg.NewMatrix(d, pairs),
	}
	unit := []float64{1}
	for k := range d {
		for i := 1; i < len(x.List); i++ {
			linalg.Distances(below(f.differences.Row(k), i), x.List[i][k:k+1], unit, f.joint.caps[k:k+1], x.Columns.View(k, 0, 1, i))
		}
	}
	return f
}

func (f *additiveGram) kernel(theta []float64) Kernel {
	own := theta[len(theta)-2:]
	return &Additive{Joint: f.joint.stationary(theta), Signal: math.Exp(own[0]), Ratio: math.Exp(own[1])}
}

func (f *additiveGram) fill(k linalg.Matrix, theta []float64, x *Points) {
	f.joint.fill(k, theta, x)
	own, d := theta[len(theta)-2:], len(f.joint.weights)
	f.variance, f.narrowing = math.Exp(2*own[0])/float64(d), math.Exp(-2*own[1])
	clear(f.sum)
	for j, weight := range f.joint.weights {
		row := f.correlation.Row(j)
		linalg.Scale(row, weight*f.narrowing, f.differences.Row(j))
		linalg.Matern(row, f.slope.Row(j), row, int(f.joint.smoothness))
		linalg.Axpy(f.sum, f.variance, row)
	}
	for i := range x.List {
		row := k.Row(i)
		linalg.Axpy(row[:i], 1, below(f.sum, i))
		row[i] += f.variance * float64(d)
	}
}

func (f *additiveGram) contract(gradient []float64, w linalg.Matrix, x *Points) {
	f.joint.contract(gradient, w, x)
	own, trace := gradient[len(gradient)-2:], 0.0
	for i := range x.List {
		copy(below(f.packed, i), w.Row(i))
		trace += w.At(i, i)
	}
	own[0], own[1] = 2*linalg.Dot(f.packed, f.sum)+f.variance*float64(len(f.joint.weights))*trace, 0
	for j, weight := range f.joint.weights {
		pull := f.correlation.Row(j) // no longer needed
		clear(pull)
		linalg.AddProducts(pull, f.packed, f.slope.Row(j))
		byLength := -2 * f.variance * weight * f.narrowing * linalg.Dot(pull, f.differences.Row(j))
		gradient[1+j], own[1] = gradient[1+j]+byLength, own[1]+byLength
	}
}
