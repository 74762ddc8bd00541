package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// evidence is the log posterior density of the hyperparameters
// θ = (the kernel's, the noise's, the warp's unless that is fixed):
//
//	log p = -½(z - m)ᵀα - Σ log Lᵢᵢ + log Jacobian + log prior
//	∂log p = ½ tr(W ∂A),  W = ααᵀ - A⁻¹
//
// The constant mean m is not in θ: at each θ it takes its most probable value.
type evidence struct {
	x       Points
	encoder encode.Encoder
	z       []float64 // the standardised results
	known   []float64 // each observation's own noise variance; NaN, or nil, where it has none
	doubt   []float64 // added to the noise variances: see [Data]
	kernel  gram
	noise   noiseFamily
	warp    *warpFamily // nil under a fixed warp
	// trend is the user's own prior mean, or nil, and trendAt its value at each observation.
	trend   Field
	trendAt []float64
	// drifts holds a vector u for each, which adds uuᵀ to A.
	drifts [][]float64

	priors          []thetaPrior
	noiseAt, warpAt int // where those parts of θ start
	meanPrior       thetaPrior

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
	if e.warp != nil {
		total = e.warp.apply(e.z, theta[e.warpAt:])
	}
	e.kernel.fill(e.a, theta[:e.noiseAt], &e.x)
	e.noiseVariances(e.variances, theta)
	for i, noise := range e.variances {
		e.a.Set(i, i, e.a.At(i, i)+noise+jitterOf(e.a.At(i, i), leastJitter))
	}
	for _, u := range e.drifts {
		for i, ui := range u {
			linalg.Axpy(e.a.Row(i)[:i+1], ui, u[:i+1])
		}
	}
	if !linalg.Cholesky(e.a) {
		return math.Inf(-1)
	}
	total += e.whiten() - logDiagonal(e.a)
	if gradient != nil {
		e.differentiate(gradient)
	}
	return total + logPrior(e.priors, theta, gradient)
}

func (e *evidence) hasOwnNoise(i int) bool { return e.known != nil && !math.IsNaN(e.known[i]) }

func (e *evidence) noiseVariances(dst, theta []float64) {
	e.noise.variances(dst, theta[e.noiseAt:e.warpAt], &e.x)
	for i := range dst {
		if e.hasOwnNoise(i) {
			dst[i] = e.known[i]
		}
	}
	linalg.Axpy(dst[:len(e.doubt)], 1, e.doubt)
}

// whiten chooses the mean, leaves L⁻¹(z - m) in alpha, and returns the density's terms in the mean.
func (e *evidence) whiten() (logDensity float64) {
	for i, z := range e.z {
		e.alpha[i], e.ones[i] = z-e.meanPrior.centre, 1
	}
	linalg.Axpy(e.alpha[:len(e.trendAt)], -1, e.trendAt)
	linalg.SolveLowerVec(e.a, e.alpha)
	if e.mean = e.meanPrior.centre; e.meanPrior.free() {
		linalg.SolveLowerVec(e.a, e.ones)
		precision := linalg.Dot(e.ones, e.ones)
		e.mean = e.meanPrior.mode(e.mean+linalg.Dot(e.ones, e.alpha)/precision, precision)
		linalg.Axpy(e.alpha, e.meanPrior.centre-e.mean, e.ones)
		logDensity, _ = e.meanPrior.at(e.mean)
	}
	return logDensity - linalg.Dot(e.alpha, e.alpha)/2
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
	if e.warp != nil {
		e.warp.contract(gradient[e.warpAt:], e.z, e.alpha)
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

// posterior conditions the process with hyperparameters θ on the data. It is nil if A is singular.
func (e *evidence) posterior(theta []float64) *Posterior {
	x, noise := e.x, make([]float64, len(e.z))
	e.noiseVariances(noise, theta)
	prior := Prior{
		Encoder: e.encoder,
		Kernel:  e.kernel.kernel(theta[:e.noiseAt]),
		Mean:    e.priorMean(e.meanPrior.centre),
		Noise:   e.noise.field(theta[e.noiseAt:e.warpAt]),
	}
	if family, latent := e.kernel.(*latentGram); latent {
		x.Latent, prior.Noise = family.latents(theta[:e.noiseAt]), raised{prior.Noise, prior.Kernel.(*Latent).scatter()}
	}
	post, err := prior.Condition(x, e.z, noise)
	if err != nil || slices.ContainsFunc(post.Alpha, math.IsNaN) {
		return nil
	}
	if e.meanPrior.free() {
		chooser := evidence{z: e.z, trendAt: e.trendAt, meanPrior: e.meanPrior, a: post.L, alpha: noise, ones: make([]float64, len(e.z))}
		chooser.whiten()
		post.Mean = e.priorMean(chooser.mean)
		post.solveAlpha()
	}
	return post
}
