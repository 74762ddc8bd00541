package simplify

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode/internal/linalg"
)

// contrast is a weighted sum of the true values of some subsets.
type contrast []term

type term struct {
	at     subset
	weight float64
}

func difference(a, b subset) contrast { return contrast{{a, 1}, {b, -1}} }

// belief is what each member of a posterior says of a contrast, but for the mean of the readings.
type belief struct {
	contrast contrast
	means    []float64
	// Each row of explained is a member's L⁻¹k, where k holds the contrast's prior covariance with each reading.
	explained linalg.Matrix
}

func (p *posterior) believe(c contrast) belief {
	b := belief{c, make([]float64, len(p.members)), linalg.NewMatrix(len(p.members), len(p.readings))}
	for i := range p.members {
		m, row := &p.members[i], b.explained.Row(i)
		for t := range c {
			for j := range row {
				row[j] += c[t].weight * m.between(&c[t].at, &p.readings[j].at)
			}
		}
		b.means[i] = p.spread * linalg.Dot(row, m.weights)
		linalg.SolveLowerVec(m.factor, row)
	}
	return b
}

// within returns the covariance of two contrasts under one member.
func (p *posterior) within(i int, a, b belief) float64 {
	m, prior := &p.members[i], 0.0
	for s := range a.contrast {
		for t := range b.contrast {
			prior += a.contrast[s].weight * b.contrast[t].weight * m.between(&a.contrast[s].at, &b.contrast[t].at)
		}
	}
	return p.spread * p.spread * m.scale * (prior - linalg.Dot(a.explained.Row(i), b.explained.Row(i)))
}

// covariance is that under the mixture: the mean of the members', plus that of their means.
func (p *posterior) covariance(a, b belief) float64 {
	sum := 0.0
	for i := range p.members {
		sum += p.within(i, a, b)
	}
	return sum/float64(len(p.members)) + stat.Covariance(a.means, b.means, nil)
}

// doubt returns the probability that a contrast lies on the less likely side of a threshold.
func (p *posterior) doubt(b belief, threshold float64) float64 {
	above := 0.0
	for i, mean := range b.means {
		sd := math.Sqrt(max(p.within(i, b, b), math.SmallestNonzeroFloat64))
		above += math.Erfc((threshold-mean)/sd/math.Sqrt2) / 2 / float64(len(b.means))
	}
	return min(above, 1-above)
}
