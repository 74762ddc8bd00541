package policy

import (
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// LogChanceAbove scores the logarithm of a power of Φ((μ - τ)/s), the probability that a measurement exceeds the threshold.
func LogChanceAbove(post *gp.Posterior, threshold, power float64) search.Score {
	return acquisition(func(at, by *gp.Marginal) float64 {
		spread := at.Variance + at.Noise
		z := (at.Mean - threshold) / math.Sqrt(spread)
		logChance, byZ, _ := normal.LogCDF(z)
		if by != nil {
			by.Mean = power * byZ / math.Sqrt(spread)
			by.Variance = -power * byZ * z / (2 * spread)
			by.Noise = by.Variance
		}
		return power * logChance
	}).score(post)
}

// LogChanceWithin scores the log probability that the true value lies from low to high, either of which may be infinite.
func LogChanceWithin(post *gp.Posterior, low, high float64) search.Score {
	return acquisition(func(at, by *gp.Marginal) float64 { return LogWithin(low, high, at, by) }).score(post)
}

// LogWithin is log(Φ(a) - Φ(b)), where a and b are the bounds in deviations from
// the mean, mirrored so that the difference is taken in the lower tail. By may be nil.
func LogWithin(low, high float64, at, by *gp.Marginal) float64 {
	const far = 1e6 // deviations, which stands for no bound
	deviation, sign := math.Sqrt(at.Variance), -1.0
	a, b := (high-at.Mean)/deviation, (low-at.Mean)/deviation
	if a > -b {
		a, b, sign = -b, -a, 1
	}
	a = min(a, far)
	logA, byA, _ := normal.LogCDF(a)
	var ratio, byB float64
	if b > a-far {
		var logB float64
		logB, byB, _ = normal.LogCDF(b)
		ratio = math.Exp(logB - logA)
	} else {
		b = 0
	}
	if by != nil {
		by.Mean = sign * (byA - ratio*byB) / (1 - ratio) / deviation
		by.Variance = -(a*byA - b*ratio*byB) / (1 - ratio) / (2 * at.Variance)
	}
	return logA + math.Log1p(-ratio)
}

// ScaledMean scores the mean times a factor, plus an offset.
func ScaledMean(post *gp.Posterior, factor, offset float64) search.Score {
	mean := pathScore(post.Shifted(nil, nil))
	return func() search.Scorer {
		scorer := mean()
		return pointwise(func(x, gradient []float64) float64 {
			value := scorer.At(x, gradient)
			linalg.Scale(gradient, factor, gradient)
			return factor*value + offset
		})
	}
}
