package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

func newBest(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "best STUDY [RESULTS]",
		Short: "Print the recommended settings",
		Long: `Print the trial, among those within today's bounds, that the model believes best.
When results are noisy, that need not be the one with the best reading.`,
		Example: `  lode best study.yaml
  lode best study.yaml results.csv --json`,
	}
	return asQuery(command, out, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		_, err := recommend(ctx, out, file, opened)
		return err
	})
}

// recommend prints the best trial and returns it.
func recommend(ctx context.Context, out *console, file studyfile.Study, opened *study.Study) (lode.Trial, error) {
	best, err := opened.Best(ctx)
	if err != nil {
		return best, err
	}
	if err := warnOfPoorFit(ctx, out, opened); err != nil {
		return best, err
	}
	return best, printBest(out, file, best)
}

func printBest(out *console, file studyfile.Study, best lode.Trial) error {
	if out.json {
		return writeJSON(out, best)
	}
	rows := [][]string{{fmt.Sprintf("Best settings (trial %d):", best.Number)}}
	for _, name := range parameterNames(file.Space) {
		rows = append(rows, []string{"  " + name, best.Params[name].String()})
	}
	objective := objectiveOf(file)
	measured := fmt.Sprintf("Measured %s:  %s", objective, rounded(best.Results[objective], readableDigits))
	if target := file.Options.Objectives[0].Match; target != nil {
		measured += fmt.Sprintf(" (target %s)", lode.Number(*target))
	}
	rows = append(rows, []string{measured})
	if estimate, ok := best.Predicted[objective]; ok {
		mean, interval := describeEstimate(estimate)
		rows = append(rows, []string{fmt.Sprintf("Predicted %s: %s (95%% interval %s)", objective, mean, interval)})
	}
	return out.columns(rows...)
}
