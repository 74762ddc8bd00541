package policy

import (
	"math"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/search"
)

// LogChanceAbove scores the log probability that a measurement exceeds the threshold: log Φ((μ - τ)/s).
func LogChanceAbove(post *gp.Posterior, threshold float64) search.Score {
	return rule(func(at, by *gp.Local) float64 {
		spread := at.Variance + at.Noise
		z := (at.Mean - threshold) / math.Sqrt(spread)
		logChance, byZ, _ := normal.LogCDF(z)
		if by != nil {
			by.Mean = byZ / math.Sqrt(spread)
			by.Variance = -byZ * z / (2 * spread)
			by.Noise = by.Variance
		}
		return logChance
	}).score(post)
}
