package schedule

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/prune"
)

// maxRetries is how often a trial is run again after lost attempts.
const maxRetries = 3

// Evaluate makes one attempt at a trial. It returns an error only when ctx has ended.
type Evaluate func(ctx context.Context, attempt runner.Attempt) (runner.Outcome, error)

// ending is how an attempt ended.
type ending struct {
	slot int
	// trial has an outcome if this attempt gave it one.
	trial       lode.Trial
	errorOutput string
	notice      string // why it gave the trial no outcome
	warning     string
	err         error // from the store
	// unstored is the outcome that the store failed to take.
	unstored *ledger.Outcome
}

// runAttempt runs a leased trial and stores what came of it, even if ctx has ended by then.
func runAttempt(ctx context.Context, s *study.Study, lease store.Lease, attempt runner.Attempt, evaluate Evaluate) ending {
	defer s.Store.Attend()()
	held, stop := s.Store.KeepAlive(ctx, lease.Renew)
	outcome, err := evaluate(held, attempt)
	if outcome.HasUnitBeyond(attempt.Units) {
		var unlock func()
		outcome, unlock = inStudyUnits(context.WithoutCancel(ctx), s, outcome)
		defer unlock()
	}
	stop()

	end := ending{slot: attempt.Slot, trial: lease.Trial, errorOutput: outcome.ErrorOutput}
	number := lease.Trial.Number
	if outcome.CleanupFailure != "" {
		end.warning = fmt.Sprintf("warning: the cleanup after trial %d failed: %s", number, outcome.CleanupFailure)
	}
	output := store.Output{Stdout: outcome.Output, Stderr: outcome.ErrorOutput}
	// The signal that ends lode may reach the command first, and that is no fault of the settings.
	interrupted := err != nil || (ctx.Err() != nil && outcome.Failure != "")
	ctx = context.WithoutCancel(ctx)
	switch {
	case interrupted:
		end.err = lease.Release(ctx)
	case outcome.Lost && lease.LostAttempts < maxRetries:
		end.notice = fmt.Sprintf("trial %d lost an attempt (%s); retry %d of %d", number, outcome.Failure, lease.LostAttempts+1, maxRetries)
		end.err = lease.Lose(ctx, output)
	default:
		trial := outcomeOf(s.Rules(), outcome).Onto(lease.Trial)
		if err := lease.Finish(ctx, ledger.OutcomeOf(trial), output); err != nil {
			if errors.Is(err, context.Canceled) {
				err = errors.New(err.Error()) // An interruption is passed over in silence, and this must be shown.
			}
			end.err = fmt.Errorf("trial %d ended with %v, which could not be stored: %w", number, trial.Results, err)
			end.unstored = new(ledger.OutcomeOf(trial))
		} else {
			end.trial = s.Rules().View(trial)
		}
	}
	if errors.Is(end.err, store.ErrLeaseLost) {
		end.err, end.unstored, end.notice = nil, nil, fmt.Sprintf("trial %d was taken over, or told its outcome, by another process; this attempt does not count", number)
	}
	return end
}

// outcomeOf returns what a trial's last attempt makes of it.
func outcomeOf(rules ledger.Rules, attempt runner.Outcome) ledger.Outcome {
	outcome := ledger.Outcome{State: lode.Failed, Results: attempt.Results, Text: attempt.Text, Reason: attempt.Failure, Lost: attempt.Lost}
	if len(attempt.Curves) > 0 {
		outcome.Step, outcome.Curves = rules.Step, attempt.Curves
	}
	switch {
	case attempt.Lost:
		outcome.Reason = fmt.Sprintf("lost %d attempts: %s", maxRetries+1, attempt.Failure)
	case attempt.Pruned:
		return rules.Prune(outcome)
	case attempt.Failure == "":
		outcome.State = lode.Complete
	}
	for _, name := range slices.Sorted(maps.Keys(rules.Context)) {
		if text, isText := outcome.Text[name]; isText && rules.IsNumeric(name) {
			outcome.State, outcome.Reason = lode.Failed, fmt.Sprintf("%s was reported as %q, which is not a number", name, text)
		}
	}
	return outcome
}

// pruner returns nil unless the study prunes.
func (r *run) pruner(ctx context.Context) *prune.Pruner {
	if r.study.Rules().Step == "" {
		return nil
	}
	pruner, err := study.WithHistory(ctx, r.study, (*study.History).Pruner)
	r.fail(err)
	return pruner
}

func (r *run) attemptAt(ctx context.Context, trial lode.Trial, slot int, pruner *prune.Pruner) runner.Attempt {
	attempt := runner.Attempt{Trial: trial.Number, Slot: slot, Params: trial.Params, Units: unitsOf(ctx, r.study)}
	if trial.Step = r.study.Rules().Step; pruner != nil {
		attempt.ShouldPrune = func(curves map[string][]lode.Interim) bool {
			trial.Curves = curves
			return pruner.ShouldPrune(trial)
		}
	}
	return attempt
}
