// Package gp is the Gaussian process: kernels, their fit to data, and the posterior.
//
// With data (X, y), prior mean m, K = k(X,X) and diagonal noise variances N:
//
//	A = K + N = L Lᵀ          α = A⁻¹(y - m)          kx = k(X, x)
//	μ(x) = m + kxᵀα           C(u, x) = k(u, x) - kuᵀA⁻¹kx          σ²(x) = C(x, x)
//
// Everything past a [Warp] is in standardised units: results of mean 0 and deviation 1.
package gp

import "github.com/lode/lode/internal/linalg"

// Points is a list of points, held also as the columns of a matrix for the vector kernels.
type Points struct {
	List    [][]float64
	Columns linalg.Matrix
	// Latent holds the first points' extra inputs under a [Latent] kernel. Those of the rest are 0.
	Latent []float64
}

// NewPoints keeps list, which must not change afterwards.
func NewPoints(list [][]float64) Points {
	var p Points
	p.Reset(list)
	return p
}

// Reset makes p hold another list, reusing its memory.
func (p *Points) Reset(list [][]float64) {
	p.List = list
	if len(list) == 0 {
		p.Columns.Resize(0, 0)
		return
	}
	p.Columns.Resize(len(list[0]), len(list))
	for j, x := range list {
		for k, v := range x {
			p.Columns.Data[k*len(list)+j] = v
		}
	}
}

// Kernel is a prior covariance. It is safe for concurrent use: callers bring the scratch memory.
type Kernel interface {
	// Variance returns k(x, x).
	Variance(x []float64) float64
	// Row writes k(x, p) for each of the points p.
	Row(dst, x []float64, points *Points, scratch *Scratch)
	// AddSlope adds to gradient the sum of weights[j] ∇ₓk(x, p[j]), with each p[j] held still.
	AddSlope(gradient, x, weights []float64, points *Points, scratch *Scratch)
	// Summary describes the hyperparameters.
	Summary() Summary
	// spectrum returns the stationary terms that the kernel is the sum of, or nil if it is no such sum.
	spectrum() []band
}

// Summary is a kernel's hyperparameters, in standardised units and coordinates.
type Summary struct {
	Name   string
	Signal float64
	// Lengthscales has one for each feature, the search point's own coordinates first. It is nil for the user's own kernel.
	Lengthscales []float64
	// AdditiveShare is the part of Signal² that single coordinates explain.
	AdditiveShare float64
}

// Scratch is working memory for one goroutine's calls of a Kernel.
type Scratch struct{ vectors [3][]float64 }

// vector returns the i-th scratch vector with length n and unspecified contents.
func (s *Scratch) vector(i, n int) []float64 {
	if cap(s.vectors[i]) < n {
		s.vectors[i] = make([]float64, n)
	}
	return s.vectors[i][:n]
}

// Field is a function of the point, such as a prior mean or a noise variance. It is safe for concurrent use.
type Field interface {
	At(x []float64) float64
	// AddSlope adds weight times the gradient at x to gradient.
	AddSlope(gradient, x []float64, weight float64)
}

// Constant is the Field that is the same everywhere.
type Constant float64

// At implements Field.
func (c Constant) At([]float64) float64 { return float64(c) }

// AddSlope implements Field.
func (Constant) AddSlope(_, _ []float64, _ float64) {}
