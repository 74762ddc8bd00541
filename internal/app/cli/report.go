package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/report"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

func newReport(out *console) *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:   "report STUDY [RESULTS] -o FILE.html",
		Short: "Write a page on what the study has found",
		Long: `Write one HTML page with the recommended settings, the progress, what the model believes
and whether to trust it, and every trial. It needs no other file and no network.`,
		Example: `  lode report study.yaml -o report.html
  lode report study.yaml results.xlsx -o report.html`,
		PreRunE: func(*cobra.Command, []string) error { return checkPagePath(output) },
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the .html `file` to write")
	return newSource(command, out).withGiven().asQuery(command, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
		subject, err := report.SubjectOf(ctx, file.Name, opened)
		if err != nil {
			return err
		}
		subject.FrontCommand, subject.CommandLine = frontCommand(command), commandLineOf(file)
		var page bytes.Buffer // An earlier report stays until this one is whole.
		if err := report.Write(ctx, &page, subject); err != nil {
			return err
		}
		if err := os.WriteFile(output, page.Bytes(), 0o666); err != nil {
			return err
		}
		if out.json {
			return writeJSON(out, map[string]string{"output": output})
		}
		return out.line("Wrote a report on " + counted(len(subject.Trials), "trial") + " to " + output)
	})
}

// frontCommand returns the line for `lode front` on what a report is about. It leaves out --db, which may hold a password.
func frontCommand(command *cobra.Command) string {
	args := append([]string{"lode", "front"}, command.Flags().Args()...)
	command.Flags().Visit(func(flag *pflag.Flag) {
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			for _, value := range list.GetSlice() {
				args = append(args, "--"+flag.Name, value)
			}
		} else if slices.Contains([]string{"sheet", "seed", "policy"}, flag.Name) {
			args = append(args, "--"+flag.Name, flag.Value.String())
		}
	})
	return runner.Command{Args: args}.Reproduce(runner.Attempt{})
}

// commandLineOf returns what gives the tuned command's line for a trial, after that of its setup. It is nil for a study with no command.
func commandLineOf(file studyfile.Study) func(lode.Trial) string {
	if len(file.Command) == 0 {
		return nil
	}
	command := file.Tuned().Shareable()
	return func(trial lode.Trial) string {
		attempt := runner.Attempt{Trial: trial.Number, Params: trial.Params}
		if len(command.Setup) > 0 {
			return command.ReproduceSetup(attempt) + "\n" + command.Reproduce(attempt)
		}
		return command.Reproduce(attempt)
	}
}

// checkPagePath keeps a slip from writing the page over a table or a study file.
func checkPagePath(path string) error {
	if path == "" {
		return invalid("--output", "name the page to write, as in -o report.html")
	}
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
		return invalid("--output", "takes an .html file, not %q", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return invalid("--output", "the folder of %s does not exist", path)
	}
	return nil
}
