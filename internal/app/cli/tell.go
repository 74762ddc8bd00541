package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/spec"
)

// telling is one call of `lode tell`.
type telling struct {
	out  *console
	from *source

	reason                            string
	cancel, decline, correct, interim bool
}

func newTell(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "tell STUDY NUMBER [name=value...]",
		Short: "Record the results of a trial",
		Long: `Record the results of a trial from "lode ask". Every result is stored, and each
objective must be among them; if one is nan or inf, the trial fails.

Telling the same again does nothing. Telling something else needs --correct.
A result that is no number, such as a checkpoint's path, is kept as text.
A reading may be at a limit, as in "impurity=<0.05" or impurity=n.d., or be pass or fail.

With --interim the results are a report on the way, at a step of the study's "prune".
It prints {"prune": false} to go on, or {"prune": true}: the trial is then pruned, so stop it.`,
		Example: `  lode tell study.yaml 7 loss=0.31 accuracy=0.92
  lode tell study.yaml 7 --interim epoch=3 loss=0.52
  lode tell study.yaml 8 --failed "out of memory"
  lode tell study.yaml 9 --cancel
  lode tell study.yaml 7 loss=0.13 --correct`,
		Args: expectArgs(2, math.MaxInt, "a study file, a trial's number and its results"),
	}
	t := &telling{out: out, from: newSource(command, out)}
	flags := command.Flags()
	flags.StringVar(&t.reason, "failed", "", "record a failure with this `reason`; the search steers away from the point")
	flags.BoolVar(&t.cancel, "cancel", false, "set the trial aside, with no effect on the search")
	flags.BoolVar(&t.decline, "decline", false, "set the trial aside, and have its point not suggested again")
	flags.BoolVar(&t.correct, "correct", false, "replace what was told before")
	flags.BoolVar(&t.interim, "interim", false, "record a report on the way, and print whether the trial is pruned")
	command.RunE = interruptible(t.run)
	return command
}

func (t *telling) run(ctx context.Context, args []string) error {
	load, tell := t.from.loadOutline, t.tell
	if t.interim { // The decision goes by the whole study.
		load, tell = t.from.load, t.tellInterim
	}
	file, err := load(args[0])
	if err != nil {
		return err
	}
	report, err := t.report(args[1], args[2:], study.DefinitionOf(file).Rules())
	if err != nil {
		return err
	}
	err = t.from.withStored(ctx, file, func(opened *study.Study) error {
		err := tell(ctx, file, opened, report)
		if errors.Is(err, spec.ErrNoTrial) {
			err = fmt.Errorf("%w; `lode ask` gives trials, and `lode import` adds results from elsewhere", err)
		}
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return invalid("trial "+args[1], "does not exist: %s", t.from.describeAbsence(file))
	}
	return err
}

func (t *telling) tell(ctx context.Context, file studyfile.Study, opened *study.Study, report ledger.Report) error {
	told, err := opened.Tell(ctx, report)
	if errors.Is(err, lode.ErrConflict) {
		return fmt.Errorf("%w; pass --correct to replace that", err)
	} else if err != nil {
		return err
	}
	trial := told.Trial
	for _, name := range file.Measures.Others {
		if _, given := trial.Results[name]; !given && trial.State == lode.Complete {
			t.out.notice(fmt.Sprintf("warning: no %s=NUMBER was given, although a constraint or `cost` names that result", name))
		}
	}
	for _, fault := range file.Options.Impossible(trial.Results) {
		t.out.notice("warning: " + fault + "; if that is a slip, tell it again with --correct")
	}
	if told.Warning != "" {
		t.out.notice("warning: " + told.Warning + ". A report on the way needs --interim; --correct replaces this one")
	}
	if t.out.json {
		return writeJSON(t.out, trial)
	}
	parts := []string{describeOutcome(trial, resultNames(file))}
	for _, name := range slices.Sorted(maps.Keys(report.Text)) {
		if trial.State != lode.Complete || !slices.Contains(resultNames(file), name) {
			parts = append(parts, fmt.Sprintf("%s=%q", name, report.Text[name]))
		}
	}
	line := fmt.Sprintf("trial %d: %s", trial.Number, strings.Join(parts, " "))
	if !told.Changed {
		line += ", as told before"
	}
	return t.out.line(line)
}

func (t *telling) tellInterim(ctx context.Context, _ studyfile.Study, opened *study.Study, report ledger.Report) error {
	trial, err := opened.Interim(ctx, report)
	if err != nil {
		return err
	}
	return t.out.data(fmt.Sprintf("{\"prune\": %t}\n", trial.State == lode.Pruned))
}

func (t *telling) report(number string, tokens []string, rules ledger.Rules) (report ledger.Report, err error) {
	if report.Number, err = strconv.Atoi(number); err != nil {
		return report, invalid("NUMBER", "expected a trial's number, as `lode ask` gave it, not %q", number)
	}
	if report.Results, report.Text, err = parseResults(tokens, rules); err != nil {
		if t.reason != "" {
			err = fmt.Errorf("%w; a reason of several words needs quotes", err)
		}
		return report, err
	}
	report.State, report.Correct = lode.Complete, t.correct
	switch failed := t.from.flags.Changed("failed"); {
	case t.decline && (failed || t.cancel || t.interim || len(tokens) > 0):
		return report, invalid("--decline", "cannot be combined with results, --failed, --cancel or --interim")
	case t.decline:
		report.State = lode.Declined
	case t.interim && (failed || t.cancel || t.correct):
		return report, invalid("--interim", "cannot be combined with --failed, --cancel or --correct")
	case t.cancel && (failed || len(tokens) > 0):
		return report, invalid("--cancel", "cannot be combined with results or with --failed")
	case t.cancel:
		report.State = lode.Canceled
	case failed:
		report.State, report.Reason = lode.Failed, t.reason
	case len(tokens) == 0 && !t.interim:
		return report, invalid("trial "+number, "give %s=NUMBER, --failed REASON or --cancel", strings.Join(rules.Objectives, "=NUMBER "))
	}
	return report, nil
}

// These match values that are meant as numbers, and would be lost as text: "0,5" and "0.5 accuracy=0.9".
var (
	decimalComma  = lazy.Pattern(`^[-+]?\d+,\d+$`)
	joinedResults = lazy.Pattern(`^[-+.\d][-+.\deE]*[ ,;]+[^=]+=`)
)

// parseResults reads name=value tokens. The name of an objective may hold "=" itself, and so may a text.
func parseResults(tokens []string, rules ledger.Rules) (lode.Results, map[string]string, error) {
	results, texts := lode.Results{}, map[string]string{}
	for _, token := range tokens {
		split := strings.LastIndexByte(token, '=')
		if split < 0 || !slices.Contains(rules.Objectives, strings.TrimSuffix(strings.TrimSpace(token[:split]), "_se")) {
			split = strings.IndexByte(token, '=')
		}
		if split < 0 || strings.TrimSpace(token[:split]) == "" {
			return nil, nil, invalid(strconv.Quote(token), "expected name=value, such as %s=0.5", rules.Objectives[0])
		}
		name, text := strings.TrimSpace(token[:split]), strings.TrimSpace(token[split+1:])
		_, isNumber := results[name]
		_, isText := texts[name]
		_, isReading := reading.Parse(text)
		switch value, err := strconv.ParseFloat(text, 64); {
		case isNumber || isText:
			return nil, nil, invalid(name, "this result is given twice")
		case err == nil:
			results[name] = value
		case isReading && rules.TakesReadings(name):
			texts[name] = text
		case joinedResults().MatchString(text):
			return nil, nil, invalid(strconv.Quote(token), "give each name=value as an argument of its own")
		case rules.IsNumeric(name) || text == "" || decimalComma().MatchString(text):
			return nil, nil, invalid(name, "expected a number with a decimal point and no unit, not %q", text)
		default:
			texts[name] = text
		}
	}
	return results, texts, nil
}
