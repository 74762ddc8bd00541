package curve

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// regression is a mixture of Gaussian processes for the final value of a curve, given how it stands at one time:
//
//	final = center + keeps·(lead + β trend) + gain·(a + keeps·b lead + f(x)) + noise
//
// The coefficients a, b and β and the function f of the settings are common to all curves, and integrated out.
// Each [hypothesis] gives keeps, gain and the size of f and of the noise, and is weighed by its evidence.
type regression struct {
	model *model
	cohort
	fits []fit
	// trust is the share of the final values' variance that the levels explain, from 0 to 1.
	trust float64
}

// fit is the process under one hypothesis: L is the Cholesky factor of the peers' covariance, and whitened is L⁻¹ times their residuals.
type fit struct {
	hypothesis
	l        linalg.Matrix
	whitened []float64
	weight   float64
}

// regress learns from the curves that went on from a time.
func (m *model) regress(time float64) *regression {
	r := &regression{model: m, cohort: m.cohortAt(time)}
	alike := linalg.NewMatrix(len(r.peers), len(r.peers))
	for i := range r.peers {
		r.likeness(alike.Row(i)[:i+1], r.peers[i].x)
	}
	converging := convergingChance
	if time > m.first {
		converging = m.converging
	}
	likeliest, total := math.Inf(-1), 0.0
	for _, h := range hypotheses(converging) {
		if f, regular := r.fit(h, alike); regular {
			r.fits, likeliest = append(r.fits, f), max(likeliest, f.weight)
		}
	}
	const negligible = -12 // a logarithm
	r.fits = slices.DeleteFunc(r.fits, func(f fit) bool { return f.weight-likeliest < negligible })
	for _, f := range r.fits {
		total += math.Exp(f.weight - likeliest)
	}
	for i, f := range r.fits {
		r.fits[i].weight = math.Exp(f.weight-likeliest) / total
	}
	r.trust = r.explainedShare()
	return r
}

// fit conditions on the peers. The weight is the logarithm of the prior times the evidence.
func (r *regression) fit(h hypothesis, alike linalg.Matrix) (f fit, regular bool) {
	n := len(r.peers)
	f = fit{hypothesis: h, l: linalg.NewMatrix(n, n), whitened: make([]float64, n), weight: math.Log(h.prior)}
	if n == 0 {
		return f, true
	}
	for i := range r.peers {
		p, row := &r.peers[i], f.l.Row(i)[:i+1]
		r.covariances(row, h, p, r.peers, alike.Row(i))
		row[i] += r.ownVariance(h, p) + p.variance
		f.whitened[i] = p.final - r.mean(h, p)
	}
	if !linalg.Cholesky(f.l) {
		return f, false
	}
	linalg.SolveLowerVec(f.l, f.whitened)
	for i, w := range f.whitened {
		f.weight -= w*w/2 + math.Log(f.l.At(i, i))
	}
	return f, true
}

// mean is the prior mean of a final value.
func (r *regression) mean(h hypothesis, p *peer) float64 {
	return r.center + r.shift + h.keeps(p)*(p.lead+trendKept*p.trend)
}

// covariances writes the prior covariances of a final value with those of the first others, given the likeness of their settings.
func (r *regression) covariances(dst []float64, h hypothesis, p *peer, others []peer, alike []float64) {
	common, bySettings := square(r.size), settingsShare*square(h.scatter*r.size)
	gain, byLead, byTrend := h.gain(p), h.keeps(p)*square(r.reach*leadSpread)*p.lead, h.keeps(p)*square(trendSpread)*p.trend
	for j := range dst {
		q := &others[j]
		keeps := h.keeps(q)
		dst[j] = gain*h.gain(q)*(common+bySettings*alike[j]+byLead*keeps*q.lead) + byTrend*keeps*q.trend
	}
}

// ownVariance is the part of a final value's variance that it shares with no other.
func (r *regression) ownVariance(h hypothesis, p *peer) float64 {
	keeps := h.keeps(p)
	unexplained := (1-settingsShare)*square(h.scatter*r.size) + square(keeps*r.reach*ownLeadSpread*p.lead)
	byTrend := square(keeps)*(square(h.scatter/2)+square(ownTrendSpread)) + square(gatheringSpread*p.gathering)
	return square(h.gain(p))*unexplained + byTrend*square(p.trend) + square(keeps)*p.levelVariance + square(r.model.noise)
}

// likeness writes the correlation of x with the first peers' settings: a Matérn 3/2 kernel, whose length grows with √d as distances do.
func (r *regression) likeness(dst, x []float64) {
	weight := 1 / (square(settingsLength) * float64(max(len(x), 1)))
	for j := range dst {
		dst[j] = 0
		for k, other := range r.peers[j].x {
			if r.model.categorical[k] && other != x[k] {
				dst[j] += weight
			} else {
				dst[j] += weight * min(square(other-x[k]), 1)
			}
		}
	}
	linalg.Matern(dst, nil, dst, 3)
}

// forecast returns the belief about the end of a curve whose last report is at the regression's time.
func (r *regression) forecast(t *trace) forecast {
	s, _ := t.stateAt(r.time, r.model.noise)
	p, n := r.describe(t, s), len(r.peers)
	alike, row := make([]float64, n), make([]float64, n)
	belief := forecast{scale: r.model.scale, informed: n > 0 && len(r.fits) > 0, work: math.Exp(r.time + r.left), trust: r.trust}
	belief.noise = p.levelVariance + square(trendKept*r.left)*p.slopeVariance
	if n > 0 {
		r.likeness(alike, t.x)
	}
	for _, f := range r.fits {
		var shared [1]float64
		r.covariances(shared[:], f.hypothesis, &p, []peer{p}, []float64{1})
		mean := r.mean(f.hypothesis, &p)
		if n > 0 {
			r.covariances(row, f.hypothesis, &p, r.peers, alike)
			linalg.SolveLowerVec(f.l, row)
			mean, shared[0] = mean+linalg.Dot(row, f.whitened), max(shared[0]-linalg.Dot(row, row), 0)
		}
		belief.parts = append(belief.parts, part{f.weight, mean, shared[0] + r.ownVariance(f.hypothesis, &p)})
	}
	return belief
}

func (r *regression) explainedShare() (share float64) {
	for _, f := range r.fits {
		if f.converging {
			continue
		}
		alpha, lasting := slices.Clone(f.whitened), 1.0 // 1 + E b
		if len(alpha) > 0 {
			linalg.SolveLowerTVec(f.l, alpha)
		}
		for i := range alpha {
			lasting += square(r.reach*leadSpread) * f.gain(&r.peers[i]) * r.peers[i].lead * alpha[i]
		}
		explained := square(max(lasting, 0) * r.spread)
		share += f.weight * explained / (explained + square(f.scatter*r.size))
	}
	return share
}

// converging returns the probability that curves converge.
func (r *regression) converging() (chance float64) {
	for _, f := range r.fits {
		if f.converging {
			chance += f.weight
		}
	}
	return chance
}
