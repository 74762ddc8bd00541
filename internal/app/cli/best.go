package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/spec"
)

func newBest(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "best STUDY [RESULTS]",
		Short: "Print the recommended settings",
		Long: `Print the trial, among those within today's bounds and probably feasible, that the model
believes best. When results are noisy, that need not be the one with the best reading.
With several objectives, it is the member of "lode front" that balances them.`,
		Example: `  lode best study.yaml
  lode best study.yaml results.csv --json
  lode best study.yaml --write server.conf
  lode best study.yaml --given humidity=45
  lode best study.yaml --where 'solvent != "DMF"'`,
	}
	from, files := newSource(command, out).withGiven().withWhere(), newWriting(command, "the best settings")
	return from.asQuery(command, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		if err := files.check(file, from.database(file)); err != nil {
			return err
		}
		best, err := recommend(ctx, out, file, opened)
		if err != nil {
			return err
		}
		return files.write(out, file, from.database(file), best)
	})
}

// recommend prints the best trial and returns it.
func recommend(ctx context.Context, out *console, file studyfile.Study, opened *study.Study) (lode.Trial, error) {
	best, err := opened.Best(ctx)
	if err != nil {
		return best, explainInfeasible(ctx, opened, err)
	}
	if err := showDoubts(ctx, out, opened); err != nil {
		return best, err
	}
	if best.Workloads != nil {
		showNotes(out, []lode.Trial{best})
	}
	comparison, err := opened.Compare(ctx, best)
	if err != nil {
		return best, err
	}
	if !out.json {
		return best, out.columns(slices.Concat(bestRows(file, best), workloadRows(file, best), comparisonRows(file, comparison, "best"))...)
	}
	return best, writeJSON(out, comparison.Recommend(best, objectiveOf(file)))
}

// explainInfeasible adds to [lode.ErrInfeasible] how each constraint has fared.
func explainInfeasible(ctx context.Context, opened *study.Study, cause error) error {
	if !errors.Is(cause, lode.ErrInfeasible) {
		return cause
	}
	tallies, err := opened.Tally(ctx)
	if err != nil {
		return err
	}
	parts := make([]string, len(tallies))
	for i, tally := range tallies {
		parts[i] = fmt.Sprintf("%s held in %d of %s", tally.Constraint, tally.Held, counted(tally.Readings, "reading"))
	}
	return fmt.Errorf("%w: %s", cause, strings.Join(parts, "; "))
}

func bestRows(file studyfile.Study, best lode.Trial) [][]string {
	title := "Best settings"
	if len(file.Options.Objectives) > 1 {
		title = "Best balanced settings"
	} else if file.Options.Objectives[0].Explore {
		title = "Highest among the settings explored"
	}
	rows := [][]string{{fmt.Sprintf("%s (%s):", title, provenance(file, best))}}
	for _, name := range parameterNames(file.Space) {
		if value, active := best.Params[name]; active {
			rows = append(rows, []string{"  " + name, cmp.Or(value.String(), `""`)})
		}
	}
	for i, name := range resultNames(file) {
		if value, isExact := exactValue(file, best, name); isExact {
			rows = append(rows, []string{fmt.Sprintf("Derived %s: %s", name, rounded(value, readableDigits))})
			continue
		}
		if value, ok := best.Results[name]; ok {
			measured := fmt.Sprintf("Measured %s:  %s", name, describeReading(best, name, value))
			if objectives := file.Options.Objectives; i < len(objectives) && objectives[i].Match != nil {
				measured += fmt.Sprintf(" (target %s)", lode.Number(*objectives[i].Match))
			}
			rows = append(rows, []string{measured})
		}
		if estimate, ok := best.Predicted[name]; ok {
			if _, measured := best.Results[name]; !measured && best.State == lode.Complete {
				rows = append(rows, []string{fmt.Sprintf("Measured %s:  not in this trial; measure it before you rely on these settings", name)})
			}
			mean, interval := describeEstimate(estimate)
			rows = append(rows, []string{fmt.Sprintf("Predicted %s: %s (95%% interval %s)", name, mean, interval)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(best.Text)) {
		if name == spec.WellName {
			rows = append(rows, []string{"Well: " + best.Text[name]})
		} else if name != table.IDName && !slices.Contains(resultNames(file), name) {
			rows = append(rows, []string{fmt.Sprintf("Reported %s: %s", name, best.Text[name])})
		}
	}
	if best.Feasible != nil {
		rows = append(rows, []string{"Chance of meeting the constraints: " + percent(*best.Feasible)})
	}
	return rows
}
