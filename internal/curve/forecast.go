package curve

import (
	"math"

	"github.com/lode/lode/internal/normal"
)

// forecast is the belief about a curve's final value: on the model's scale, a mixture of normals.
type forecast struct {
	scale scale
	parts []part
	// informed says that some complete curve went on from this one's last step. Work is how much those usually took in all.
	informed bool
	work     float64
	// trust is the share of the variance among final values that the values at that step explain.
	trust float64
	// noise is the part of the variance that noise in this curve's reports causes.
	noise float64
}

type part struct{ weight, mean, variance float64 }

// chance returns the probability that the final value lies from low to high. Either may be infinite.
func (f forecast) chance(low, high float64) (chance float64) {
	low, high = f.scale.apply(low), f.scale.apply(high)
	for _, p := range f.parts {
		deviation := math.Sqrt(p.variance)
		chance += p.weight * (normal.CDF((high-p.mean)/deviation) - normal.CDF((low-p.mean)/deviation))
	}
	return min(max(chance, 0), 1)
}

// at returns the final value that lies some deviations above the mean. At 0 that is the one to expect.
func (f forecast) at(deviations float64) float64 {
	mean, variance := f.moments()
	return f.scale.invert(mean + deviations*math.Sqrt(variance))
}

func (f forecast) moments() (mean, variance float64) {
	for _, p := range f.parts {
		mean += p.weight * p.mean
	}
	for _, p := range f.parts {
		variance += p.weight * (p.variance + square(p.mean-mean))
	}
	return mean, variance
}
