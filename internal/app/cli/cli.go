// Package cli is lode's command line: flags in, the study service, text out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spell"
)

const (
	exitFailure     = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// Commands and flags whose names are set aside, so that they are not taken for misspellings.
var (
	plannedCommands = []string{"front", "report", "retry", "serve", "worker"}
	plannedFlags    = map[string][]string{
		"run":     {"temporal"},
		"suggest": {"where"},
	}
)

// Main runs a command line, without the program's name, and returns the exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	out := &console{stdout: stdout, stderr: stderr}
	root := newRoot(out)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever fails before a command starts is a mistake on the command line.
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		started = true
		if command.Name() != "run" { // A small lode measures a command's memory better.
			postponeCollection()
		}
		return refuseEmptyFlags(command.Flags())
	}

	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	out.paragraph("lode: ", err.Error())
	if !started {
		out.notice("See `" + command.CommandPath() + " --help`.")
	}
	if !started || errors.Is(err, lode.ErrInvalid) {
		return exitBadInput
	}
	return exitFailure
}

func newRoot(out *console) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "lode",
		Short: "Find the best settings of anything that is expensive to try",
		Example: `  lode init                              # write study.yaml, then edit it
  lode run study.yaml                    # tune its command; run again to resume
  lode best study.yaml                   # the recommended settings
  lode suggest study.yaml results.csv    # what to try next, from a table`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(newInit(out), newRun(out), newSuggest(out), newAsk(out), newTell(out), newImport(out),
		newBest(out), newTrials(out), newPredict(out), newSample(out), newModel(out), newVersion(out))
	for _, command := range root.Commands() {
		command.Flags().BoolVar(&out.json, "json", false, "print JSON")
	}
	for _, name := range plannedCommands {
		root.AddCommand(&cobra.Command{
			Use: name, Hidden: true, DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error { return invalid(name, "this command is not supported yet") },
		})
	}
	root.SetFlagErrorFunc(explainFlag)
	return root
}

func explainFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	name := unknown.GetSpecifiedName()
	if slices.Contains(plannedFlags[command.Name()], name) {
		return invalid("--"+name, "this flag is not supported yet")
	}
	var known []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, spell.Hint("--"+name, known))
}

// refuseEmptyFlags keeps a shell variable that is not set from passing for a flag left out.
func refuseEmptyFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if flag.Value.String() == "" && flag.Name != "failed" {
			err = invalid("--"+flag.Name, "its value is empty")
		}
	})
	return err
}

// invalid returns an error that ends in exit status 2.
func invalid(place, format string, args ...any) error {
	return &lode.InputError{Path: []string{place}, Reason: fmt.Sprintf(format, args...)}
}

// expectArgs accepts from fewest to most arguments, and otherwise says what was expected.
func expectArgs(fewest, most int, expected string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < fewest || len(args) > most {
			return fmt.Errorf("expected %s, but got %s", expected, counted(len(args), "argument"))
		}
		return nil
	}
}

func checkRange(flag string, value, low, high int) error {
	if value < low || value > high {
		return invalid(flag, "must be from %d to %d, not %d", low, high, value)
	}
	return nil
}

// interruptible gives a command a context that the first signal ends. A second ends the process.
func interruptible(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop)
		if err := run(ctx, args); ctx.Err() == nil {
			return err
		}
		return ctx.Err()
	}
}
