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
	// latent holds the frequencies along a [Latent] kernel's extra input.
	latent []float64
}

// band is one stationary term of a kernel, as its spectrum sees it.
type band struct {
	*Stationary
	// alone says that the term is an average over the coordinates, each by itself. latent says that it has a [Latent] input.
	alone, latent bool
}

// HasSpectrum reports whether the posterior can draw by [Posterior.Pathwise] and [Posterior.Spectral].
func (p *Posterior) HasSpectrum() bool { return p.Kernel.spectrum() != nil }

// newFeatures draws as many frequencies from each of the bands. categories counts those of each coordinate.
func newFeatures(bands []band, categories []int, rng *rand.Rand) *features {
	d, each := len(bands[0].Lengthscales), featureCount/len(bands)
	f := &features{
		amplitudes: make([]float64, featureCount), phases: make([]float64, featureCount),
		frequencies: linalg.NewMatrix(d, featureCount), shifts: make([]linalg.Matrix, d),
	}
	for k, categorical := range bands[0].Categorical {
		if categorical {
			f.shifts[k] = linalg.NewMatrix(categories[k], featureCount)
		}
	}
	first := rng.IntN(d) // so that no coordinate is favoured when the waves do not divide evenly
	for i := range each * len(bands) {
		b := bands[i/each]
		stretch, weight := b.Smoothness.drawStretch(i%2 == 0, rng)
		f.amplitudes[i], f.phases[i] = math.Sqrt(2*weight/float64(each))*b.Signal, 2*math.Pi*rng.Float64()
		for k, length := range b.Lengthscales {
			if !b.alone || k == (first+i/2)%d {
				f.tune(i, k, stretch/length, rng)
			}
		}
		if b.latent {
			f.latent = append(f.latent, stretch*rng.NormFloat64())
		}
	}
	return f
}

// tune draws the frequency of wave i along coordinate k, from a normal of that deviation.
func (f *features) tune(i, k int, deviation float64, rng *rand.Rand) {
	shifts := f.shifts[k]
	if shifts.Rows == 0 {
		f.frequencies.Set(k, i, deviation*rng.NormFloat64())
	}
	for c := range shifts.Rows {
		shifts.Set(c, i, deviation*rng.NormFloat64()/math.Sqrt2)
	}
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
func (f *features) at(points *Points) linalg.Matrix {
	values, waves := linalg.NewMatrix(len(points.List), featureCount), make([]float64, featureCount)
	for i, x := range points.List {
		if f.angles(waves, x); i < len(points.Latent) {
			linalg.Axpy(waves, points.Latent[i], f.latent)
		}
		linalg.Cos(waves, waves)
		linalg.AddProducts(values.Row(i), waves, f.amplitudes)
	}
	return values
}
