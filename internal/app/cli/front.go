package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/ledger"
)

func newFront(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "front STUDY [RESULTS]",
		Short: "Print the trade-offs between several objectives",
		Long: `Print the Pareto set: the probably feasible trials that the model believes no other beats in
every objective, in order of the first. The table has their readings and, where noise makes
one look beaten, what the model predicts; --json always has both.`,
		Example: `  lode front study.yaml
  lode front study.yaml results.csv -o front.xlsx`,
	}
	output := newOutputFlag(command, out)
	return newSource(command, out).withGiven().withWhere().asQuery(command, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		front, err := opened.Front(ctx)
		switch {
		case err != nil:
			return explainInfeasible(ctx, opened, err)
		case out.json:
			return writeJSONList(out, front)
		case *output != "":
			return saveTrials(out, *output, file, front)
		default:
			return showFrontRows(out, file, front, frontRows(file, front))
		}
	})
}

func frontRows(file studyfile.Study, front []lode.Trial) [][]string {
	parameters, results := parameterNames(file.Space), resultNames(file)
	parameters = slices.DeleteFunc(parameters, func(name string) bool { return name == file.Spec.Workload() })
	var believed, believedHeadings []string
	if _, _, found := beatenOnReadings(file, front); found {
		for _, objective := range file.Options.Objectives {
			believed, believedHeadings = append(believed, objective.Name), append(believedHeadings, "predicted "+objective.Name)
		}
	}
	rows := [][]string{slices.Concat([]string{"trial"}, results, believedHeadings, parameters)}
	for _, trial := range front {
		row := []string{strconv.Itoa(trial.Number)}
		if trial.Number < 0 {
			row[0] = "predicted"
		}
		for _, name := range results {
			if value, measured := trial.Results[name]; measured {
				row = append(row, describeReading(trial, name, value))
			} else if estimate, predicted := trial.Predicted[name]; predicted && trial.Number < 0 {
				row = append(row, rounded(estimate.Mean, estimateDigits(estimate)))
			} else {
				row = append(row, "-")
			}
		}
		for _, name := range believed {
			mean, _ := describeEstimate(trial.Predicted[name])
			row = append(row, mean)
		}
		rows = append(rows, append(row, pointCells(parameters, trial.Params)...))
	}
	return rows
}

// showFrontRows prints the rows of a front, and says why if one of them looks beaten.
func showFrontRows(out *console, file studyfile.Study, front []lode.Trial, rows [][]string) error {
	if beaten, by, found := beatenOnReadings(file, front); found {
		out.notice(fmt.Sprintf("note: by its readings trial %d looks beaten by trial %d. Readings are noisy, "+
			"so the front weighs each with the model's prediction, which draws on all the trials", beaten, by))
	}
	return out.columns(rows...)
}

// beatenOnReadings finds a trial of the front whose readings another's dominate.
func beatenOnReadings(file studyfile.Study, front []lode.Trial) (beaten, by int, found bool) {
	dominates := func(a, b lode.Trial) (better bool) {
		for _, objective := range file.Options.Objectives {
			x, inA := a.Results[objective.Name]
			y, inB := b.Results[objective.Name]
			if !inA || !inB || ledger.Loss(objective, x) > ledger.Loss(objective, y) {
				return false
			}
			better = better || ledger.Loss(objective, x) < ledger.Loss(objective, y)
		}
		return better
	}
	for _, trial := range front {
		if i := slices.IndexFunc(front, func(other lode.Trial) bool { return dominates(other, trial) }); i >= 0 {
			return trial.Number, front[i].Number, true
		}
	}
	return 0, 0, false
}
