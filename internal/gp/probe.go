package gp

import (
	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// Marginal is the belief at one point, or a function's derivatives with respect to that belief.
type Marginal struct {
	Mean     float64   // μ
	Variance float64   // σ², always positive
	Noise    float64   // λ, the noise variance of a measurement there
	Cross    []float64 // the value of each of the probe's CrossCovariances
}

// leastVariance is where σ² = k - vᵀv is nothing but rounding error.
const leastVariance = 1e-16

// Probe evaluates a posterior. It holds working memory, so each goroutine needs its own.
type Probe struct {
	post       *Posterior
	cross      CrossCovariances
	scratch    Scratch
	features   encode.Buffer
	stationary bool // whether k(x, x) is the same everywhere
	local      Marginal

	x             []float64 // the features where At last looked
	solved        []float64 // L⁻¹kx there
	weights, pull []float64
	self          Points

	block                  Points
	covariances, crossed   linalg.Matrix
	means, explained, unit []float64
}

// Probe returns a Probe that also evaluates the given cross-covariances, of which there may be none.
func (p *Posterior) Probe(cross CrossCovariances) *Probe {
	n := len(p.Y)
	return &Probe{
		post: p, cross: cross, stationary: p.HasSpectrum(), local: Marginal{Cross: make([]float64, cross.Weights.Rows)},
		solved: make([]float64, n), weights: make([]float64, n), pull: make([]float64, n),
		unit: make([]float64, max(len(cross.Points.List), 1)),
	}
}

// At returns the belief at x in O(n²). The next call overwrites it.
func (p *Probe) At(x []float64) *Marginal {
	post, kx := p.post, p.solved
	x = p.features.Of(post.Encoder, x)
	p.x = x
	post.Kernel.Row(kx, x, &post.X, &p.scratch)
	shift := linalg.Dot(kx, post.Alpha)
	if len(p.local.Cross) > 0 {
		linalg.MulVec(p.local.Cross, p.cross.Weights, kx)
	}
	if free := len(p.cross.Points.List); free > 0 {
		post.Kernel.Row(p.unit, x, &p.cross.Points, &p.scratch)
		linalg.Axpy(p.local.Cross[:free], 1, p.unit)
	}
	linalg.SolveLowerVec(post.L, kx)
	p.fill(x, shift, linalg.Dot(kx, kx))
	return &p.local
}

func (p *Probe) fill(x []float64, shift, explained float64) {
	p.local.Mean = p.post.Mean.At(x) + shift
	p.local.Variance = max(p.post.Kernel.Variance(x)-explained, leastVariance)
	p.local.Noise = p.post.Noise.At(x)
}

// AddGradient applies the chain rule at the point of the last At. Given a function's
// derivatives with respect to the Marginal there, it adds those with respect to x to byPoint.
// Every term is a weighted sum of ∇k(Xᵢ, x), so one pass over the data serves them all.
func (p *Probe) AddGradient(byPoint []float64, by *Marginal) {
	post := p.post
	gradient := p.features.Gradient(post.Encoder, byPoint)
	linalg.Scale(p.weights, by.Mean, post.Alpha)
	if by.Variance != 0 {
		copy(p.pull, p.solved)
		linalg.SolveLowerTVec(post.L, p.pull)
		linalg.Axpy(p.weights, -2*by.Variance, p.pull)
		if !p.stationary {
			p.self.Reset(append(p.self.List[:0], p.x))
			p.unit[0] = 2 * by.Variance // ∇k(x, x) is twice the slope in one argument
			post.Kernel.AddSlope(gradient, p.x, p.unit[:1], &p.self, &p.scratch)
		}
	}
	for g, weight := range by.Cross {
		if weight != 0 {
			linalg.Axpy(p.weights, weight, p.cross.Weights.Row(g))
		}
	}
	post.Kernel.AddSlope(gradient, p.x, p.weights, &post.X, &p.scratch)
	if free := len(p.cross.Points.List); free > 0 {
		post.Kernel.AddSlope(gradient, p.x, by.Cross[:free], &p.cross.Points, &p.scratch)
	}
	post.Mean.AddSlope(gradient, p.x, by.Mean)
	post.Noise.AddSlope(gradient, p.x, by.Noise)
	p.features.PullBack(post.Encoder, byPoint)
}

// Block calls visit with the belief at each of the points, in order. It works by matrix
// products, many times faster than At, and is at its best with about a hundred points.
func (p *Probe) Block(points [][]float64, visit func(j int, at *Marginal)) {
	post, m := p.post, len(points)
	if m == 0 {
		return
	}
	points = encode.All(post.Encoder, points)
	p.block.Reset(points)
	p.covariances.Resize(len(post.Y), m)
	p.crossed.Resize(len(p.local.Cross), m)
	if cap(p.means) < m {
		p.means, p.explained = make([]float64, m), make([]float64, m)
	}
	means, explained := p.means[:m], p.explained[:m]
	for i, x := range post.X.List {
		post.KernelFrom(i).Row(p.covariances.Row(i), x, &p.block, &p.scratch)
	}
	linalg.MulVecT(means, p.covariances, post.Alpha)
	if p.crossed.Rows > 0 {
		clear(p.crossed.Data)
		for g, u := range p.cross.Points.List {
			post.Kernel.Row(p.crossed.Row(g), u, &p.block, &p.scratch)
		}
		linalg.MulAdd(p.crossed, 1, p.cross.Weights, p.covariances)
	}
	linalg.SolveLower(post.L, p.covariances)
	clear(explained)
	for i := range post.Y {
		linalg.AddProducts(explained, p.covariances.Row(i), p.covariances.Row(i))
	}
	for j, x := range points {
		p.fill(x, means[j], explained[j])
		for g := range p.local.Cross {
			p.local.Cross[g] = p.crossed.Data[g*m+j]
		}
		visit(j, &p.local)
	}
}
