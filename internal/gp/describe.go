package gp

import (
	"math"

	"github.com/lode/lode/internal/linalg"
)

// Summary is a kernel's hyperparameters, in standardised units and coordinates.
type Summary struct {
	Shape
	Signal float64
	// Lengthscales is nil for the user's own kernel.
	Lengthscales []float64
	// AdditiveShare is the part of Signal² that single coordinates explain.
	AdditiveShare float64
}

// Summary returns the hyperparameters of the prior's kernel.
func (p Prior) Summary() Summary {
	stationary := func(k *Stationary) Summary {
		return Summary{Shape: Shape{Smoothness: k.Smoothness}, Signal: k.Signal, Lengthscales: k.Lengthscales}
	}
	switch k := p.Kernel.(type) {
	case *Stationary:
		return stationary(k)
	case *Latent:
		return stationary(k.Trend)
	case *Additive:
		s := stationary(k.Joint)
		s.Additive, s.Signal = true, math.Hypot(s.Signal, k.Signal)
		s.AdditiveShare = k.Signal * k.Signal / (s.Signal * s.Signal)
		return s
	case *Wiener:
		return Summary{Shape: Shape{Wiener: true}, Signal: math.Sqrt(k.Start), Lengthscales: []float64{k.Start / k.Rate}}
	case *Own:
		return Summary{Shape: Shape{Covariance: k.covariance}, Signal: k.Signal}
	default:
		return Summary{}
	}
}

// LeftOut returns the belief at each observation given only the others. With P = A⁻¹,
// its reading is then missed by αᵢ/Pᵢᵢ, and has variance 1/Pᵢᵢ.
func (m *Model) LeftOut() []Local {
	z := m.Members[0].Y
	mixed := make([]Local, len(z))
	for _, member := range m.Members {
		inverse := member.L.Clone()
		linalg.Inverse(inverse)
		for i, alpha := range member.Alpha {
			miss := alpha / inverse.At(i, i)
			mixed[i].Mean += member.Weight * miss
			mixed[i].Variance += member.Weight * (1/inverse.At(i, i) - member.N[i] + miss*miss)
			mixed[i].Noise += member.Weight * member.N[i]
		}
	}
	for i, at := range mixed {
		mixed[i].Mean, mixed[i].Variance = z[i]-at.Mean, max(at.Variance-at.Mean*at.Mean, leastVariance)
	}
	return mixed
}

// Skill returns 1 less the ratio of two squared errors in predicting each result from all the others: the model's,
// to that of their average. It is 1 for a perfect model, 0 or less for a useless one, and NaN if the results are all equal.
func (m *Model) Skill() float64 {
	z := m.Members[0].Y
	misses := make([]float64, len(z))
	for i, at := range m.LeftOut() {
		misses[i] = z[i] - at.Mean
	}
	_, deviation := moments(z)
	if deviation == 0 {
		return math.NaN()
	}
	n := float64(len(z))
	averageMiss := deviation * n / (n - 1)
	return 1 - linalg.Dot(misses, misses)/n/(averageMiss*averageMiss)
}

// Name says which of its two logarithms bend the warp much: by a slope that doubles over the results.
func (w *Warp) Name() string {
	low, high := w.High > 0 && w.Low < 1, w.High > 0 && w.High < 1
	switch {
	case w.Linear():
		return "none"
	case w.High == 0:
		return "tamed"
	case low && high:
		return "logit"
	case w.High < w.Low:
		return "log-gap"
	default:
		return "log"
	}
}
