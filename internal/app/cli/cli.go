// Package cli is lode's command line: flags in, the study service, text out.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/gcdelay"
	"github.com/lode/lode/internal/app/lazy"
)

const (
	exitFailure     = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// Main runs a command line, without the program's name, and returns the exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	out := &console{stdout: stdout, stderr: stderr}
	root := newRoot(out)
	if len(args) > 0 && args[0] == "--version" {
		args = append([]string{"version"}, args[1:]...)
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever fails before a command starts is a mistake on the command line.
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		started = true
		if command.Name() == "run" || command.Name() == "simplify" || command.Name() == "worker" { // A small lode measures a command's memory better.
			gcdelay.Resume()
		}
		return refuseMissingValues(command.Flags())
	}

	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	out.paragraph("lode: ", withoutPasswords(err.Error()))
	if !started {
		out.notice("See `" + command.CommandPath() + " --help`.")
	}
	if !started || errors.Is(err, lode.ErrInvalid) {
		return exitBadInput
	}
	return exitFailure
}

// withoutPasswords is for a message that quotes an address which was given in the wrong place.
func withoutPasswords(message string) string {
	return password().ReplaceAllString(message, "$1$2…$3")
}

var password = lazy.Pattern(`(?i)(\bpassword=)[^&\s"]+|(postgres(?:ql)?:/+[^:\s]*:)\S*(@)`)

func newRoot(out *console) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "lode",
		Short: "Find the best settings of anything that is expensive to try",
		Example: `  Tune a command:
    lode run --minimize wall_seconds --param jobs=1..16 -- make -B -j{jobs}
    lode init                   # write study.yaml, then edit it
    lode run study.yaml         # run again to resume

  Plan experiments from a spreadsheet:
    lode init --from results.xlsx
    lode suggest study.yaml results.xlsx -n 8 --append
    lode best study.yaml results.xlsx

  Drive it from your own program:
    lode ask study.yaml
    lode tell study.yaml 0 loss=0.31`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newInit(out), newRun(out), newSimplify(out), newSuggest(out), newAsk(out), newTell(out), newRetry(out), newImport(out), newCopy(out),
		newBest(out), newFront(out), newTrials(out), newOutput(out), newPredict(out), newSample(out), newModel(out), newReport(out), newServe(out),
		newWorker(out), newCancel(out), newVersion(out), newStdio(out))
	for _, command := range root.Commands() {
		command.Flags().BoolVar(&out.json, "json", false, "print JSON")
		addCompletion(command)
	}
	root.SetFlagErrorFunc(explainFlag)
	return root
}

// interruptible gives a command a context that the first signal ends. One that is then deep in a long step, such as
// reading a large workbook, is left behind to end with the process: every write is atomic, so that loses nothing.
func interruptible(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	const grace = 700 * time.Millisecond // to give back locks and tidy up
	return func(command *cobra.Command, args []string) error {
		return untilSignal(command.Context(), func(ctx context.Context) error {
			done := make(chan error, 1)
			go func() { done <- run(ctx, args) }()
			select {
			case err := <-done:
				return err
			case <-ctx.Done():
			}
			select {
			case <-done:
			case <-time.After(grace):
			}
			return ctx.Err()
		})
	}
}

// untilSignal runs with a context that the first signal ends. A second ends the process.
func untilSignal(ctx context.Context, run func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	if err := run(ctx); ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}
