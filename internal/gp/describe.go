package gp

import (
	"math"

	"github.com/lode/lode/internal/linalg"
)

// LeftOut returns the belief at each observation given only the others. With P = A⁻¹,
// its reading is then missed by αᵢ/Pᵢᵢ, and has variance 1/Pᵢᵢ.
func (m *Model) LeftOut() []Marginal {
	z := m.Members[0].Y
	mixed := make([]Marginal, len(z))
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

// Misses returns by how many deviations the others miss each reading: αᵢ/√Pᵢᵢ.
func (p *Posterior) Misses() []float64 {
	inverse, misses := p.L.Clone(), make([]float64, len(p.Y))
	linalg.Inverse(inverse)
	for i, alpha := range p.Alpha {
		misses[i] = alpha / math.Sqrt(inverse.At(i, i))
	}
	return misses
}

// Name says which of its two logarithms bend the warp much: by a slope that doubles over the results.
func (w *Warp) Name() string {
	low, high := w.High > 0 && w.Low < 1, w.High > 0 && w.High < 1
	switch {
	case w.probit:
		return "probit"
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
