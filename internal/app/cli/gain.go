package cli

import (
	"fmt"

	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/app/studyfile"
)

// comparisonRows says what is known of the gain on the baseline of the "best" or the "simplified" settings, and claims no more.
func comparisonRows(file studyfile.Study, c confirm.Comparison, which string) (rows [][]string) {
	sayf := func(format string, args ...any) { rows = append(rows, []string{fmt.Sprintf(format, args...)}) }
	switch {
	case file.Baseline == nil:
	case c.NoGain() != "":
		sayf("%s", c.NoGain())
	case c.Pairs == 0 && file.Confirm == 0:
		sayf("The gain on the baseline is not measured; `confirm: 10` in the study file has `lode run` do that.")
	case c.Pairs == 0:
		sayf("The gain on the baseline is not measured yet; `lode run` does that after the search.")
	default:
		sayf("Against the baseline, in %s of fresh runs%s:", counted(c.Gains[objectiveOf(file)].Pairs, "pair"), onEach(file))
		for _, objective := range file.Options.Objectives {
			gain := c.Gains[objective.Name]
			sayf("  %s: %s", objective.Name, gain.Levels(which))
			sayf("  %s", gain.Verdict(objective))
		}
	}
	rows = append(rows, workloadGainRows(file, c, which)...)
	if c.BaselineFailures+c.WinnerFailures > 0 {
		sayf("Of %s each, the baseline failed in %d and the %s settings in %d.", counted(c.Pairs, "fresh run"), c.BaselineFailures, which, c.WinnerFailures)
	}
	return rows
}
