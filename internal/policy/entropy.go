package policy

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// information is the logarithm of what a measurement tells, in nats, given that the optimum's value f*
// lies γ = (f* - μ)/σ deviations up, where ρ = σ²/s². It also returns its derivatives in γ and log ρ.
type information func(gamma, rho float64) (log, byGamma, byLogRho float64)

// MES is max-value entropy search (Wang and Jegelka 2017): the entropy that f(x) loses by lying
// below the optimum's value, γr/2 - log Φ(γ), averaged over draws of that value. It ignores noise.
func MES() Policy { return aboutValue("mes", truncationEntropy) }

// OPES is output-space predictive entropy search: the same for a noisy measurement, whose distribution
// given f* is taken to be normal (Moss 2021). That gives -½ log(1 - ρv).
func OPES() Policy { return aboutValue("opes", truncationVariance) }

func aboutValue(name string, gained information) Policy {
	const leastLead = 1e-4 // f* is at least a known value, which a light search of a draw may miss
	return Policy{Name: name, Kind: LogPlain, Serves: Cost, Build: func(ctx context.Context, b Belief) (search.Score, error) {
		optima, err := b.optima(ctx, b.share(24, 4))
		if err != nil {
			return nil, err
		}
		best, leader := b.bestMean()
		maxima := make([]float64, len(optima))
		for j, optimum := range optima {
			maxima[j] = max(optimum.Score, best+leastLead-optimism*math.Sqrt(b.N[leader]))
		}
		return gained.over(b.Posterior, maxima), nil
	}}
}

// over scores the mean information, given each of the values for f*.
func (gained information) over(post *gp.Posterior, maxima []float64) search.Score {
	return acquisitionScore(post, gp.CrossCovariances{}, func() acquisition {
		terms, byGamma, byLogRho := make([]float64, len(maxima)), make([]float64, len(maxima)), make([]float64, len(maxima))
		return func(at, by *gp.Marginal) float64 {
			deviation, spread := math.Sqrt(at.Variance), at.Variance+at.Noise
			for j, maximum := range maxima {
				terms[j], byGamma[j], byLogRho[j] = gained((maximum-at.Mean)/deviation, at.Variance/spread)
			}
			total := logMean(terms)
			for j := 0; j < len(terms) && by != nil; j++ {
				pull := terms[j] * byGamma[j] / deviation
				by.Mean -= pull
				by.Variance += (terms[j]*byLogRho[j]*at.Noise/spread - pull*(maxima[j]-at.Mean)/2) / at.Variance
				by.Noise -= terms[j] * byLogRho[j] / spread
			}
			return total
		}
	})
}

func truncationEntropy(gamma, _ float64) (log, byGamma, byLogRho float64) {
	if gamma > 6 { // Φ is 1 to nine places, and -log Φ is the upper tail φ/r(-γ)
		_, r, _ := normal.LogCDF(-gamma)
		perDensity := gamma/2 + 1/r
		return normal.LogPDF(gamma) + math.Log(perDensity), -(1 + gamma*gamma) / (2 * perDensity), 0
	}
	logCDF, r, v := normal.LogCDF(gamma)
	nats := gamma*r/2 - logCDF
	if gamma < 0 { // both terms grow as γ²/2, and log Φ = log φ - log r takes that out
		nats = gamma*v/(2*r) + math.Log(r) - normal.LogPDF(0)
	}
	return math.Log(nats), -(r + gamma*v) / (2 * nats), 0
}

func truncationVariance(gamma, rho float64) (log, byGamma, byLogRho float64) {
	logCDF, r, v := normal.LogCDF(gamma)
	gap := gamma + r
	if gamma < 0 {
		gap = v / r // does not cancel
	}
	byGamma = 1/gap - gap - r // of log v
	lost := min(rho*v, 1-1e-12)
	if gamma > 0 && lost < 1e-12 { // -log(1 - ρv) is ρv, which may underflow
		return math.Log(rho*gap/2) + normal.LogPDF(gamma) - logCDF, byGamma, 1
	}
	nats := -math.Log1p(-lost) / 2
	byLogLost := lost / (2 * (1 - lost) * nats)
	return math.Log(nats), byLogLost * byGamma, byLogLost
}
