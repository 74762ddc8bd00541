package gp

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/normal"
)

// fitCensored stands a site in for each censored result: a value and a doubt that leave the belief there with the
// mean and variance that the limit would. Sites and hyperparameters depend on each other, so it finds them in turn.
//
// The warp is chosen first, is bounded, and sees one row for each limit. A free one would bend to a pile of equal
// limits, and then to their sites, and leave no room beyond them.
func fitCensored(ctx context.Context, data Data, config Config, cores int) (*Model, error) {
	const rounds = 2                              // the sites of a third hardly differ
	if slices.Min(data.Y) == slices.Max(data.Y) { // Nothing gives a scale to how far beyond the limit they lie.
		return fitNormal(ctx, data, config, cores)
	}
	sites := data
	sites.Doubt = make([]float64, len(data.Y))
	copy(sites.Doubt, data.Doubt)
	var rows, distinct []int
	seen := map[float64]bool{}
	for i, side := range data.Censored {
		if side == 0 || !seen[data.Y[i]] {
			distinct = append(distinct, i)
		}
		if side != 0 {
			rows, sites.Doubt[i], seen[data.Y[i]] = append(rows, i), 1, true
		}
	}
	quick := config
	quick.Families, quick.Robust, quick.Sample, quick.Modulated = config.Families[:1], false, false, false
	quick.BoundedWarp = true
	m, err := fitNormal(ctx, sites.Pick(distinct), quick, cores)
	if err != nil {
		return nil, err
	}
	quick.warp, config.warp = &m.Warp, &m.Warp
	for range rounds {
		if m, err = fitNormal(ctx, sites, quick, cores); err != nil {
			return nil, err
		}
		sites = m.settleSites(sites, rows, data.Y)
	}
	return fitNormal(ctx, sites, config, cores)
}

// settleSites returns the model's data with new sites for the given rows, by expectation propagation under its hyperparameters.
//
// With P the block of A⁻¹ at those rows, their readings given all others have covariance P⁻¹ and mean z - P⁻¹α. So the sweeps need that block alone.
func (m *Model) settleSites(sites Data, rows []int, limits []float64) Data {
	const sweeps, damping, leastDoubt = 8, 0.6, 1e-4 // all sites move at once, and whole steps would overshoot
	post := m.Members[0]
	whole, c := post.L.Clone(), len(rows)
	linalg.Inverse(whole)
	covariance, work := linalg.NewMatrix(c, c), linalg.NewMatrix(c, c)
	for g, i := range rows {
		for h, j := range rows[:g+1] {
			covariance.Set(g, h, whole.At(i, j))
		}
	}
	if !linalg.Cholesky(covariance) {
		return sites
	}
	z, doubts, means := pick(post.Y, rows), pick(sites.Doubt, rows), pick(post.Alpha, rows)
	linalg.SolveLowerVec(covariance, means)
	linalg.SolveLowerTVec(covariance, means)
	linalg.Inverse(covariance)
	for g := range rows {
		means[g] = z[g] - means[g]
		covariance.Row(g)[g] -= doubts[g]
	}
	for range sweeps {
		alpha := make([]float64, c)
		for g := range rows {
			copy(work.Row(g), covariance.Row(g)[:g+1])
			work.Row(g)[g] += doubts[g]
			alpha[g] = z[g] - means[g]
		}
		if !linalg.Cholesky(work) {
			break
		}
		linalg.SolveLowerVec(work, alpha)
		linalg.SolveLowerTVec(work, alpha)
		linalg.Inverse(work)
		for g, i := range rows {
			precision := work.At(g, g)
			reading, doubt := censoredSite(z[g]-alpha[g]/precision, max(1/precision-doubts[g], leastJitter), m.Warp.Apply(limits[i]), sites.Censored[i])
			before, after := (1-damping)/doubts[g], damping/min(max(doubt, leastDoubt), vague)
			z[g], doubts[g] = (before*z[g]+after*reading)/(before+after), 1/(before+after)
		}
	}
	sites.Y, sites.Doubt = slices.Clone(sites.Y), slices.Clone(sites.Doubt)
	for g, i := range rows {
		sites.Y[i], sites.Doubt[i] = m.Warp.Invert(z[g]), doubts[g]
	}
	return sites
}

// censoredSite returns the reading and the noise variance that change a normal belief as cutting it off at the limit
// does. With z the mean's lead on the limit in deviations, that moves it by r = φ(z)/Φ(z), and takes v = r(z + r) of its variance.
func censoredSite(mean, variance, limit, side float64) (reading, noise float64) {
	const settled = 6 // deviations, past which a limit says nothing
	deviation := math.Sqrt(variance)
	z := side * (mean - limit) / deviation
	if z > settled {
		return mean, vague
	}
	_, r, v := normal.LogCDF(z)
	return mean + side*deviation*r/v, variance * (1/v - 1)
}
