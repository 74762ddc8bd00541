package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

const maxBatch = 1000

// suggestion is a trial that nobody has reserved, so it has no number or state.
type suggestion struct {
	lode.Prediction
	Note string `json:"note,omitempty"`
}

func newSuggest(out *console) *cobra.Command {
	var count int
	command := &cobra.Command{
		Use:   "suggest STUDY [RESULTS]",
		Short: "Print the next points to try",
		Long: `Print the next points to try, as CSV with a header. Nothing is reserved or stored.
The trials so far come from RESULTS, a table with a row for each, or else from the database.`,
		Example: `  lode suggest study.yaml results.csv -n 8
  lode suggest study.yaml --json          # with the model's predictions`,
		PreRunE: func(*cobra.Command, []string) error { return checkRange("-n", count, 1, maxBatch) },
	}
	command.Flags().IntVarP(&count, "count", "n", 1, "how many points")
	return asQuery(command, out, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		trials, err := opened.Suggest(ctx, count)
		if errors.Is(err, lode.ErrExhausted) {
			out.notice(fmt.Sprintf("space exhausted: %s left to try", counted(len(trials), "point")))
		} else if err != nil {
			return err
		}
		return printSuggestions(out, file.Space, trials)
	})
}

func printSuggestions(out *console, space lode.Space, trials []lode.Trial) error {
	var (
		names       = parameterNames(space)
		notes       []string
		suggestions []suggestion
		rows        [][]string
	)
	for _, trial := range trials {
		if trial.Note != "" && !slices.Contains(notes, trial.Note) {
			notes = append(notes, trial.Note)
			out.notice("note: " + trial.Note)
		}
		prediction := lode.Prediction{Params: trial.Params, Predicted: trial.Predicted, Score: trial.Score, Policy: trial.Policy}
		suggestions = append(suggestions, suggestion{prediction, trial.Note})
		rows = append(rows, pointCells(names, trial.Params))
	}
	if out.json {
		return writeJSONList(out, suggestions)
	}
	return out.csv(names, rows)
}
