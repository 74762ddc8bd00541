package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/simplify"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// simplifying is one call of `lode simplify`.
type simplifying struct {
	tuning
	runs  int
	files *writing
}

func newSimplify(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "simplify STUDY [-- COMMAND...]",
		Short: "Find the fewest changes from the baseline that keep the gain",
		Long: `After "lode run", find which of the best settings' changes from the baseline matter. Fresh
runs each make some of them. The fewest that keep the gain are then confirmed against the
baseline, and listed with their shares of it.

Every run is stored, so the same command line resumes, or prints the answer again.`,
		Example: `  lode simplify study.yaml
  lode simplify study.yaml --write postgresql.conf`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 || command.ArgsLenAtDash() == 0 {
				return errors.New("expected a study file")
			}
			return checkRunArgs(command, args)
		},
	}
	to := &destination{source: newSource(command, out).withGiven()}
	s := &simplifying{tuning: tuning{out: out, to: to, line: newOneLine(new(pflag.FlagSet)), workers: 1}, files: newWriting(command, "the simplified settings")}
	to.flags.BoolVar(&to.keep, "continue", false, "keep the stored trials although the command, setup, env, templates or results changed")
	to.flags.IntVar(&s.runs, "runs", 0, "the most runs on each workload before the confirmation, earlier ones included (default 40, or 1.5 for each change if that is more)")
	to.flags.StringVar(&s.timeout, "timeout", "", "fail a run after this `time`, such as 90s or 1h30m")
	command.RunE = func(command *cobra.Command, args []string) error {
		if to.flags.Changed("runs") {
			if err := checkRange("--runs", s.runs, 2, simplify.MostRuns); err != nil {
				return err
			}
		}
		if err := s.prepare(args[0], args[1:]); err != nil {
			return err
		}
		if err := cmp.Or(simplify.Check(s.file.Spec, s.file.Baseline), s.files.check(s.file, to.database(s.file))); err != nil {
			return err
		}
		return s.run(command.Context())
	}
	return command
}

func (s *simplifying) run(ctx context.Context) error {
	s.file.Confirm = cmp.Or(s.file.Confirm, defaultConfirm)
	shown := &progress{out: s.out, file: s.file, budget: s.budget, simplifying: true}
	signals, stop := watchSignals(ctx, shown.Notice)
	defer stop()
	ctx = signals.trials
	err := s.to.withStored(signals.storage, s.file, func(*study.Study) error { return nil })
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("%s; first: %s", s.to.describeAbsence(s.file), commandLine("run", s.file.Path))
	} else if err != nil {
		return err
	}
	return s.to.withBegun(signals.storage, s.file, &s.command, func(opened *study.Study) error {
		signals.db.Store(opened.Store)
		shown.broken = opened.Broken
		result, err := schedule.Simplify(ctx, opened, schedule.Options{
			Budget: s.runs, Confirm: s.file.Confirm, Evaluate: shown.running(s.command), Observer: shown, Drain: signals.drain, Timed: s.isTimed(),
		})
		if errors.Is(err, context.Canceled) {
			s.out.notice("stopped; run again to resume")
		}
		if err != nil {
			return explainInfeasible(ctx, opened, err)
		}
		return s.show(result)
	})
}

func (s *simplifying) show(result simplify.Result) (err error) {
	settings, rows := lode.Trial{Params: result.Params}, simplifiedRows(s.file, result)
	if len(result.Changes) > 0 {
		rows = append(rows, s.howToRun("simplify", settings, *s.files)...)
	}
	if s.out.json {
		err = writeJSON(s.out, result)
	} else {
		err = s.out.columns(rows...)
	}
	if err != nil {
		return err
	}
	return s.files.write(s.out, s.file, s.to.database(s.file), settings)
}

func simplifiedRows(file studyfile.Study, r simplify.Result) (rows [][]string) {
	sayf := func(format string, args ...any) { rows = append(rows, []string{fmt.Sprintf(format, args...)}) }
	switch total := len(r.Changes) + len(r.Dropped); {
	case total == 0:
		sayf("Nothing to simplify: the best settings are the baseline's.")
		return rows
	case len(r.Changes) == 0:
		sayf("No gain found: in %s, the baseline did as well as the best settings' %s. Keep it.", counted(r.Runs, "fresh run"), counted(total, "change"))
		return rows
	default:
		sayf("Keep %d of the best settings' %s, as found in %s:", len(r.Changes), counted(total, "change"), counted(r.Runs, "fresh run"))
	}
	spelled := func(v lode.Value) string { return cmp.Or(v.String(), `""`) }
	for _, change := range r.Changes {
		row := []string{"  " + change.Name, spelled(change.From) + " -> " + spelled(change.To)}
		if share := change.Share; share != nil && len(r.Changes) == 1 {
			row = append(row, "all of the gain")
		} else if share != nil {
			row = append(row, fmt.Sprintf("%d%% of the gain (%d%% to %d%%)", wholePercent(share.Mean), wholePercent(share.Lower), wholePercent(share.Upper)))
		}
		rows = append(rows, row)
	}
	for _, name := range r.Activated {
		rows = append(rows, []string{"  " + name, spelled(r.Params[name]), "inactive in the baseline"})
	}
	if len(r.Dropped) > 0 {
		const mostNamed = 12
		names := strings.Join(r.Dropped[:min(mostNamed, len(r.Dropped))], ", ")
		if len(r.Dropped) > mostNamed {
			names += fmt.Sprintf(" and %d more", len(r.Dropped)-mostNamed)
		}
		sayf("Left as in the baseline: %s", names)
	}
	rows = append(rows, comparisonRows(file, r.Comparison, "simplified")...)
	if r.BestGain != nil && len(r.Dropped) > 0 {
		sayf("With all the changes, in the search's own pairs: %s", r.BestGain.Verdict(file.Options.Objectives[0]))
	}
	if r.FallsShort {
		sayf("The simplified settings gain less than the best, beyond chance. More --runs may find the change that is missing.")
	}
	if len(r.Broken) > 0 {
		sayf("On average, the fresh runs of the simplified settings break: %s", strings.Join(r.Broken, ", "))
	}
	return rows
}

func wholePercent(share float64) int { return lode.Number(100 * share).Int() }

// pointToSimplify follows the summary of a run whose winner makes several changes, unless its gain was sought and not found.
func (t *tuning) pointToSimplify(ctx context.Context, opened *study.Study, best lode.Trial) error {
	changes := len(simplify.Changed(t.file.Space, t.file.Baseline, best.Params))
	if changes < 2 || t.file.Options.Candidates != nil {
		return nil
	}
	comparison, err := opened.Compare(ctx, best)
	if gain, measured := comparison.Gains[objectiveOf(t.file)]; err != nil || measured && !gain.Proven() {
		return err
	}
	args := []string{"simplify", t.file.Path}
	if t.to.flags.Changed("db") {
		args = append(args, "--db", store.Describe(t.to.db))
	}
	if !slices.Equal(t.command.Args, t.file.Command) {
		args = slices.Concat(args, []string{"--"}, t.command.Args)
	}
	t.out.notice(fmt.Sprintf("the best settings make %d changes to the baseline; to find the fewest that keep the gain: %s", changes, t.command.WithoutSecrets(commandLine(args...))))
	return nil
}
