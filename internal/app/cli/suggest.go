package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
)

// suggestion is a trial that nobody has reserved, so it has no number or state.
type suggestion struct {
	lode.Prediction
	Note string `json:"note,omitempty"`
	Well string `json:"lode_well,omitempty"`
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
  lode suggest study.yaml results.xlsx --plate 4x6 --same temperature --append
  lode suggest study.yaml results.csv --repeat best --copies 3
  lode suggest study.yaml results.csv --where 'solvent != "DMF"'
  lode suggest study.yaml results.csv --given humidity=45
  lode suggest study.yaml --json          # with the model's predictions`,
		Args: checkQueryArgs,
	}
	from, wanted := newSource(command, out).withGiven().withWhere(), newBatch(command)
	command.Flags().BoolVar(&appending, "append", false, "add the points to RESULTS, which is created if it is missing")
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		if appending {
			return appendSuggestions(ctx, out, from, args, *wanted)
		}
		return from.query(ctx, out, args, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
			trials, err := suggest(ctx, out, file, opened, *wanted)
			if err != nil {
				return err
			}
			return printSuggestions(out, file.Space, trials)
		})
	})
	return command
}

func suggest(ctx context.Context, out *console, file studyfile.Study, opened *study.Study, wanted study.Batch) ([]lode.Trial, error) {
	if err := checkSame(wanted, file.Space); err != nil {
		return nil, err
	}
	if name := file.Options.Policy.Name; name != propose.Random && name != propose.Sobol {
		diagnosis, _ := opened.Diagnose(ctx) // If there can be no model, the suggestion says why.
		showDiagnosis(out, opened, diagnosis)
	}
	trials, err := opened.Suggest(ctx, wanted)
	return trials, excuseExhaustion(out, trials, err)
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
	appended, err := table.AppendTo(args[1], file.Space, file.Measures, func(history []lode.Trial) ([]lode.Trial, error) {
		warnOfRows(out, args[1], file.Space, history)
		opened := studyOfTable(file, args[1], history)
		if err := showWarnings(ctx, out, opened); err != nil {
			return nil, err
		}
		added, err = suggest(ctx, out, file, opened, wanted)
		return added, err
	}, file.Edits()...)
	if err != nil {
		return err
	}
	if filled := len(appended.Filled); filled > 0 {
		out.notice(fmt.Sprintf("filled in %s of %s: %s", counted(filled, "row"), args[1], strings.Join(appended.Filled, ", ")))
	}
	if fresh := len(added) - len(appended.Filled); fresh > 0 || len(added) == 0 {
		out.notice(fmt.Sprintf("added %s to %s", counted(fresh, "row"), args[1]))
	}
	return printSuggestions(out, file.Space, added)
}

func printSuggestions(out *console, space lode.Space, trials []lode.Trial) error {
	var (
		names       = parameterNames(space)
		suggestions []suggestion
		rows        [][]string
	)
	showNotes(out, trials)
	for _, trial := range trials {
		prediction := lode.Prediction{Params: trial.Params, Predicted: trial.Predicted, Feasible: trial.Feasible, Score: trial.Score, Policy: trial.Policy}
		suggestions = append(suggestions, suggestion{prediction, trial.Note, trial.Text[spec.WellName]})
		rows = append(rows, pointCells(names, trial.Params))
	}
	if len(trials) > 0 && suggestions[0].Well != "" {
		names = append(names, spec.WellName)
		for i := range rows {
			rows[i] = append(rows[i], suggestions[i].Well)
		}
	}
	if out.json {
		return writeJSONList(out, suggestions)
	}
	return out.csv(names, rows)
}
