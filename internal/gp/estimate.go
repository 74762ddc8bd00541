package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Estimate is a Model's belief at a point, carried back through the warp to the result's units.
type Estimate struct {
	Mean, SD, NoiseSD float64
	Lower, Upper      float64 // the true value's 95% interval
	// MeasurementLower and MeasurementUpper are that of one new measurement.
	MeasurementLower, MeasurementUpper float64
}

// Fitted returns the mean at observation i, in standardised units.
func (m *Model) Fitted(i int) (mean float64) {
	for _, member := range m.Members {
		mean += member.Weight * member.Fitted(i)
	}
	return mean
}

// At returns the mixture's belief at x, in standardised units. Its variance is the
// members' mean variance plus the variance of their means.
func (m *Model) At(x []float64) (mixed Marginal) {
	marginals := make([]Marginal, len(m.Members))
	for i, member := range m.Members {
		marginals[i] = *member.Probe(CrossCovariances{}).At(x)
		mixed.Mean += member.Weight * marginals[i].Mean
		mixed.Noise += member.Weight * marginals[i].Noise
	}
	for i, at := range marginals {
		mixed.Variance += m.Members[i].Weight * (at.Variance + (at.Mean-mixed.Mean)*(at.Mean-mixed.Mean))
	}
	return mixed
}

// AtEach is [Model.At] for each of the points. Of many points it is many times faster.
func (m *Model) AtEach(points [][]float64) []Marginal {
	const few, block = 4, 96 // points that do not pay for a block; how many share one pass over a Cholesky factor
	mixed := make([]Marginal, len(points))
	if len(points) <= few {
		for j, x := range points {
			mixed[j] = m.At(x)
		}
		return mixed
	}
	weight := 0.0
	for _, member := range m.Members {
		probe, left := member.Probe(CrossCovariances{}), mixed
		weight += member.Weight
		for part := range slices.Chunk(points, block) {
			probe.Block(part, func(j int, at *Marginal) { // by West's running mean and sum of squares
				gap := at.Mean - left[j].Mean
				left[j].Mean += member.Weight / weight * gap
				left[j].Variance += member.Weight * (at.Variance + gap*(at.Mean-left[j].Mean))
				left[j].Noise += member.Weight * at.Noise
			})
			left = left[len(part):]
		}
	}
	return mixed
}

// Estimate returns the belief at x. Unless noise is NaN, it is the noise deviation there.
//
// Under a warp, Mean is the result that the warped mean stands for, which is the belief's
// median, and a deviation is half the width of the interval of one deviation either side.
func (m *Model) Estimate(x []float64, noise float64) Estimate {
	at := m.At(x)
	if math.IsNaN(noise) {
		return m.EstimateOf(at)
	}
	at.Noise = m.NoiseVariance(x, noise)
	estimate := m.EstimateOf(at)
	estimate.NoiseSD = noise
	return estimate
}

// Tail is the probability beyond each end of an interval.
const Tail = 0.025

// z95 is the normal quantile of that.
const z95 = 1.959963984540054

// Reach returns how many deviations from the mean leave that probability beyond. A Student-t with ν degrees of
// freedom leaves I(ν/(ν + t²); ν/2, ½)/2, with I the regularised incomplete beta function.
func (m *Model) Reach(tail float64) float64 {
	if m.freedom == 0 {
		return math.Sqrt2 * math.Erfcinv(2*tail)
	}
	share := mathext.InvRegIncBeta(m.freedom/2, 0.5, 2*tail)
	return math.Sqrt(m.freedom * (1 - share) / share)
}

// EstimateOf carries a belief of this model back to the result's units.
func (m *Model) EstimateOf(at Marginal) Estimate { return m.Warp.estimate(at, m.Reach(Tail)) }

// Estimate carries a normal belief back to the result's units.
func (w *Warp) Estimate(at Marginal) Estimate { return w.estimate(at, z95) }

func (w *Warp) estimate(at Marginal, reach float64) Estimate {
	if w.probit {
		return w.probability(at, reach)
	}
	sd, measured := math.Sqrt(at.Variance), math.Sqrt(at.Variance+at.Noise)
	return Estimate{
		Mean: w.Invert(at.Mean), SD: w.HalfWidth(at.Mean, sd), NoiseSD: w.HalfWidth(at.Mean, math.Sqrt(at.Noise)),
		Lower: w.Invert(at.Mean - reach*sd), Upper: w.Invert(at.Mean + reach*sd),
		MeasurementLower: w.Invert(at.Mean - reach*measured), MeasurementUpper: w.Invert(at.Mean + reach*measured),
	}
}

// NoiseVariance turns a noise deviation at x into a variance in standardised units. NaN stays NaN.
func (m *Model) NoiseVariance(x []float64, deviation float64) float64 {
	if math.IsNaN(deviation) {
		return deviation
	}
	y := m.Warp.Invert(m.At(x).Mean)
	return math.Pow((m.Warp.Apply(y+deviation)-m.Warp.Apply(y-deviation))/2, 2)
}

// HalfWidth returns half the width, in the results' units, of that deviation either side of z.
func (w *Warp) HalfWidth(z, deviation float64) float64 {
	if w.Linear() {
		return min(deviation*w.Unit(), math.MaxFloat64)
	}
	return w.Invert(z+deviation)/2 - w.Invert(z-deviation)/2
}

// Difference returns the mean and the deviation of f(a) - f(b), in standardised units.
func (m *Model) Difference(a, b []float64) (mean, deviation float64) {
	square := 0.0
	for _, member := range m.Members {
		means, c := member.Covariance([][]float64{a, b})
		gap := means[0] - means[1]
		mean, square = mean+member.Weight*gap, square+member.Weight*(gap*gap+c.At(0, 0)+c.At(1, 1)-2*c.At(1, 0))
	}
	return mean, math.Sqrt(max(square-mean*mean, 0))
}

// Sampled reports whether the model is a predictive one, which allows for what is unknown of the hyperparameters.
func (m *Model) Sampled() bool { return m.task.cautious }
