package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

const maxWorkers = 1000

// tuning is one call of `lode run`.
type tuning struct {
	out  *console
	to   *destination
	line *oneLine

	workers, budget int
	timeout         string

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

Ctrl-C lets the running trials finish; a second Ctrl-C ends them.`,
		Example: `  lode run --minimize wall_seconds --param level=1..9 --param mode=fast,normal \
      -- xz --lzma2=preset={level},mode={mode} -kc data.tar
  lode run study.yaml
  lode run study.yaml --workers 4 --timeout 10m --budget 100
  lode run study.yaml -- python train.py --rate={rate}`,
		Args: checkRunArgs,
	}
	flags := command.Flags()
	t := &tuning{out: out, to: newDestination(command, out), line: newOneLine(flags)}
	flags.IntVar(&t.workers, "workers", 1, "how many trials run at once")
	flags.IntVar(&t.budget, "budget", 0, fmt.Sprintf("trials in all, across runs (default the study file's, or %d)", lode.DefaultBudget))
	flags.StringVar(&t.timeout, "timeout", "", "fail a trial after this `time`, such as 90s or 1h30m")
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
	planned := lode.DefaultBudget
	if t.file.Budget != nil {
		planned = *t.file.Budget
	}
	if !t.to.flags.Changed("budget") {
		t.budget = planned
	}
	// The optimiser plans by the larger, so that a run cut short by --budget is the start of the full one.
	t.file.Options.Budget = max(planned, t.budget)

	t.command = t.file.Tuned()
	if t.command.Timeout = timeout; len(given) > 0 {
		t.command.Args, t.command.Dir = given, ""
	}
	if len(t.command.Args) == 0 {
		return invalid(path, "no command to tune; add `command` to the study file, or give one after --")
	}
	if err := t.command.Check(t.file.Space); err != nil {
		return err
	}
	if err := t.command.Find(); err != nil || !t.line.given() {
		return err
	}
	return t.save(isNew)
}

func (t *tuning) compose(path string, command []string) (file studyfile.Study, isNew bool, err error) {
	if filepath.Dir(path) != "." {
		return file, false, invalid(path, "with --param the study file goes in the current folder, where its command runs")
	}
	if t.line.Command, t.line.Budget = command, lode.DefaultBudget; t.to.flags.Changed("budget") {
		t.line.Budget = t.budget
	}
	if t.to.flags.Changed("seed") {
		t.line.Seed = &t.to.seed
	}
	if file, isNew, err = t.line.compose(path); err != nil {
		return file, false, err
	}
	if t.to.flags.Changed("confirm") {
		file.Confirm = t.line.Confirm
	}
	file, err = t.to.override(file)
	return file, isNew, err
}

// save writes the study file of a one-line run, if it is new, and says where the study is.
func (t *tuning) save(isNew bool) error {
	for _, name := range t.command.Unused() {
		t.out.notice(fmt.Sprintf("warning: the command has no {%s}, so it learns that parameter only from LODE_PARAMS", name))
	}
	verb := "this is the study in"
	if isNew {
		verb = "wrote the study to"
		if err := createFile(t.file.Path, []byte(t.file.Source)); err != nil {
			return err
		}
	}
	t.out.notice(fmt.Sprintf("%s %s; its trials go to %s", verb, t.file.Path, store.Describe(t.to.database(t.file))))
	return nil
}

func (t *tuning) checkFlags() (time.Duration, error) {
	err := errors.Join(checkRange("--workers", t.workers, 1, maxWorkers), checkRange("--budget", t.budget, 0, math.MaxInt32), t.line.check())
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
	for _, warning := range t.file.Warnings {
		t.out.notice("warning: " + warning)
	}
	if t.isTimed() && t.workers > 1 {
		t.out.notice("warning: parallel workers disturb each other's wall_seconds; use one, or minimise cpu_seconds, which suffers less")
	}
	shown := &progress{out: t.out, file: t.file, budget: t.budget}
	ctx, drain, stop := watchSignals(ctx, shown.Notice)
	defer stop()
	return t.to.withBegun(ctx, t.file, t.command.Args, func(opened *study.Study) error { return t.tune(ctx, opened, shown, drain) })
}
