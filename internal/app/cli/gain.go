package cli

import (
	"fmt"
	"math"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/app/studyfile"
)

// comparisonRows says what is known of the gain on the baseline of the "best" or the "simplified" settings, and claims no more.
func comparisonRows(file studyfile.Study, c confirm.Comparison, which string) (rows [][]string) {
	sayf := func(format string, args ...any) { rows = append(rows, []string{fmt.Sprintf(format, args...)}) }
	switch {
	case file.Baseline == nil:
	case c.IsBaseline:
		sayf("No gain found: the best settings are the baseline's.")
	case c.Pairs == 0 && file.Confirm == 0:
		sayf("The gain on the baseline is not measured; `confirm: 10` in the study file has `lode run` do that.")
	case c.Pairs == 0:
		sayf("The gain on the baseline is not measured yet; `lode run` does that after the search.")
	case c.Gains == nil:
		sayf("No gain found: too few pairs of fresh runs gave a result.")
	default:
		sayf("Against the baseline, in %s of fresh runs%s:", counted(c.Gains[objectiveOf(file)].Pairs, "pair"), onEach(file))
		for _, objective := range file.Options.Objectives {
			gain := c.Gains[objective.Name]
			digits := estimateDigits(lode.Estimate{Mean: gain.Baseline, SD: gain.Upper - gain.Mean})
			sayf("  %s: baseline %s, %s %s", objective.Name, rounded(gain.Baseline, digits), which, rounded(gain.Winner, digits))
			sayf("  %s", verdict(objective, gain))
		}
	}
	rows = append(rows, workloadGainRows(file, c, which)...)
	if c.BaselineFailures+c.WinnerFailures > 0 {
		sayf("Of %s each, the baseline failed in %d and the %s settings in %d.", counted(c.Pairs, "fresh run"), c.BaselineFailures, which, c.WinnerFailures)
	}
	return rows
}

func verdict(objective lode.Objective, gain confirm.Gain) string {
	rough := func(x float64) string { return rounded(x, roughDigits) }
	interval := fmt.Sprintf("95%% interval %s to %s", rough(gain.Lower), rough(gain.Upper))
	switch {
	case gain.Upper < 0:
		return fmt.Sprintf("No gain found: the baseline is better. The gain is %s (%s).", rough(gain.Mean), interval)
	case !gain.Proven():
		return fmt.Sprintf("No gain found: the difference of %s may be chance (%s).", rough(gain.Mean), interval)
	case objective.Match == nil && gain.Baseline*gain.Winner > 0:
		return fmt.Sprintf("Gain: %s (%s), or %s%% of the baseline.", rough(gain.Mean), interval, rough(100*gain.Mean/math.Abs(gain.Baseline)))
	default:
		return fmt.Sprintf("Gain: %s (%s).", rough(gain.Mean), interval)
	}
}
