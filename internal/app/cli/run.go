package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// tuning is one call of `lode run`.
type tuning struct {
	out  *console
	to   *destination
	line *oneLine

	workers, budget   int
	timeout, temporal string

	file    studyfile.Study
	command runner.Command
}

func newRun(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "run [STUDY] [-- COMMAND...]",
		Short: "Tune a command",
		Long: `Run a command again and again with new settings, until the budget is spent, and print
the best. Every trial is stored, so the same command line resumes the study.

{name} in an argument becomes that parameter's value. The command reports by printing
name=value. A COMMAND after -- replaces the study file's, and runs in the current folder.

With --param no study file is needed: one is written, and nothing is overwritten.

Ctrl-C lets the running trials finish; a second Ctrl-C ends them.

With --temporal, "lode worker" runs the trials, and the study goes on until it is done or
"lode cancel" stops it. Run again, this command attaches to it.`,
		Example: `  lode run --minimize wall_seconds --param level=1..9 --param mode=fast,normal \
      -- xz --lzma2=preset={level},mode={mode} -kc data.tar
  lode run study.yaml
  lode run study.yaml --workers 4 --timeout 10m --budget 100
  lode run study.yaml -- python train.py --rate={rate}`,
		Args: checkRunArgs,
	}
	flags := command.Flags()
	t := &tuning{out: out, to: newDestination(command, out), line: newOneLine(flags)}
	t.to.withGiven()
	flags.IntVar(&t.workers, "workers", 1, "how many trials run at once")
	flags.IntVar(&t.budget, "budget", 0, fmt.Sprintf("trials in all, across runs (default the study file's, or %d)", lode.DefaultBudget))
	flags.StringVar(&t.timeout, "timeout", "", "fail a trial after this `time`, such as 90s or 1h30m")
	flags.StringVar(&t.temporal, "temporal", "", "have workers run the trials, through the Temporal server at this `HOST:PORT`")
	command.RunE = func(command *cobra.Command, args []string) error {
		if command.ArgsLenAtDash() == 0 {
			args = append([]string{""}, args...)
		}
		if err := t.prepare(args[0], args[1:]); err != nil {
			return err
		}
		return t.run(command.Context())
	}
	return command
}

func checkRunArgs(command *cobra.Command, args []string) error {
	dash, oneLine := command.ArgsLenAtDash(), command.Flags().Changed("param")
	switch {
	case oneLine && dash < 0:
		return errors.New("with --param, expected -- and then the command")
	case !oneLine && (len(args) == 0 || dash == 0):
		return errors.New("expected a study file, which `lode init` writes, or --param and --minimize")
	case dash > 1 || (dash < 0 && len(args) > 1):
		return fmt.Errorf("unexpected %q after the study file; put -- before a command", args[1])
	case dash == len(args):
		return errors.New("expected a command after --")
	default:
		return nil
	}
}

// prepare checks all that can be checked before anything runs or is stored.
func (t *tuning) prepare(path string, given []string) error {
	timeout, err := t.checkFlags()
	if err != nil {
		return err
	}
	isNew := false
	if t.line.given() {
		t.file, isNew, err = t.compose(path, given)
	} else {
		t.file, err = t.to.load(path)
	}
	if err != nil {
		return err
	}
	planned := t.file.PlannedBudget()
	if !t.to.flags.Changed("budget") {
		t.budget = planned
	}
	// The optimiser plans by the larger, so that a run cut short by --budget is the start of the full one.
	t.file.Options.Budget = max(planned, t.budget)

	t.command = t.file.Tuned()
	t.command.Database = t.to.database(t.file)
	if t.command.Timeout = timeout; len(given) > 0 {
		t.command.Args, t.command.Dir = given, ""
	}
	if len(t.command.Args) == 0 {
		return invalid(path, "no command to tune; add `command` to the study file, or give one after --")
	}
	if t.temporal != "" && !slices.Equal(t.command.Args, t.file.Command) {
		return invalid("--temporal", "workers run only the `command` in their study file; put it there, not after --")
	}
	if t.command, err = t.command.Ready(t.file.Space); err != nil {
		return err
	}
	if t.temporal == "" { // Otherwise only the workers need the programs.
		err = t.command.Find(t.file.Space...)
	}
	if err != nil || !t.line.given() {
		return err
	}
	return t.save(isNew)
}

func (t *tuning) checkFlags() (time.Duration, error) {
	err := errors.Join(checkRange("--workers", t.workers, 1, schedule.MostWorkers), checkRange("--budget", t.budget, 0, math.MaxInt32), t.line.check())
	if err != nil || !t.to.flags.Changed("timeout") {
		return 0, err
	}
	timeout, ok := studyfile.ParseDuration(t.timeout)
	if !ok {
		return 0, invalid("--timeout", "expected a time such as 90s or 1h30m, not %q", t.timeout)
	}
	return timeout, nil
}

func (t *tuning) isTimed() bool { return slices.Contains(t.file.Measures.Objectives, "wall_seconds") }

func (t *tuning) run(ctx context.Context) error {
	for _, warning := range slices.Concat(t.file.Warnings, t.command.Doubts(t.file.Space)) {
		t.out.notice("warning: " + warning)
	}
	if t.isTimed() && t.workers > 1 && t.temporal == "" {
		t.out.notice("warning: parallel workers disturb each other's wall_seconds; use one, or minimise cpu_seconds, which suffers less")
	}
	if t.temporal != "" {
		return untilSignal(ctx, t.runRemotely)
	}
	shown := &progress{out: t.out, file: t.file, budget: t.budget}
	signals, stop := watchSignals(ctx, shown.Notice)
	defer stop()
	return t.to.withBegun(signals.storage, t.file, &t.command, func(opened *study.Study) error {
		signals.db.Store(opened.Store)
		return t.tune(signals.trials, opened, shown, signals.drain)
	})
}
