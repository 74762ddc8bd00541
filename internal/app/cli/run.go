package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

const maxWorkers = 1000

// tuning is one call of `lode run`.
type tuning struct {
	out *console
	to  *destination

	workers, budget int
	timeout         string

	file    studyfile.Study
	command runner.Command
}

func newRun(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "run STUDY [-- COMMAND...]",
		Short: "Tune a command",
		Long: `Run a command again and again with new settings, until the budget is spent, and print
the best. Every trial is stored, so the same command line resumes the study.

{name} in an argument becomes that parameter's value. The command reports by printing
name=value. A COMMAND after -- replaces the study file's, and runs in the current folder.

Ctrl-C lets the running trials finish; a second Ctrl-C ends them.`,
		Example: `  lode run study.yaml
  lode run study.yaml --workers 4 --timeout 10m --budget 100
  lode run study.yaml -- python train.py --rate={rate}`,
		Args: checkRunArgs,
	}
	t := &tuning{out: out, to: newDestination(command)}
	flags := command.Flags()
	flags.IntVar(&t.workers, "workers", 1, "how many trials run at once")
	flags.IntVar(&t.budget, "budget", 0, fmt.Sprintf("trials in all, across runs (default the study file's, or %d)", lode.DefaultBudget))
	flags.StringVar(&t.timeout, "timeout", "", "fail a trial after this `time`, such as 90s or 1h30m")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := t.prepare(args[0], args[1:]); err != nil {
			return err
		}
		return t.run(command.Context())
	}
	return command
}

func checkRunArgs(command *cobra.Command, args []string) error {
	dash := command.ArgsLenAtDash()
	switch {
	case len(args) == 0 || dash == 0:
		return errors.New("expected a study file; `lode init` writes one")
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
	if t.file, err = t.to.load(path); err != nil {
		return err
	}
	planned := lode.DefaultBudget
	if t.file.Budget != nil {
		planned = *t.file.Budget
	}
	if !t.to.flags.Changed("budget") {
		t.budget = planned
	}
	// The optimiser plans by the larger, so that a run cut short by --budget is the start of the full one.
	t.file.Options.Budget = max(planned, t.budget)

	t.command = runner.Command{Args: t.file.Command, Env: t.file.Env, Dir: t.file.Dir, Objectives: []string{objectiveOf(t.file)}, Timeout: timeout}
	if len(given) > 0 {
		t.command.Args, t.command.Dir = given, ""
	}
	if len(t.command.Args) == 0 {
		return invalid(path, "no command to tune; add `command` to the study file, or give one after --")
	}
	if err := t.command.Check(t.file.Space); err != nil {
		return err
	}
	return t.command.Find()
}

func (t *tuning) checkFlags() (timeout time.Duration, err error) {
	if err := checkRange("--workers", t.workers, 1, maxWorkers); err != nil {
		return 0, err
	}
	if err := checkRange("--budget", t.budget, 0, math.MaxInt32); err != nil || !t.to.flags.Changed("timeout") {
		return 0, err
	}
	text := t.timeout
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	if timeout, err = time.ParseDuration(text); err != nil || timeout < 0 {
		return 0, invalid("--timeout", "expected a time such as 90s or 1h30m, not %q", t.timeout)
	}
	return timeout, nil
}

func (t *tuning) run(ctx context.Context) error {
	for _, warning := range t.file.Warnings {
		t.out.notice("warning: " + warning)
	}
	shown := &progress{out: t.out, space: t.file.Space, objective: objectiveOf(t.file), budget: t.budget}
	ctx, drain, stop := watchSignals(ctx, shown.Notice)
	defer stop()
	return t.to.withBegun(ctx, t.file, t.command.Args, func(opened *study.Study) error { return t.tune(ctx, opened, shown, drain) })
}

func (t *tuning) tune(ctx context.Context, opened *study.Study, shown *progress, drain <-chan struct{}) error {
	if err := showWarnings(ctx, t.out, opened); err != nil {
		return err
	}
	err := opened.Run(ctx, study.RunOptions{Budget: t.budget, Workers: t.workers, Evaluate: t.command.Run, Observer: shown, Drain: drain})
	shown.close()
	switch {
	case errors.Is(err, context.Canceled):
		t.out.notice(fmt.Sprintf("stopped with %s finished; run again to resume", counted(shown.now.Finished(), "trial")))
		if ctx.Err() == nil && shown.now.Best != nil {
			return errors.Join(err, t.summarize(ctx, opened))
		}
		return err
	case err != nil:
		return err
	case t.budget == 0 && shown.now.Best == nil:
		t.out.notice("the budget is 0, so nothing ran")
		return nil
	default:
		return t.summarize(ctx, opened)
	}
}

func (t *tuning) summarize(ctx context.Context, opened *study.Study) error {
	best, err := recommend(ctx, t.out, t.file, opened)
	if err != nil || t.out.json {
		return err
	}
	line := t.command.Reproduce(runner.Attempt{Trial: best.Number, Params: best.Params})
	return t.out.columns([]string{"To run it:"}, []string{"  " + line})
}
