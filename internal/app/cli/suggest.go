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
	"github.com/lode/lode/internal/app/table"
)

const maxBatch = 1000

// suggestion is a trial that nobody has reserved, so it has no number or state.
type suggestion struct {
	lode.Prediction
	Note string `json:"note,omitempty"`
}

func newSuggest(out *console) *cobra.Command {
	var appending bool
	command := &cobra.Command{
		Use:   "suggest STUDY [RESULTS]",
		Short: "Print the next points to try",
		Long: `Print the next points to try, as CSV with a header. Nothing is reserved or stored.
The trials so far come from RESULTS, a table with a row for each, or else from the database.

--append also adds the points to RESULTS, with predictions in columns that start with lode_.
A row with no result yet is pending, so the next call gives other points.`,
		Example: `  lode suggest study.yaml results.xlsx -n 8 --append
  lode suggest study.yaml results.csv -n 8 --same temperature
  lode suggest study.yaml --json          # with the model's predictions`,
		Args: checkQueryArgs,
	}
	from, wanted := newSource(command), newBatch(command)
	command.Flags().BoolVar(&appending, "append", false, "add the points to RESULTS, which is created if it is missing")
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		if appending {
			return appendSuggestions(ctx, out, from, args, *wanted)
		}
		return from.query(ctx, out, args, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
			trials, err := opened.Suggest(ctx, *wanted)
			if err := excuseExhaustion(out, trials, err); err != nil {
				return err
			}
			return printSuggestions(out, file.Space, trials)
		})
	})
	return command
}

// newBatch adds the flags that describe a batch.
func newBatch(command *cobra.Command) *study.Batch {
	batch := &study.Batch{}
	command.Flags().IntVarP(&batch.Count, "count", "n", 1, "how many points")
	command.Flags().StringArrayVar(&batch.Same, "same", nil, "hold the parameter of this `name` equal across the points; may be repeated")
	command.PreRunE = func(*cobra.Command, []string) error { return checkRange("-n", batch.Count, 1, maxBatch) }
	return batch
}

// excuseExhaustion turns the end of a finite space from an error into a notice.
func excuseExhaustion(out *console, trials []lode.Trial, err error) error {
	if errors.Is(err, lode.ErrExhausted) {
		out.notice(fmt.Sprintf("space exhausted: %s left to try", counted(len(trials), "point")))
		return nil
	}
	return err
}

func appendSuggestions(ctx context.Context, out *console, from *source, args []string, wanted study.Batch) error {
	if len(args) == 1 {
		return invalid("--append", "give the table to add rows to; `lode ask` reserves trials in the database")
	}
	file, err := from.loadForQuery(args)
	if err != nil {
		return err
	}
	var added []lode.Trial
	err = table.Append(args[1], file.Space, objectiveOf(file), func(history []lode.Trial) ([]lode.Trial, error) {
		trials, err := study.FromTrials(definitionOf(file), history).Suggest(ctx, wanted)
		added = trials
		return trials, excuseExhaustion(out, trials, err)
	}, file.Edits()...)
	if err != nil {
		return err
	}
	out.notice(fmt.Sprintf("added %s to %s", counted(len(added), "row"), args[1]))
	return printSuggestions(out, file.Space, added)
}

// showNotes says what was unusual about some suggestions, each thing once.
func showNotes(out *console, trials []lode.Trial) {
	var shown []string
	for _, trial := range trials {
		if trial.Note != "" && !slices.Contains(shown, trial.Note) {
			shown = append(shown, trial.Note)
			out.notice("note: " + trial.Note)
		}
	}
}

func printSuggestions(out *console, space lode.Space, trials []lode.Trial) error {
	var (
		names       = parameterNames(space)
		suggestions []suggestion
		rows        [][]string
	)
	showNotes(out, trials)
	for _, trial := range trials {
		prediction := lode.Prediction{Params: trial.Params, Predicted: trial.Predicted, Score: trial.Score, Policy: trial.Policy}
		suggestions = append(suggestions, suggestion{prediction, trial.Note})
		rows = append(rows, pointCells(names, trial.Params))
	}
	if out.json {
		return writeJSONList(out, suggestions)
	}
	return out.csv(names, rows)
}
