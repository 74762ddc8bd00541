package confirm

import (
	"fmt"
	"math"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/digits"
)

// NoGain says why a comparison has no Gains and needs none. It is empty if it has some, or no pair has finished.
func (c Comparison) NoGain() string {
	switch {
	case c.IsBaseline:
		return "No gain found: the best settings are the baseline's."
	case c.Pairs > 0 && c.Gains == nil:
		return "No gain found: too few pairs of fresh runs gave a result."
	default:
		return ""
	}
}

// Levels gives the mean readings of the baseline and of the other side, which has that name.
func (g Gain) Levels(which string) string {
	count := digits.Of(lode.Estimate{Mean: g.Baseline, SD: g.Upper - g.Mean})
	return fmt.Sprintf("baseline %s, %s %s", digits.Round(g.Baseline, count), which, digits.Round(g.Winner, count))
}

// Verdict says what the gain shows, and claims no more.
func (g Gain) Verdict(objective lode.Objective) string {
	rough := func(x float64) string { return digits.Round(x, digits.Rough) }
	interval := fmt.Sprintf("95%% interval %s to %s", rough(g.Lower), rough(g.Upper))
	switch {
	case g.Upper < 0:
		return fmt.Sprintf("No gain found: the baseline is better. The gain is %s (%s).", rough(g.Mean), interval)
	case !g.Proven():
		return fmt.Sprintf("No gain found: the difference of %s may be chance (%s).", rough(g.Mean), interval)
	case objective.Match == nil && g.Baseline*g.Winner > 0:
		return fmt.Sprintf("Gain: %s (%s), or %s%% of the baseline.", rough(g.Mean), interval, rough(100*g.Mean/math.Abs(g.Baseline)))
	default:
		return fmt.Sprintf("Gain: %s (%s).", rough(g.Mean), interval)
	}
}
