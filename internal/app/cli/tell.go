package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// telling is one call of `lode tell`.
type telling struct {
	out  *console
	from *source

	reason          string
	cancel, correct bool
}

func newTell(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "tell STUDY NUMBER [name=value...]",
		Short: "Record the results of a trial",
		Long: `Record the results of a trial from "lode ask". Every result is stored, and each
objective must be among them; if one is nan or inf, the trial fails.

Telling the same again does nothing. Telling something else needs --correct.`,
		Example: `  lode tell study.yaml 7 loss=0.31 accuracy=0.92
  lode tell study.yaml 8 --failed "out of memory"
  lode tell study.yaml 9 --cancel
  lode tell study.yaml 7 loss=0.13 --correct`,
		Args: expectArgs(2, math.MaxInt, "a study file, a trial's number and its results"),
	}
	t := &telling{out: out, from: newSource(command, out)}
	flags := command.Flags()
	flags.StringVar(&t.reason, "failed", "", "record a failure with this `reason`; the search steers away from the point")
	flags.BoolVar(&t.cancel, "cancel", false, "set the trial aside, with no effect on the search")
	flags.BoolVar(&t.correct, "correct", false, "replace what was told before")
	command.RunE = interruptible(t.run)
	return command
}

func (t *telling) run(ctx context.Context, args []string) error {
	file, err := t.from.loadOutline(args[0])
	if err != nil {
		return err
	}
	report, err := t.report(args[1], args[2:], file.Measures.Objectives)
	if err != nil {
		return err
	}
	err = t.from.withStored(ctx, file, func(opened *study.Study) error {
		told, err := opened.Tell(ctx, report)
		if err != nil {
			return withRemedy(err)
		}
		trial := told.Trial
		for _, name := range file.Measures.Others {
			if _, given := trial.Results[name]; !given && trial.State == lode.Complete {
				t.out.notice(fmt.Sprintf("warning: no %s=NUMBER was given, although a constraint or `cost` names that result", name))
			}
		}
		if t.out.json {
			return writeJSON(t.out, trial)
		}
		line := fmt.Sprintf("trial %d: %s", trial.Number, describeOutcome(trial, resultNames(file)))
		if !told.Changed {
			line += ", as told before"
		}
		return t.out.line(line)
	})
	if errors.Is(err, store.ErrNotFound) {
		return invalid("trial "+args[1], "does not exist: %s", t.from.describeAbsence(file))
	}
	return err
}

// withRemedy adds to a refusal what can be done about it on the command line.
func withRemedy(err error) error {
	switch {
	case errors.Is(err, lode.ErrConflict):
		return fmt.Errorf("%w; pass --correct to replace that", err)
	case errors.Is(err, spec.ErrNoTrial):
		return fmt.Errorf("%w; `lode ask` gives trials, and `lode import` adds results from elsewhere", err)
	default:
		return err
	}
}

func (t *telling) report(number string, tokens []string, objectives []string) (report ledger.Report, err error) {
	if report.Number, err = strconv.Atoi(number); err != nil {
		return report, invalid("NUMBER", "expected a trial's number, as `lode ask` gave it, not %q", number)
	}
	if report.Results, err = parseResults(tokens, objectives); err != nil {
		if t.reason != "" {
			err = fmt.Errorf("%w; a reason of several words needs quotes", err)
		}
		return report, err
	}
	report.State, report.Correct = lode.Complete, t.correct
	switch failed := t.from.flags.Changed("failed"); {
	case t.cancel && (failed || len(tokens) > 0):
		return report, invalid("--cancel", "cannot be combined with results or with --failed")
	case t.cancel:
		report.State = lode.Canceled
	case failed:
		report.State, report.Reason = lode.Failed, t.reason
	case len(tokens) == 0:
		return report, invalid("trial "+number, "give %s=NUMBER, --failed REASON or --cancel", strings.Join(objectives, "=NUMBER "))
	}
	return report, nil
}

// parseResults reads name=value tokens. The name of an objective may hold "=" itself.
func parseResults(tokens, objectives []string) (lode.Results, error) {
	results := lode.Results{}
	for _, token := range tokens {
		split := strings.LastIndexByte(token, '=')
		if split < 0 || strings.TrimSpace(token[:split]) == "" {
			return nil, invalid(strconv.Quote(token), "expected name=value, such as %s=0.5", objectives[0])
		}
		name, text := strings.TrimSpace(token[:split]), strings.TrimSpace(token[split+1:])
		value, err := strconv.ParseFloat(text, 64)
		if _, repeated := results[name]; repeated {
			return nil, invalid(name, "this result is given twice")
		} else if err != nil {
			return nil, invalid(name, "expected a number with a decimal point and no unit, not %q", text)
		}
		if strings.Contains(name, "=") && !slices.Contains(objectives, strings.TrimSuffix(name, "_se")) {
			return nil, invalid(strconv.Quote(token), "give each name=value as an argument of its own")
		}
		results[name] = value
	}
	return results, nil
}
