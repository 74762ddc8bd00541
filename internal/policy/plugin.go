package policy

import (
	"context"
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// logImprovement returns log E(f - τ)₊ = log σ + log h((μ - τ)/σ), and its derivatives in μ and σ².
func logImprovement(lead, variance float64) (logGain, byMean, byVariance float64) {
	deviation := math.Sqrt(variance)
	logH, cdfRatio, pdfRatio := normal.LogHinge(lead / deviation)
	return math.Log(deviation) + logH, cdfRatio / deviation, pdfRatio / (2 * variance)
}

// improvementOn is the acquisition for the expected improvement on a threshold, as if measurements were exact.
func improvementOn(threshold float64) acquisition {
	return func(at, by *gp.Marginal) float64 {
		logGain, byMean, byVariance := logImprovement(at.Mean-threshold, at.Variance)
		if by != nil {
			by.Mean, by.Variance = byMean, byVariance
		}
		return logGain
	}
}

// BestObserved is the expected improvement on the best reading, which noise inflates.
func BestObserved() Policy {
	return Policy{Name: "ei-best-observed", Kind: LogGain, Serves: MeasuredConstraints | Cost, Build: func(_ context.Context, b Belief) (search.Score, error) {
		best := math.Inf(-1)
		for _, i := range b.Visited {
			best = max(best, b.Y[i])
		}
		return improvementOn(best).score(b.Posterior), nil
	}}
}

// BestMean is the expected improvement on the best posterior mean among the visited points.
func BestMean() Policy {
	return Policy{Name: "ei-best-mean", Kind: LogGain, Serves: MeasuredConstraints | Cost, Build: func(_ context.Context, b Belief) (search.Score, error) {
		best, _ := b.bestMean()
		return improvementOn(best).score(b.Posterior), nil
	}}
}

// Augmented is the expected improvement on the mean at the visited point with the best μ - σ, times
// 1 - √λ/s, which fades where a measurement would tell little (Huang 2006). That factor is σ²/(s(s + √λ)).
func Augmented() Policy {
	return Policy{Name: "ei-augmented", Kind: LogGain, Serves: MeasuredConstraints | Cost, Build: func(_ context.Context, b Belief) (search.Score, error) {
		threshold, safest := 0.0, math.Inf(-1)
		for _, at := range marginalsAt(b.Posterior, gp.CrossCovariances{}, b.visitedPoints()) {
			if safe := at.Mean - math.Sqrt(at.Variance); safe > safest {
				threshold, safest = at.Mean, safe
			}
		}
		gain := improvementOn(threshold)
		return acquisition(func(at, by *gp.Marginal) float64 {
			logGain, s, noise := gain(at, by), math.Sqrt(at.Variance+at.Noise), math.Sqrt(at.Noise)
			if by != nil {
				bySpread := -(1/s + 1/(s+noise)) / (2 * s)
				if by.Variance += 1/at.Variance + bySpread; noise > 0 {
					by.Noise = bySpread - 1/(2*noise*(s+noise))
				}
			}
			return logGain + math.Log(at.Variance/(s*(s+noise)))
		}).score(b.Posterior), nil
	}}
}

// ImprovementOn scores the logarithm of the expected improvement on a threshold.
func ImprovementOn(post *gp.Posterior, threshold float64) search.Score {
	return improvementOn(threshold).score(post)
}
