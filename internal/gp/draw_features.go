package gp

import (
	"math"
	"math/rand/v2"

	"github.com/lode/lode/internal/linalg"
)

// featureCount is how many waves stand for a prior. Their covariance is off by about 1/√count.
const featureCount = 1024

// features are random waves ψᵢ(x) = aᵢ cos(ωᵢᵀx + uᵢ) for which E ψ(x)ᵀψ(p) = k(x, p).
type features struct {
	amplitudes, phases []float64
	// frequencies has a row for each coordinate, of zeros for a category.
	frequencies linalg.Matrix
	// shifts has, for each categorical coordinate, a row of phases for each category.
	// Categories lie at the corners eᵢ/√2 of a simplex, and so 1 apart.
	shifts []linalg.Matrix
}

// newFeatures draws frequencies from the kernel's spectrum. categories counts those of each coordinate.
func newFeatures(kernel *Stationary, categories []int, rng *rand.Rand) *features {
	d := len(kernel.Lengthscales)
	f := &features{
		amplitudes: make([]float64, featureCount), phases: make([]float64, featureCount),
		frequencies: linalg.NewMatrix(d, featureCount), shifts: make([]linalg.Matrix, d),
	}
	stretches := make([]float64, featureCount)
	for i := range stretches {
		var weight float64
		stretches[i], weight = kernel.Smoothness.drawStretch(i%2 == 0, rng)
		f.amplitudes[i] = kernel.Signal * math.Sqrt(2*weight/featureCount)
		f.phases[i] = 2 * math.Pi * rng.Float64()
	}
	fill := func(row []float64, length float64) {
		for i := range row {
			row[i] = stretches[i] * rng.NormFloat64() / length
		}
	}
	for k, length := range kernel.Lengthscales {
		if !kernel.Categorical[k] {
			fill(f.frequencies.Row(k), length)
			continue
		}
		f.shifts[k] = linalg.NewMatrix(categories[k], featureCount)
		for c := range categories[k] {
			fill(f.shifts[k].Row(c), math.Sqrt2*length)
		}
	}
	return f
}

// drawStretch returns √(m/χ²), which turns a normal frequency into the Student-t of a Matérn kernel
// with m = 2ν degrees of freedom, and its importance weight. What is left unknown between close
// observations lies in rare high frequencies, so half of the draws are fine: they take m = 1 for χ².
func (s Smoothness) drawStretch(fine bool, rng *rand.Rand) (stretch, weight float64) {
	if s == RBF {
		return 1, 1
	}
	freedom, square := int(s), 1e-12
	if fine {
		freedom = 1
	}
	for range freedom {
		z := rng.NormFloat64()
		square += z * z
	}
	ratio := 1.0 // of the densities of χ²(m) and χ²(1)
	for m := 1; m < int(s); m += 2 {
		ratio *= square / float64(m)
	}
	return math.Sqrt(float64(s) / square), 2 * ratio / (1 + ratio)
}

// angles writes ωᵢᵀx + uᵢ.
func (f *features) angles(dst, x []float64) {
	linalg.MulVecT(dst, f.frequencies, x)
	linalg.Axpy(dst, 1, f.phases)
	for k, shifts := range f.shifts {
		if shifts.Rows > 0 {
			linalg.Axpy(dst, 1, shifts.Row(int(x[k])))
		}
	}
}

// at returns a row of ψ for each point.
func (f *features) at(points [][]float64) linalg.Matrix {
	values, waves := linalg.NewMatrix(len(points), featureCount), make([]float64, featureCount)
	for i, x := range points {
		f.angles(waves, x)
		linalg.Cos(waves, waves)
		linalg.AddProducts(values.Row(i), waves, f.amplitudes)
	}
	return values
}
