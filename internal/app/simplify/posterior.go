package simplify

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode/internal/linalg"
)

const (
	// A chain makes burnIn sweeps, and then gives a member after each of samples more.
	burnIn, samples = 6, 12
	// mostFlips bounds the changes whose relevance one sweep reconsiders.
	mostFlips = 48
	// A reading is an outlier with this probability, and then has so many times the noise variance.
	outlierChance, outlierVariance = 0.03, 25
	// offsetVariance, in that of an effect, is that of the mean, and of the shift between earlier runs and today's.
	offsetVariance = 20
)

// reading is one result of the runs of a subset, on a scale on which lower is better.
type reading struct {
	at    subset
	value float64
	// earlier marks one of the search's confirmation, since when the machine may have changed. Those come first.
	earlier bool
}

// member is a Gaussian process on subsets, in which only the relevant changes have any effect:
//
//	k(a, b) = s² (c − 2 (1 − r^d) / (1 − r)),  d = the number of relevant changes in which a and b differ.
//
// As r → 1 this is c − 2d, and effects add up; a lower r gives interactions of every order. The scale s² is integrated out.
type member struct {
	relevant subset
	// logNoise is the log of the noise variance over s², logCoupling that of 1 − r, and density shifts every change's prior log-odds.
	logNoise, logCoupling, density float64
	outliers                       []bool

	// distances holds d for each pair of readings, as the rows of a lower triangle.
	distances []uint16
	// kernel is by d, and factor is L, where K = L Lᵀ. weights is L⁻¹y in a chain, and K⁻¹y in a posterior.
	kernel, weights []float64
	factor          linalg.Matrix
	scale, logProb  float64
}

// posterior is a spike-and-slab mixture: equally likely members, drawn by Metropolis steps.
type posterior struct {
	// readings are standardised, by mean and spread.
	readings     []reading
	mean, spread float64
	logOdds      []float64
	members      []member
	// differs holds, for each change and as distances does, 1 for each pair of readings that differ in it.
	differs [][]uint8
}

// newPosterior takes each change's prior log-odds of being relevant. It returns nil if the readings do not vary.
func newPosterior(readings []reading, logOdds []float64, chains int, random *rand.Rand) *posterior {
	values := make([]float64, len(readings))
	for i, r := range readings {
		values[i] = r.value
	}
	if len(values) < 2 || slices.Min(values) == slices.Max(values) {
		return nil
	}
	p := &posterior{readings: slices.Clone(readings), logOdds: logOdds}
	p.mean, p.spread = stat.MeanStdDev(values, nil)
	for i := range p.readings {
		p.readings[i].value = (values[i] - p.mean) / p.spread
	}
	for change := range logOdds {
		var differs []uint8
		only := subset{}.flipped(change)
		for i := range readings {
			for j := range i + 1 {
				differs = append(differs, uint8(distance(&readings[i].at, &readings[j].at, &only)))
			}
		}
		p.differs = append(p.differs, differs)
	}
	for range chains {
		p.sample(random)
	}
	return p
}

func (p *posterior) sample(random *rand.Rand) {
	n, changes := len(p.readings), len(p.logOdds)
	now := member{logNoise: -3, logCoupling: -3, outliers: make([]bool, n), distances: make([]uint16, n*(n+1)/2)}
	for i := range changes {
		p.flip(&now, i)
	}
	p.fit(&now)
	var next member
	try := func(edit func(m *member)) {
		next.relevant, next.logNoise, next.logCoupling, next.density = now.relevant, now.logNoise, now.logCoupling, now.density
		next.outliers, next.distances = append(next.outliers[:0], now.outliers...), append(next.distances[:0], now.distances...)
		edit(&next)
		if p.fit(&next); next.logProb-now.logProb > -random.ExpFloat64() {
			now, next = next, now
		}
	}
	for sweep := range burnIn + samples {
		for _, i := range random.Perm(changes)[:min(changes, mostFlips)] {
			try(func(m *member) { p.flip(m, i) })
		}
		for _, step := range []float64{3, 1} {
			try(func(m *member) { m.logNoise += step * random.NormFloat64() })
			try(func(m *member) { m.logCoupling += step * random.NormFloat64() })
		}
		try(func(m *member) { m.density += random.NormFloat64() })
		for range 1 + n/12 {
			try(func(m *member) { i := random.IntN(n); m.outliers[i] = !m.outliers[i] })
		}
		if sweep >= burnIn {
			kept := now
			kept.outliers, kept.distances = nil, nil
			kept.kernel, kept.weights, kept.factor = slices.Clone(now.kernel), slices.Clone(now.weights), now.factor.Clone()
			linalg.SolveLowerTVec(kept.factor, kept.weights)
			p.members = append(p.members, kept)
		}
	}
}

// flip makes a change relevant, or no longer so.
func (p *posterior) flip(m *member, change int) {
	step := uint16(1)
	if m.relevant = m.relevant.flipped(change); !m.relevant.has(change) {
		step = -step
	}
	distances := m.distances[:len(p.differs[change])]
	for pair, differs := range p.differs[change] {
		distances[pair] += step * uint16(differs)
	}
}

// fit sets a member's log posterior density, log prior − ½ log|K| − n/2 log(yᵀK⁻¹y), and what its predictions need.
// The priors of logNoise and logCoupling are flat, from exact results to effects of a third of the noise.
func (p *posterior) fit(m *member) {
	if m.logProb = math.Inf(-1); m.logNoise < -14 || m.logNoise > 3 || m.logCoupling < -12 || m.logCoupling > -0.1 {
		return
	}
	n, size, r := len(p.readings), m.relevant.size(), 1-math.Exp(m.logCoupling)
	m.kernel = append(m.kernel[:0], offsetVariance+2*float64(size)) // With c ≥ 2 size it is positive definite.
	for d, power := 0, 1.0; d < size; d, power = d+1, power*r {
		m.kernel = append(m.kernel, m.kernel[d]-2*power)
	}
	logProb, noise := -m.density*m.density/4, math.Exp(m.logNoise)
	for i, logOdds := range p.logOdds {
		if logProb -= math.Log1p(math.Exp(logOdds + m.density)); m.relevant.has(i) {
			logProb += logOdds + m.density
		}
	}
	m.factor.Resize(n, n)
	m.weights = m.weights[:0]
	for i := range p.readings {
		a, row, kernel := &p.readings[i], m.factor.Row(i), m.kernel
		for j, d := range m.distances[i*(i+1)/2:][:i+1] {
			row[j] = kernel[d]
		}
		for j := 0; a.earlier && j <= i; j++ {
			row[j] += offsetVariance
		}
		if row[i] += noise; m.outliers[i] {
			row[i] += (outlierVariance - 1) * noise
			logProb += math.Log(outlierChance / (1 - outlierChance))
		}
		m.weights = append(m.weights, a.value)
	}
	if !linalg.Cholesky(m.factor) {
		return
	}
	linalg.SolveLowerVec(m.factor, m.weights)
	for i := 0; i < n; i += 16 { // So many factors can neither overflow nor underflow.
		product := 1.0
		for j := i; j < min(n, i+16); j++ {
			product *= m.factor.At(j, j)
		}
		logProb -= math.Log(product)
	}
	squares := linalg.Dot(m.weights, m.weights)
	m.scale, m.logProb = squares/max(1, float64(n)-3), logProb-float64(n)/2*math.Log(squares)
}

func (m *member) between(a, b *subset) float64 { return m.kernel[distance(a, b, &m.relevant)] }

// at returns the posterior mean.
func (p *posterior) at(s subset) float64 {
	sum := 0.0
	for i := range p.members {
		m := &p.members[i]
		for j := range p.readings {
			sum += m.weights[j] * m.between(&s, &p.readings[j].at)
		}
	}
	return p.mean + p.spread*sum/float64(len(p.members))
}

// noise returns the standard deviation of a reading: the members' geometric mean.
func (p *posterior) noise() float64 {
	sum := 0.0
	for _, m := range p.members {
		sum += m.logNoise + math.Log(m.scale)
	}
	return p.spread * math.Exp(sum/float64(len(p.members))/2)
}
