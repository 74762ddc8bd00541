package transfer

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/space"
)

// The sampler is set against the posterior of two sources, summed over the grid and integrated over log τ.
func TestSamplingAgreesWithEnumeration(t *testing.T) {
	const n, unit = 9, 2.5 / math.Sqrt2
	rng, g, z := rand.New(rand.NewPCG(3, 1)), linalg.NewMatrix(2, n), make([]float64, n)
	for i := range z {
		g.Set(0, i, rng.NormFloat64())
		g.Set(1, i, rng.NormFloat64())
		z[i] = 0.7*g.At(0, i) + rng.NormFloat64()
	}
	shares := [3]float64{0.5, 1.4 / 4, 0.1 / 4} // of the Dirichlet, for one place of each relation
	var total float64
	var want [2]belief
	for a, v := range grid {
		for b, w := range grid {
			prior := shares[relation(a)] * shares[relation(b)]
			if relation(a) == relation(b) {
				prior += shares[relation(a)] / [3]float64{1, 4, 4}[relation(a)]
			}
			for logTau := -4.0; logTau < 4; logTau += 0.01 {
				tau, logDensity := math.Exp(logTau), (n-1)*logTau
				for i := range z {
					logDensity -= math.Pow(tau*z[i]-unit*(v*g.At(0, i)+w*g.At(1, i)), 2) / 2
				}
				chance := prior * math.Exp(logDensity)
				total += chance
				want[0].add(unit*v/tau, chance)
				want[1].add(unit*w/tau, chance)
			}
		}
	}
	for s, got := range sample(z, g) {
		if math.Abs(got.slope-want[s].slope/total) > 0.08 || math.Abs(got.agrees-want[s].agrees/total) > 0.06 {
			t.Errorf("source %d: %+v, want a slope of %v and %v that it agrees", s, got, want[s].slope/total, want[s].agrees/total)
		}
	}
}

func TestABlendHasTheSlopeOfItsValues(t *testing.T) {
	rng, sources := rand.New(rand.NewPCG(4, 1)), &Sources{Space: space.Space{space.Range(0, 1, 0, false), space.Range(0, 1, 0, false)}}
	for _, count := range []int{20, 300} {
		var study Study
		for range count {
			x := []float64{rng.Float64(), 0.5}
			if count > 20 {
				x[1] = rng.Float64()
			}
			study.X, study.Y = append(study.X, x), append(study.Y, math.Sin(4*x[0])+x[1])
		}
		sources.Studies = append(sources.Studies, study)
	}
	fitted, err := sources.Fitted(t.Context(), 2)
	if err != nil {
		t.Fatal(err)
	}
	if near, far := fitted[0].At([]float64{0.3, 0.5}, nil), fitted[0].At([]float64{0.3, 40}, nil); math.Abs(near-far) > 1e-9 {
		t.Errorf("along a coordinate that the study lacks, its score goes from %v to %v", near, far)
	}
	blend, x, slope := NewBlend(fitted, []float64{0.4, -0.6}), []float64{0.7, 0.2}, make([]float64, 2)
	blend.AddSlope(slope, x, []float64{2})
	for k := range x {
		above, below := slices.Clone(x), slices.Clone(x)
		above[k], below[k] = x[k]+1e-5, x[k]-1e-5
		if want := 2 * (blend.At(above) - blend.At(below)) / 2e-5; math.Abs(slope[k]-want) > 1e-4 {
			t.Errorf("slope %d is %v, want %v", k, slope[k], want)
		}
	}
}
