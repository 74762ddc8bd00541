package gp

import (
	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// Means returns the mixture's mean at each point, in standardised units. With no variance to find, each costs O(n).
func (m *Model) Means(points [][]float64) []float64 {
	means, scratch := make([]float64, len(points)), new(Scratch)
	for _, member := range m.Members {
		kx := make([]float64, len(member.Y))
		for j, x := range encode.All(member.Encoder, points) {
			member.Kernel.Row(kx, x, &member.X, scratch)
			means[j] += member.Weight * (member.Mean.At(x) + linalg.Dot(kx, member.Alpha))
		}
	}
	return means
}

// Portable is a Model as plain numbers, from which another program can work out the same estimates.
type Portable struct {
	// X holds the features of the observations.
	X           [][]float64      `json:"x"`
	Categorical []bool           `json:"categorical"`
	Members     []PortableMember `json:"members"`
	Warp        PortableWarp     `json:"warp"`
	// Oddness holds, for each coordinate, what each of its categories takes off the prior mean, or nil.
	Oddness [][]float64 `json:"oddness,omitempty"`
	// Reach is how many deviations a 95% interval spans on either side.
	Reach float64 `json:"reach"`
}

// PortableMember is a [Member] whose kernel is the sum of its Terms.
type PortableMember struct {
	Weight float64 `json:"weight"`
	Mean   float64 `json:"mean"`
	// Noise is the variance of a new measurement, or nil if that depends on the point.
	Noise  *float64       `json:"noise,omitempty"`
	Terms  []PortableTerm `json:"terms"`
	N      []float64      `json:"n"`
	Alpha  []float64      `json:"alpha"`
	Latent []float64      `json:"latent,omitempty"`
}

// PortableTerm is a [Stationary] kernel or, if Alone, the average of one along each feature.
type PortableTerm struct {
	Smoothness   Smoothness `json:"smoothness"`
	Signal       float64    `json:"signal"`
	Lengthscales []float64  `json:"lengthscales"`
	Alone        bool       `json:"alone,omitempty"`
}

// PortableWarp has the fields of a [Warp].
type PortableWarp struct {
	Low        float64   `json:"low"`
	High       float64   `json:"high"`
	Results    []float64 `json:"results"`
	Winsorized []float64 `json:"winsorized"`
	Centre     float64   `json:"centre"`
	Spread     float64   `json:"spread"`
	Probit     bool      `json:"probit,omitempty"`
}

// Portable returns nil unless every member has a constant mean, but for the oddness of categories, and a kernel with a spectrum. The caller must not change it.
func (m *Model) Portable() *Portable {
	w := m.Warp
	p := &Portable{X: m.Members[0].X.List, Reach: m.Reach(Tail), Warp: PortableWarp{w.Low, w.High, w.results, w.winsorized, w.centre, w.spread, w.probit}}
	for _, member := range m.Members {
		mean, constant := member.Mean.(Constant)
		if trend, ok := member.Mean.(shifted); ok {
			var axes typical
			axes, constant = trend.Field.(typical)
			mean, p.Oddness = Constant(trend.by), nil
			for _, axis := range axes {
				p.Oddness = append(p.Oddness, axis.Oddness)
			}
		}
		if !constant || !member.HasSpectrum() {
			return nil
		}
		one := PortableMember{Weight: member.Weight, Mean: float64(mean), N: member.N, Alpha: member.Alpha, Latent: member.X.Latent}
		if noise, constant := member.Noise.(Constant); constant {
			one.Noise = new(float64(noise))
		}
		for _, term := range member.Kernel.spectrum() {
			one.Terms, p.Categorical = append(one.Terms, PortableTerm{term.Smoothness, term.Signal, term.Lengthscales, term.alone}), term.Categorical
		}
		p.Members = append(p.Members, one)
	}
	return p
}
