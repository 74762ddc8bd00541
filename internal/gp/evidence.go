package gp

import (
	"math"

	"github.com/lode/lode/internal/linalg"
)

// kernelFamily is a kernel as a function of its hyperparameters θ. It holds working memory.
type kernelFamily interface {
	kernel(theta []float64) Kernel
	// gram writes the lower triangle of k(X, X).
	gram(k linalg.Matrix, theta []float64, x *Points)
	// contract writes ½ tr(W ∂K/∂θ) at the last gram's θ, from the lower triangle of symmetric W.
	contract(gradient []float64, w linalg.Matrix, x *Points)
}

// noiseFamily is the noise variance as a function of its hyperparameters θ. It holds working memory.
type noiseFamily interface {
	field(theta []float64) Field
	// variances writes the noise variance at each of the points.
	variances(dst, theta []float64, x *Points)
	// contract writes Σ by[i] ∂dst[i]/∂θ at the last call of variances.
	contract(gradient, by []float64)
}

// constantNoise has θ = (log of the noise deviation).
type constantNoise struct{ variance float64 }

func (*constantNoise) field(theta []float64) Field { return Constant(math.Exp(2 * theta[0])) }

func (c *constantNoise) variances(dst, theta []float64, _ *Points) {
	c.variance = math.Exp(2 * theta[0])
	for i := range dst {
		dst[i] = c.variance
	}
}

func (c *constantNoise) contract(gradient, by []float64) {
	gradient[0] = 0
	for _, b := range by {
		gradient[0] += 2 * c.variance * b
	}
}

// hyperprior is a normal prior on one hyperparameter, cut off at low and high.
type hyperprior struct{ centre, spread, low, high float64 }

func pinned(value float64) hyperprior { return hyperprior{value, 1, value, value} }

func (h hyperprior) free() bool { return h.low < h.high }

// evidence is the log posterior density of the hyperparameters
// θ = (the kernel's, the noise's, the warp's if it bends):
//
//	log p = -½(z - m)ᵀα - Σ log Lᵢᵢ + log Jacobian + log prior
//	∂log p = ½ tr(W ∂A),  W = ααᵀ - A⁻¹
//
// The constant mean m is not in θ: at each θ it takes its most probable value.
type evidence struct {
	x      Points
	z      []float64 // the standardised results
	known  []float64 // each observation's own noise variance; NaN, or nil, where it has none
	kernel kernelFamily
	noise  noiseFamily
	bend   *bending // nil under a fixed warp

	priors          []hyperprior
	noiseAt, warpAt int // where those parts of θ start
	meanPrior       hyperprior

	mean                   float64
	a                      linalg.Matrix
	alpha, ones, variances []float64
}

// logDensity returns log p and, unless gradient is nil, writes its gradient.
func (e *evidence) logDensity(theta, gradient []float64) float64 {
	n := len(e.z)
	if e.a.Rows != n {
		e.a = linalg.NewMatrix(n, n)
		e.alpha, e.ones, e.variances = make([]float64, n), make([]float64, n), make([]float64, n)
	}
	total := 0.0
	if e.bend != nil {
		total = e.bend.apply(e.z, theta[e.warpAt:])
	}
	e.kernel.gram(e.a, theta[:e.noiseAt], &e.x)
	e.noiseVariances(e.variances, theta)
	for i, noise := range e.variances {
		e.a.Set(i, i, e.a.At(i, i)+noise+jitterOf(e.a.At(i, i), leastJitter))
	}
	if !linalg.Cholesky(e.a) {
		return math.Inf(-1)
	}
	total += e.whiten() - logDiagonal(e.a)
	if gradient != nil {
		e.differentiate(gradient)
	}
	for j, prior := range e.priors {
		if !prior.free() {
			continue
		}
		off := (theta[j] - prior.centre) / prior.spread
		if total -= off * off / 2; gradient != nil {
			gradient[j] -= off / prior.spread
		}
	}
	return total
}

func (e *evidence) hasOwnNoise(i int) bool { return e.known != nil && !math.IsNaN(e.known[i]) }

func (e *evidence) noiseVariances(dst, theta []float64) {
	e.noise.variances(dst, theta[e.noiseAt:e.warpAt], &e.x)
	for i := range dst {
		if e.hasOwnNoise(i) {
			dst[i] = e.known[i]
		}
	}
}

// whiten chooses the mean, leaves L⁻¹(z - m) in alpha, and returns the density's quadratic terms.
func (e *evidence) whiten() float64 {
	for i, z := range e.z {
		e.alpha[i], e.ones[i] = z-e.meanPrior.centre, 1
	}
	linalg.SolveLowerVec(e.a, e.alpha)
	shift, precision := 0.0, 1/(e.meanPrior.spread*e.meanPrior.spread)
	if e.meanPrior.free() {
		linalg.SolveLowerVec(e.a, e.ones)
		shift = linalg.Dot(e.ones, e.alpha) / (linalg.Dot(e.ones, e.ones) + precision)
		shift = min(max(shift, e.meanPrior.low-e.meanPrior.centre), e.meanPrior.high-e.meanPrior.centre)
		linalg.Axpy(e.alpha, -shift, e.ones)
	}
	e.mean = e.meanPrior.centre + shift
	return -(linalg.Dot(e.alpha, e.alpha) + shift*shift*precision) / 2
}

func (e *evidence) differentiate(gradient []float64) {
	linalg.SolveLowerTVec(e.a, e.alpha)
	linalg.Inverse(e.a)
	byNoise := e.ones
	for i, alpha := range e.alpha {
		row := e.a.Row(i)[:i+1]
		linalg.Scale(row, -1, row)
		linalg.Axpy(row, alpha, e.alpha[:i+1])
		if byNoise[i] = row[i] / 2; e.hasOwnNoise(i) {
			byNoise[i] = 0
		}
		row[i] *= 1 + leastJitter // the jitter grows with the kernel's diagonal
	}
	e.kernel.contract(gradient[:e.noiseAt], e.a, &e.x)
	e.noise.contract(gradient[e.noiseAt:e.warpAt], byNoise)
	if e.bend != nil {
		e.bend.contract(gradient[e.warpAt:], e.z, e.alpha)
	}
}

// logDiagonal returns Σ log Lᵢᵢ, with one logarithm for many factors.
func logDiagonal(l linalg.Matrix) (sum float64) {
	product := 1.0
	for i := range l.Rows {
		if product *= l.At(i, i); product < 1e-100 || product > 1e100 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return sum + math.Log(product)
}

// posterior conditions the process with hyperparameters θ on all the data.
func (e *evidence) posterior(theta []float64) (*Posterior, error) {
	noise := make([]float64, len(e.z))
	e.noiseVariances(noise, theta)
	prior := Prior{
		Kernel: e.kernel.kernel(theta[:e.noiseAt]),
		Mean:   Constant(e.meanPrior.centre),
		Noise:  e.noise.field(theta[e.noiseAt:e.warpAt]),
	}
	post, err := prior.Condition(e.x, e.z, noise)
	if err != nil || !e.meanPrior.free() {
		return post, err
	}
	chooser := evidence{z: e.z, meanPrior: e.meanPrior, a: post.L, alpha: noise, ones: make([]float64, len(e.z))}
	chooser.whiten()
	post.Mean = Constant(chooser.mean)
	post.solveAlpha()
	return post, nil
}
