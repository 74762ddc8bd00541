package study

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
)

// maxRetries is how often a trial is run again after lost attempts.
const maxRetries = 3

// Evaluate makes one attempt at a trial. It returns an error only when ctx has ended.
type Evaluate func(ctx context.Context, attempt runner.Attempt) (runner.Outcome, error)

// ending is how an attempt ended.
type ending struct {
	slot int
	// trial has an outcome if this attempt settled it.
	trial       lode.Trial
	errorOutput string
	notice      string // why it did not settle the trial
	warning     string
	err         error // from the store
	// unstored is the outcome that the store failed to take.
	unstored *store.Outcome
}

// attempt runs a leased trial and stores what came of it, even if ctx has ended by then.
func (s *Study) attempt(ctx context.Context, lease store.Lease, attempt runner.Attempt, evaluate Evaluate) ending {
	held, stop := s.keepAlive(ctx, lease.Renew)
	outcome, err := evaluate(held, attempt)
	stop()

	end := ending{slot: attempt.Slot, trial: lease.Trial, errorOutput: outcome.ErrorOutput}
	number := lease.Trial.Number
	if outcome.CleanupFailure != "" {
		end.warning = fmt.Sprintf("warning: the cleanup after trial %d failed: %s", number, outcome.CleanupFailure)
	}
	trace := store.Trace{
		Output: store.Output{Stdout: outcome.Output, Stderr: outcome.ErrorOutput},
		Curve:  outcome.Curve, CurveOf: s.history.objective().Name, CurveBy: s.history.pruneStep,
	}
	// The signal that ends lode may reach the command first, and that is no fault of the settings.
	interrupted := err != nil || (ctx.Err() != nil && outcome.Failure != "")
	ctx = context.WithoutCancel(ctx)
	switch {
	case interrupted:
		end.err = lease.Release(ctx)
	case outcome.Lost && lease.LostAttempts < maxRetries:
		end.notice = fmt.Sprintf("trial %d lost an attempt (%s); retry %d of %d", number, outcome.Failure, lease.LostAttempts+1, maxRetries)
		end.err = lease.Lose(ctx, trace)
	default:
		trial := s.history.settled(lease.Trial, outcome)
		if err := lease.Finish(ctx, store.OutcomeOf(trial), trace); err != nil {
			end.err = fmt.Errorf("trial %d ended with %v, which could not be stored: %w", number, trial.Results, err)
			end.unstored = new(store.OutcomeOf(trial))
		} else {
			end.trial = trial
		}
	}
	if errors.Is(end.err, store.ErrLeaseLost) {
		end.err, end.unstored, end.notice = nil, nil, fmt.Sprintf("trial %d was taken over, or told its outcome, by another process; this attempt does not count", number)
	}
	return end
}

// lostPrefix starts the reason of a trial whose first attempt and retries were all lost. Stored
// trials are known by it, also in an exported table, so it never changes.
const lostPrefix = "lost 4 attempts: "

// isLost reports a failure that says nothing about its point.
func isLost(trial lode.Trial) bool {
	return trial.State == lode.Failed && strings.HasPrefix(trial.Reason, lostPrefix)
}

func (h *history) settled(trial lode.Trial, outcome runner.Outcome) lode.Trial {
	trial.State, trial.Results, trial.Reason = lode.Failed, outcome.Results, outcome.Failure
	switch {
	case outcome.Lost:
		trial.Reason = lostPrefix + outcome.Failure
	case outcome.Pruned:
		last := outcome.Curve[len(outcome.Curve)-1]
		trial.State, trial.Results = lode.Pruned, lode.Results{h.pruneStep: last.Step}
		trial.Reason = fmt.Sprintf("%s was %.6g at %s %s", h.objective().Name, last.Value, h.pruneStep, lode.Number(last.Step))
	case outcome.Failure == "":
		trial.State = lode.Complete
	}
	return trial
}

// courses returns nil unless the study prunes.
func (r *run) courses(ctx context.Context) *courses {
	if r.study.history.pruneStep == "" {
		return nil
	}
	known, err := withHistory(ctx, r.study, func(h *history) (*courses, error) { return new(h.courses()), nil })
	r.fail(err)
	return known
}

func attemptAt(trial lode.Trial, slot int, known *courses) runner.Attempt {
	attempt := runner.Attempt{Trial: trial.Number, Slot: slot, Params: trial.Params}
	if known != nil && !isConfirmation(trial) && trial.Policy != baselinePolicy {
		attempt.Hopeless = known.judge()
	}
	return attempt
}
