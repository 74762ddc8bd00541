package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

func newPredict(out *console) *cobra.Command {
	var at string
	command := &cobra.Command{
		Use:   "predict STUDY [RESULTS] --at POINTS",
		Short: "Print the model's belief at given points",
		Long: `Print, for each row of POINTS, the predicted result, its 95% interval, the spread of
one measurement around it, and the policy's score, which is higher where it would rather look.`,
		Example: `  lode predict study.yaml --at points.csv
  lode predict study.yaml results.csv --at points.csv --json`,
		PreRunE: func(*cobra.Command, []string) error {
			if at == "" {
				return invalid("--at", "give a table of the points to predict at")
			}
			return nil
		},
	}
	command.Flags().StringVar(&at, "at", "", "a `table` with a column for each parameter")
	return newSource(command, out).withGiven().asQuery(command, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		points, err := table.ReadPoints(at, file.Space, objectiveOf(file))
		if err != nil {
			return err
		}
		predictions, err := opened.Predict(ctx, points)
		if err != nil {
			return err
		}
		if err := showDoubts(ctx, out, opened); err != nil {
			return err
		}
		if out.json {
			return writeJSONList(out, predictions)
		}
		return out.columns(predictionRows(file, predictions)...)
	})
}

func predictionRows(file studyfile.Study, predictions []lode.Prediction) [][]string {
	names, results := parameterNames(file.Space), resultNames(file)
	constrained := slices.ContainsFunc(predictions, func(p lode.Prediction) bool { return p.Feasible != nil })
	header := slices.Clone(names)
	for _, result := range results {
		header = append(header, "predicted "+result, "95% interval", "noise sd")
	}
	if constrained {
		header = append(header, "feasible")
	}
	rows := [][]string{append(header, "score")}
	for _, prediction := range predictions {
		row := pointCells(names, prediction.Params)
		for _, result := range results {
			mean, interval, noise := "-", "-", "-"
			if estimate, ok := prediction.Predicted[result]; ok {
				mean, interval = describeEstimate(estimate)
				noise = rounded(estimate.NoiseSD, roughDigits)
			}
			row = append(row, mean, interval, noise)
		}
		if prediction.Feasible != nil {
			row = append(row, percent(*prediction.Feasible))
		} else if constrained {
			row = append(row, "-")
		}
		score := "-"
		if prediction.Score != nil {
			score = rounded(*prediction.Score, roughDigits) + " (" + prediction.Policy + ")"
		}
		rows = append(rows, append(row, score))
	}
	return rows
}
