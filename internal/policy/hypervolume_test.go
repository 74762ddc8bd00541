package policy

import (
	"math"
	"slices"
	"testing"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/pareto"
)

// volumeOf is the hypervolume by inclusion and exclusion over every subset of the points.
func volumeOf(points [][]float64, reference []float64) (total float64) {
	for subset := 1; subset < 1<<len(points); subset++ {
		corner, volume := slices.Repeat([]float64{math.Inf(1)}, len(reference)), -1.0
		for i, p := range points {
			if subset>>i&1 == 1 {
				for j := range corner {
					corner[j] = min(corner[j], p[j])
				}
				volume = -volume
			}
		}
		for j, r := range reference {
			volume *= max(corner[j]-r, 0)
		}
		total += volume
	}
	return total
}

// threeObjectives are one exact, one noisy and warped, and one with a target.
func threeObjectives(t *testing.T) (objectives []Objective, front [][]float64, reference []float64) {
	beliefs := inSquare(t)
	data := gp.Data{X: beliefs["exact"].X.List, Categorical: make([]bool, 2)}
	for _, x := range data.X {
		data.Y = append(data.Y, -math.Exp(6*x[0]+x[1])/100)
	}
	bent, err := gp.Fit(t.Context(), data, gp.Config{Families: gp.DefaultFamilies()[:1], Warp: true}, 1)
	if err != nil || bent.Warp.Linear() {
		t.Fatal("the second objective has no warp", err)
	}
	linear := beliefs["exact"].Warp
	return []Objective{{beliefs["exact"].Posterior, linear, nil}, {beliefs["varying"].Posterior, &bent.Warp, nil}, {beliefs["additive"].Posterior, linear, new(0.3)}},
		[][]float64{{0.5, -1.5, -0.6}, {0.1, -0.4, -0.9}, {-0.4, -0.1, -0.2}}, []float64{-1.5, -2, -1.2}
}

func TestVolumeGainAgreesWithMonteCarlo(t *testing.T) {
	const draws = 200_000
	objectives, front, reference := threeObjectives(t)
	scorer, rng := VolumeGain(objectives, pareto.Unclaimed(front, reference, 100))(), seeded(5)
	points, scores := [][]float64{{0.1, 0.9}, {0.5, 0.5}, {0.95, 0.1}}, make([]float64, 3)
	scorer.Block(scores, points)
	for i, x := range points {
		var marginals []gp.Marginal
		for _, o := range objectives {
			marginals = append(marginals, *o.Probe(gp.CrossCovariances{}).At(x))
		}
		gain, merits := -volumeOf(front, reference), make([]float64, len(objectives))
		for range draws {
			for j, at := range marginals {
				merits[j] = objectives[j].Warp.Invert(at.Mean + at.Variance/math.Sqrt(at.Variance+at.Noise)*rng.NormFloat64())
			}
			merits[2] = -math.Abs(merits[2] - 0.3)
			gain += volumeOf(append(front, merits), reference) / draws
		}
		near(t, "the log gain", scorer.At(x, nil), math.Log(gain), 0.03)
		near(t, "the log gain in a block", scores[i], scorer.At(x, nil), 1e-9)
	}
	checkGradient(t, scorer, 1e-6, 1e-5)
}

func TestVolumeGainHasASlopeFarBelowTheReference(t *testing.T) {
	objectives, _, _ := threeObjectives(t)
	checkGradient(t, VolumeGain(objectives[:2], []pareto.Box{pareto.Beyond([]float64{60, 0})})(), 1e-6, 1e-5)
}

func TestChanceWithinLimits(t *testing.T) {
	b, infinity := inSquare(t)["varying"], math.Inf(1)
	for _, limits := range [][2]float64{{-infinity, 0.2}, {-0.3, infinity}, {-0.3, 0.2}, {30, 31}, {-infinity, -30}} {
		checkGradient(t, LogChanceWithin(b.Posterior, limits[0], limits[1])(), 1e-6, 1e-5)
		got := math.Exp(LogWithin(limits[0], limits[1], &gp.Marginal{Mean: 0.1, Variance: 0.25}, nil))
		near(t, "the chance", got, normal.CDF((limits[1]-0.1)/0.5)-normal.CDF((limits[0]-0.1)/0.5), 1e-14)
	}
	checkGradient(t, ScaledMean(b.Posterior, -2, 1)(), 1e-6, 1e-5)
}
