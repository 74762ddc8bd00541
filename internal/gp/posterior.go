package gp

import (
	"errors"
	"math"
	"slices"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// ErrSingular means that a covariance matrix could not be factorised, even with jitter.
var ErrSingular = errors.New("the covariance matrix is singular")

// leastJitter, as a share of the prior variance, is always added to the noise variance.
// It keeps exact observations factorisable, and moves a posterior deviation by 1e-5 of the signal.
const leastJitter = 1e-10

// Prior is a Gaussian process before data, and the noise of measuring it.
//
// Its parts, and a posterior's X, are in terms of features. The methods of a posterior take search points.
type Prior struct {
	Encoder encode.Encoder
	Kernel  Kernel
	Mean    Field
	Noise   Field // the variance of a new measurement
}

// Summary describes the hyperparameters of the kernel.
func (p Prior) Summary() Summary { return p.Kernel.Summary() }

// Posterior is a Prior conditioned on observations. It never changes, so it is safe for concurrent use.
type Posterior struct {
	Prior
	X Points
	Y []float64
	// N holds each observation's noise variance, jitter included.
	N []float64
	// L is the lower Cholesky factor of A, and Alpha is A⁻¹(y - m).
	L     linalg.Matrix
	Alpha []float64
	// Jitter is what had to be added to the noise, as a share of the prior variance, beyond the least.
	Jitter float64
}

// Condition returns the posterior given y, measured at x with the given noise variances.
func (p Prior) Condition(x Points, y, noise []float64) (*Posterior, error) {
	n := len(y)
	post := &Posterior{Prior: p, X: x, Y: y, N: make([]float64, n), L: linalg.NewMatrix(n, n)}
	var scratch Scratch
	for jitter := leastJitter; jitter < 0.1; jitter *= 100 {
		for i, point := range x.List {
			row, before := post.L.Row(i), Points{List: x.List[:i], Columns: x.earlier(i), Latent: x.Latent}
			if i > 0 {
				post.KernelFrom(i).Row(row[:i], point, &before, &scratch)
			}
			variance := p.Kernel.Variance(point)
			post.N[i] = noise[i] + jitterOf(variance, jitter)
			row[i] = variance + post.N[i]
		}
		if linalg.Cholesky(post.L) {
			post.Jitter = jitter - leastJitter
			post.solveAlpha()
			return post, nil
		}
	}
	return nil, ErrSingular
}

// jitterOf stays positive where a kernel's variance is 0.
func jitterOf(variance, share float64) float64 { return share * max(variance, 1e-6) }

func (p *Posterior) solveAlpha() {
	p.Alpha = make([]float64, len(p.Y))
	for i, x := range p.X.List {
		p.Alpha[i] = p.Y[i] - p.Mean.At(x)
	}
	p.Solve(p.Alpha)
}

// Solve replaces v with A⁻¹v.
func (p *Posterior) Solve(v []float64) {
	linalg.SolveLowerVec(p.L, v)
	linalg.SolveLowerTVec(p.L, v)
}

// Fitted returns μ at observation i, which is yᵢ - Nᵢαᵢ.
func (p *Posterior) Fitted(i int) float64 { return p.Y[i] - p.N[i]*p.Alpha[i] }

// Point returns the search point of observation i.
func (p *Posterior) Point(i int) []float64 { return encode.Point(p.Encoder, p.X.List[i]) }

// ExtendBy returns the posterior after observing the points in turn. Measure gives the value and the noise
// variance of the i-th observation of all, from the belief at its point given those before it.
func (p *Posterior) ExtendBy(points [][]float64, measure func(i int, at Marginal) (y, noise float64)) *Posterior {
	if len(points) == 0 {
		return p
	}
	points = encode.All(p.Encoder, points)
	all := NewPoints(slices.Concat(p.X.List, points))
	l := linalg.NewMatrix(len(all.List), len(all.List))
	for i := range p.Y {
		copy(l.Row(i), p.L.Row(i)[:i+1])
	}
	next, scratch := *p, new(Scratch)
	next.Y, next.N = slices.Clip(p.Y), slices.Clip(p.N)
	for _, x := range points {
		n := len(next.Y)
		row, prior := l.Row(n)[:n], p.Kernel.Variance(x)
		p.Kernel.Row(row, x, &next.X, scratch)
		at := Marginal{Mean: p.Mean.At(x) + linalg.Dot(row, next.Alpha), Noise: p.Noise.At(x)}
		linalg.SolveLowerVec(next.L, row)
		at.Variance = max(prior-linalg.Dot(row, row), 0)
		y, noise := measure(n, at)
		noise += jitterOf(prior, leastJitter+p.Jitter)
		l.Set(n, n, math.Sqrt(at.Variance+noise))
		next.L, next.X = l.View(0, 0, n+1, n+1), Points{List: all.List[:n+1], Columns: all.earlier(n + 1), Latent: p.X.Latent}
		next.Y, next.N = append(next.Y, y), append(next.N, noise)
		next.solveAlpha()
	}
	return &next
}

// WithNoise returns the same posterior with another noise for new measurements.
func (p *Posterior) WithNoise(noise Field) *Posterior {
	changed := *p
	changed.Noise = noise
	return &changed
}

// CrossCovariances are quantities that are linear in the prior covariances with a point x:
// cross-covariance g is Weights[g]·kx, plus k(Points[g], x) for the first len(Points.List) of them.
// Posterior covariances with fixed points have this form, and so do the means of other data.
type CrossCovariances struct {
	Weights linalg.Matrix
	Points  Points
}

// CrossCovariancesAt returns cross-covariances whose values are C(u, x): first for each of the points u, then for
// each of the observations with the given indexes. For those C(Xᵢ, x) = Nᵢ(A⁻¹kx)ᵢ, which
// does not cancel when the noise is small.
func (p *Posterior) CrossCovariancesAt(points [][]float64, observed []int) CrossCovariances {
	n, free := len(p.Y), len(points)
	cross := CrossCovariances{Weights: linalg.NewMatrix(free+len(observed), n), Points: NewPoints(encode.All(p.Encoder, points))}
	columns := linalg.NewMatrix(n, free+len(observed))
	if free > 0 {
		var scratch Scratch
		for i, x := range p.X.List {
			row := columns.Row(i)[:free]
			p.KernelFrom(i).Row(row, x, &cross.Points, &scratch)
			linalg.Scale(row, -1, row)
		}
	}
	for g, i := range observed {
		columns.Set(i, free+g, p.N[i])
	}
	linalg.SolveLower(p.L, columns)
	linalg.SolveLowerT(p.L, columns)
	for i := range n {
		for g, weight := range columns.Row(i) {
			cross.Weights.Set(g, i, weight)
		}
	}
	return cross
}
