package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

func newTrials(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "trials STUDY [RESULTS]",
		Short: "Print or save every trial",
		Long: `Print every trial as CSV or JSON, or save them for a spreadsheet, in which no text
becomes a formula. Each form reads back as RESULTS, also for "lode import".

With --curves, print the learning curves instead, with a row for each interim report.`,
		Example: `  lode trials study.yaml
  lode trials study.yaml -o trials.xlsx
  lode trials study.yaml --json > trials.json
  lode trials study.yaml --curves -o curves.csv`,
	}
	output := newOutputFlag(command, out)
	curves := command.Flags().Bool("curves", false, "print the interim reports of every trial, one a row")
	return asQuery(command, out, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		trials, err := opened.MarkedTrials(ctx)
		if err != nil {
			return err
		}
		var suspects []lode.Suspect
		for _, trial := range trials {
			suspects = append(suspects, trial.Suspect...)
		}
		if showDiagnosis(out, opened, lode.Diagnosis{Suspect: suspects}); *curves {
			return printCurves(out, *output, trials)
		}
		if out.json {
			return writeJSONList(out, trials)
		}
		if *output != "" {
			return saveTrials(out, *output, file, trials)
		}
		var text strings.Builder
		if err := table.WriteTrials(&text, table.WithRetired(file.Space, trials), file.Measures, trials); err != nil {
			return err
		}
		return out.data(text.String())
	})
}

func printCurves(out *console, output string, trials []lode.Trial) error {
	reports := table.ReportsOf(trials)
	if len(reports) == 0 {
		out.notice("no trial has an interim report; they are kept once the study file has `prune`")
	}
	switch {
	case out.json:
		return writeJSONList(out, reports)
	case output != "":
		if err := table.ExportReports(output, reports); err != nil {
			return err
		}
		return out.line("Wrote " + counted(len(reports), "report") + " to " + output)
	}
	var text strings.Builder
	if err := table.WriteReports(&text, reports); err != nil {
		return err
	}
	return out.data(text.String())
}

// newOutputFlag adds --output to a command whose arguments are STUDY [RESULTS].
func newOutputFlag(command *cobra.Command, out *console) *string {
	output := command.Flags().StringP("output", "o", "", "save the trials in this .csv, .tsv or .xlsx `file`")
	command.PreRunE = func(_ *cobra.Command, args []string) error { return checkOutput(out, *output, args[1:]) }
	return output
}

func saveTrials(out *console, path string, file studyfile.Study, trials []lode.Trial) error {
	if err := table.Export(path, table.WithRetired(file.Space, trials), file.Measures, trials); err != nil {
		return err
	}
	return out.line("Wrote " + counted(len(trials), "trial") + " to " + path)
}

func checkOutput(out *console, output string, inputs []string) error {
	if output == "" {
		return nil
	}
	if out.json || !isTableName(output) {
		return invalid("--output", "takes a .csv, .tsv or .xlsx file; for JSON, use --json > FILE")
	}
	target, _ := os.Stat(output) // A file that is missing is none of the inputs.
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			return invalid("--output", "%s is the table being read, and would lose its other columns; name another file", output)
		}
	}
	return nil
}
