package gp

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// ErrNoSpectrum means that a draw needs a kernel that [Posterior.HasSpectrum].
var ErrNoSpectrum = errors.New("the kernel has no known spectrum")

// Path is a function that can be evaluated anywhere with its gradient, such as one draw:
//
//	f(x) = m(x) + Σ hᵢ cos(ωᵢᵀx + uᵢ) + Σ vⱼ k(Xⱼ, x) + Σ wⱼ k(Sⱼ, x)
//
// over spectral features, the observations and support points. Any of the sums may be empty.
type Path struct {
	post     *Posterior
	features *features
	support  Points

	heights, onData, onSupport []float64
}

// PathScratch is working memory for one goroutine's calls of a Path.
type PathScratch struct {
	kernel, own Scratch
	features    encode.Buffer
}

// At returns f(x) and, unless gradient is nil, writes its gradient.
func (p *Path) At(x, gradient []float64, scratch *PathScratch) float64 {
	encoder := p.post.Encoder
	clear(gradient)
	value := p.atFeatures(scratch.features.Of(encoder, x), scratch.features.Gradient(encoder, gradient), scratch)
	scratch.features.PullBack(encoder, gradient)
	return value
}

func (p *Path) atFeatures(x, gradient []float64, scratch *PathScratch) float64 {
	value := p.post.Mean.At(x)
	if p.features != nil {
		value += p.waves(x, gradient, &scratch.own)
	}
	if gradient != nil {
		p.post.Mean.AddSlope(gradient, x, 1)
	}
	return value + p.bumps(x, gradient, p.onData, &p.post.X, scratch) + p.bumps(x, gradient, p.onSupport, &p.support, scratch)
}

func (p *Path) waves(x, gradient []float64, scratch *Scratch) float64 {
	angles, waves := scratch.vector(0, featureCount), scratch.vector(1, featureCount)
	p.features.angles(angles, x)
	if gradient != nil {
		pull := scratch.vector(2, featureCount)
		clear(pull)
		linalg.Sin(waves, angles)
		linalg.AddProducts(pull, waves, p.heights)
		linalg.MulVec(gradient, p.features.frequencies, pull)
		linalg.Scale(gradient, -1, gradient)
	}
	linalg.Cos(waves, angles)
	return linalg.Dot(waves, p.heights)
}

func (p *Path) bumps(x, gradient, weights []float64, centres *Points, scratch *PathScratch) float64 {
	if len(weights) == 0 {
		return 0
	}
	if gradient != nil {
		p.post.Kernel.AddSlope(gradient, x, weights, centres, &scratch.kernel)
	}
	row := scratch.own.vector(0, len(weights))
	p.post.Kernel.Row(row, x, centres, &scratch.kernel)
	return linalg.Dot(row, weights)
}

// Shifted returns μ(x) + Σ wⱼ C(Sⱼ, x), which is the form of the mean once more is known at the
// points S. With no points it is the posterior mean.
func (p *Posterior) Shifted(support [][]float64, weights []float64) *Path {
	var scratch Scratch
	support = encode.All(p.Encoder, support)
	row, shift := make([]float64, len(p.Y)), make([]float64, len(p.Y))
	for j, x := range support {
		p.Kernel.Row(row, x, &p.X, &scratch)
		linalg.Axpy(shift, -weights[j], row)
	}
	p.Solve(shift)
	linalg.Axpy(shift, 1, p.Alpha)
	return &Path{post: p, onData: shift, support: NewPoints(support), onSupport: weights}
}

// Measured returns the paths μ(u) + w C(x, u), which are what one more result at x can make of the mean.
func (p *Posterior) Measured(x []float64) func(weight float64) *Path {
	support, pull := NewPoints(encode.All(p.Encoder, [][]float64{x})), make([]float64, len(p.Y))
	p.Kernel.Row(pull, support.List[0], &p.X, new(Scratch))
	p.Solve(pull)
	return func(weight float64) *Path {
		onData := slices.Clone(p.Alpha)
		linalg.Axpy(onData, -weight, pull)
		return &Path{post: p, onData: onData, support: support, onSupport: []float64{weight}}
	}
}

// SupportedPath draws jointly at the support points, and gives the mean of the rest given that.
// It works for any kernel, but lacks what detail lies between the points.
func (p *Posterior) SupportedPath(support [][]float64, rng *rand.Rand) (*Path, error) {
	joint, err := p.Joint(support)
	if err != nil {
		return nil, err
	}
	weights := normals(len(support), rng) // C⁻¹ chol(C) Z
	linalg.SolveLowerTVec(joint.root, weights)
	return p.Shifted(support, weights), nil
}

// priorDraw is weights θ for spectral features, and what they leave of the data: y - m - Ψθ - ε.
type priorDraw struct {
	*features
	atData           linalg.Matrix // Ψ
	theta, residuals []float64
}

func (p *Posterior) drawPrior(categories []int, rng *rand.Rand) (*priorDraw, error) {
	bands := p.Kernel.spectrum()
	if bands == nil {
		return nil, ErrNoSpectrum
	}
	categories = slices.Clone(categories)
	for k, categorical := range bands[0].Categorical {
		if categorical { // the data may hold categories that the space has dropped
			categories[k] = max(categories[k], int(slices.Max(p.X.Columns.Row(k)))+1)
		}
	}
	d := &priorDraw{features: newFeatures(bands, categories, rng), theta: normals(featureCount, rng), residuals: make([]float64, len(p.Y))}
	d.atData = d.at(&p.X)
	linalg.MulVec(d.residuals, d.atData, d.theta)
	for i, x := range p.X.List {
		d.residuals[i] = p.Y[i] - p.Mean.At(x) - d.residuals[i] - math.Sqrt(p.N[i])*rng.NormFloat64()
	}
	return d, nil
}

func (d *priorDraw) path(post *Posterior, onData []float64) *Path {
	heights := make([]float64, featureCount)
	linalg.AddProducts(heights, d.theta, d.amplitudes)
	return &Path{post: post, features: d.features, heights: heights, onData: onData}
}

// Pathwise draws from the prior by spectral features, and corrects that with the exact kernel
// (Wilson 2020). categories says how many each categorical coordinate of the path may take.
//
//	f(x) = m + ψ(x)ᵀθ + kxᵀA⁻¹(y - m - Ψθ - ε)
func (p *Posterior) Pathwise(categories []int, rng *rand.Rand) (*Path, error) {
	d, err := p.drawPrior(categories, rng)
	if err != nil {
		return nil, err
	}
	p.Solve(d.residuals)
	return d.path(p, d.residuals), nil
}

// Spectral draws the features' weights given the data, as if the kernel were ψᵀψ. Moving a prior θ
// by Ψᵀ(ΨΨᵀ + N)⁻¹(y - m - Ψθ - ε) does so with a system of n equations, and for exact data too.
func (p *Posterior) Spectral(categories []int, rng *rand.Rand) (*Path, error) {
	d, err := p.drawPrior(categories, rng)
	if err != nil {
		return nil, err
	}
	gram := linalg.NewMatrix(len(p.Y), len(p.Y))
	for i, noise := range p.N {
		gram.Set(i, i, noise)
	}
	linalg.MulAdd(gram, 1, d.atData, transposed(d.atData))
	root, err := Root(gram, jitterOf(gram.At(0, 0)-p.N[0], leastJitter))
	if err != nil {
		return nil, err
	}
	linalg.SolveLowerVec(root, d.residuals)
	linalg.SolveLowerTVec(root, d.residuals)
	for i, weight := range d.residuals {
		linalg.Axpy(d.theta, weight, d.atData.Row(i))
	}
	return d.path(p, nil), nil
}
