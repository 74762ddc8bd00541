package gp

import (
	"errors"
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
func (p Prior) Summary() Summary {
	s := p.Kernel.Summary()
	if encoder, leveled := p.Encoder.(withLevels); leveled {
		s.Lengthscales = encoder.restore(s.Lengthscales)
	}
	return s
}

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

	// whitened is L⁻¹(y - m), and spare is nil unless L is the top of a larger matrix.
	whitened []float64
	spare    *spareRows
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
	p.whitened = make([]float64, len(p.Y))
	for i, x := range p.X.List {
		p.whitened[i] = p.Y[i] - p.Mean.At(x)
	}
	linalg.SolveLowerVec(p.L, p.whitened)
	p.Alpha = slices.Clone(p.whitened)
	linalg.SolveLowerTVec(p.L, p.Alpha)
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
