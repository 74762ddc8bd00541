package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// noiseFamily is the noise variance as a function of its hyperparameters θ. It holds working memory.
type noiseFamily interface {
	field(theta []float64) Field
	// variances writes the noise variance at each of the points, which are the same at every call.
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

// noiseKnots give the log noise deviation a smooth Gaussian process of its own (Goldberg 1998),
// through its values at a few points Z. With k(Z,Z) = LLᵀ and ξ standard normal,
//
//	log deviation(x) = level + k(x, Z) L⁻ᵀ ξ
type noiseKnots struct {
	kernel *Stationary
	points Points
	l      linalg.Matrix
}

// newNoiseKnots picks observations one by one, each the least explained by those before.
func newNoiseKnots(x *Points, categorical []bool, varied int) *noiseKnots {
	const most, explained = 24, 0.02 // a share of the variance that is not worth a knot
	lengths := slices.Repeat([]float64{varyingLength * math.Sqrt(float64(max(varied, 1)))}, len(categorical))
	k := &noiseKnots{kernel: NewStationary(RBF, varyingSpread, lengths, categorical), l: linalg.NewMatrix(most, most)}
	variance := k.kernel.Variance(nil)
	left, factor := slices.Repeat([]float64{variance}, len(x.List)), linalg.NewMatrix(most, len(x.List))
	var list [][]float64
	for m := 0; m < most && slices.Max(left) > explained*variance; m++ {
		pivot, row := slices.Index(left, slices.Max(left)), factor.Row(m)
		k.kernel.Row(row, x.List[pivot], x, nil)
		for before := range m {
			linalg.Axpy(row, -factor.At(before, pivot), factor.Row(before))
		}
		linalg.Scale(row, 1/math.Sqrt(left[pivot]), row)
		for i, v := range row {
			left[i] -= v * v
		}
		for before := range m + 1 {
			k.l.Set(m, before, factor.At(before, pivot))
		}
		list = append(list, x.List[pivot])
	}
	k.points, k.l = NewPoints(list), k.l.View(0, 0, len(list), len(list))
	return k
}

// varyingNoise has θ = (level, ξ): see [noiseKnots].
type varyingNoise struct {
	knots *noiseKnots
	basis linalg.Matrix // L⁻¹k(Z, X)
	last  []float64
}

func (v *varyingNoise) field(theta []float64) Field {
	weights := slices.Clone(theta[1:])
	linalg.SolveLowerTVec(v.knots.l, weights)
	return &noiseSurface{v.knots, theta[0], weights}
}

func (v *varyingNoise) variances(dst, theta []float64, x *Points) {
	if v.last == nil {
		v.basis, v.last = linalg.NewMatrix(len(theta)-1, len(dst)), make([]float64, len(dst))
		for m, knot := range v.knots.points.List {
			v.knots.kernel.Row(v.basis.Row(m), knot, x, nil)
		}
		linalg.SolveLower(v.knots.l, v.basis)
	}
	linalg.MulVecT(dst, v.basis, theta[1:])
	for i := range dst {
		dst[i] = math.Exp(2 * (theta[0] + dst[i]))
	}
	copy(v.last, dst)
}

func (v *varyingNoise) contract(gradient, by []float64) {
	gradient[0] = 0
	for i := range by {
		v.last[i] *= 2 * by[i]
		gradient[0] += v.last[i]
	}
	linalg.MulVec(gradient[1:], v.basis, v.last)
}

// noiseSurface is the Field exp(2(level + k(x, Z) weights)).
type noiseSurface struct {
	knots   *noiseKnots
	level   float64
	weights []float64
}

func (s *noiseSurface) At(x []float64) float64 {
	row := make([]float64, len(s.weights))
	s.knots.kernel.Row(row, x, &s.knots.points, nil)
	return math.Exp(2 * (s.level + linalg.Dot(row, s.weights)))
}

func (s *noiseSurface) AddSlope(gradient, x []float64, weight float64) {
	weights := make([]float64, len(s.weights))
	linalg.Scale(weights, 2*weight*s.At(x), s.weights)
	s.knots.kernel.AddSlope(gradient, x, weights, &s.knots.points, new(Scratch))
}

// raised is a Field plus a constant.
type raised struct {
	Field
	by float64
}

func (r raised) At(x []float64) float64 { return r.Field.At(x) + r.by }
