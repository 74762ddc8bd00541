package cli

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

func newFront(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "front STUDY [RESULTS]",
		Short: "Print the trade-offs between several objectives",
		Long: `Print the Pareto set: the probably feasible trials that the model believes no other beats in
every objective, in order of the first. The table has their readings; --json adds the model's beliefs.`,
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
			return out.columns(frontRows(file, front)...)
		}
	})
}

func frontRows(file studyfile.Study, front []lode.Trial) [][]string {
	parameters, results := parameterNames(file.Space), resultNames(file)
	parameters = slices.DeleteFunc(parameters, func(name string) bool { return name == file.Spec.Workload() })
	rows := [][]string{slices.Concat([]string{"trial"}, results, parameters)}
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
		rows = append(rows, append(row, pointCells(parameters, trial.Params)...))
	}
	return rows
}
