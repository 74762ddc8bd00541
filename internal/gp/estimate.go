package gp

import "math"

// Estimate is a Model's belief at a point, carried back through the warp to the result's units.
type Estimate struct {
	Mean, SD, NoiseSD float64
	Lower, Upper      float64 // the true value's 95% interval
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

// Estimate returns the belief at x. Unless noise is NaN, it is the noise deviation there.
//
// Under a warp, Mean is the result that the warped mean stands for, which is the belief's
// median, and a deviation is half the width of the interval of one deviation either side.
func (m *Model) Estimate(x []float64, noise float64) Estimate {
	estimate := m.Warp.Estimate(m.At(x))
	if !math.IsNaN(noise) {
		estimate.NoiseSD = noise
	}
	return estimate
}

// Estimate carries a belief back to the result's units.
func (w *Warp) Estimate(at Marginal) Estimate {
	const z95 = 1.959963984540054
	sd := math.Sqrt(at.Variance)
	return Estimate{
		Mean: w.Invert(at.Mean), SD: w.HalfWidth(at.Mean, sd), NoiseSD: w.HalfWidth(at.Mean, math.Sqrt(at.Noise)),
		Lower: w.Invert(at.Mean - z95*sd), Upper: w.Invert(at.Mean + z95*sd),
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
