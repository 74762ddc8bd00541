package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

// Lane asks for one trial after another, which workers elsewhere run. The steps [Queue], [Attempt] and
// [Record] are [Run] taken apart for it. Each may be repeated, by any process.
type Lane struct {
	Mark   store.Mark
	Budget int
	Stop   Stop
	// Confirm, unless 0, makes this the lane that confirms the gain, by so many pairs.
	Confirm int
	// Elapsed is the time since the run began, and FailedBefore how many trials had failed by then.
	Elapsed      time.Duration
	FailedBefore int
}

// ErrAllFailed ends a run whose trials all fail.
var ErrAllFailed = errors.New("none complete")

func allFailedAfter(failures int, lastReason string) error {
	return fmt.Errorf("stopped after %d failed trials with %w; the last reason: %s\n"+
		"They count against the budget. Once the cause is mended, `lode retry` queues them again, or --fresh sets them aside",
		failures, ErrAllFailed, lastReason)
}

// Queue returns the number of a trial that waits for a worker: the lane's own if it has one still, or one
// that was cut short, or a new one. With none it returns -1 and, once no trial is left running, why the search is over.
func Queue(ctx context.Context, s *study.Study, lane Lane) (number int, why string, err error) {
	r := &run{
		Options: Options{Budget: lane.Budget, Stop: lane.Stop, Confirm: lane.Confirm},
		study:   s, confirming: lane.Confirm > 0, began: time.Now().Add(-lane.Elapsed),
	}
	var allFailed error
	for {
		number, others, err := s.Store.Earmark(ctx, s.ID, lane.Mark)
		ended := r.over != "" || allFailed != nil
		switch {
		case errors.Is(err, store.ErrLaneBusy): // Its worker was only out of touch with the lane.
			return -1, "", nil
		case err != nil, number >= 0, others > 0 && (ended || r.confirming):
			return number, "", err
		case ended:
			return -1, string(r.over), allFailed
		}
		number, err = study.WithLock(ctx, s, func(ctx context.Context, lock store.ProposalLock, h *study.History) (int, error) {
			if err := checkFailures(h, lane.FailedBefore); err != nil {
				return 0, err
			}
			next := h.Ledger.Next()
			return next, r.choose(ctx, h, func(trials []lode.Trial) error { return lock.Queue(context.WithoutCancel(ctx), trials[0], lane.Mark) })
		})
		if errors.Is(err, ErrAllFailed) {
			allFailed = err
		} else if !r.endsWith(err) {
			return number, "", err
		}
	}
}

func checkFailures(h *study.History, failedBefore int) error {
	failures := h.Ledger.Counts().Failed - failedBefore
	for _, trial := range slices.Backward(h.Ledger.Trials()) {
		if failures < maxFailures || h.Ledger.Counts().Complete > 0 {
			break
		} else if trial.State == lode.Failed {
			return allFailedAfter(failures, trial.Reason)
		}
	}
	return nil
}

// Attempt runs a trial, unless it has an outcome or another worker by now, and stores what came of it.
// If ctx ends, the trial is stopped and given back. An outcome that the store failed to take is returned with the error.
// Of the observer it calls Notice and Finished.
func Attempt(ctx context.Context, s *study.Study, number, slot int, evaluate Evaluate, observer Observer) (unstored *ledger.Outcome, err error) {
	lease, err := s.Store.ClaimTrial(ctx, s.ID, number)
	if lease == nil || err != nil {
		return nil, err
	}
	r := &run{Options: Options{Observer: observer}, study: s}
	var admitted bool
	if lease.Trial, admitted = s.Admit(lease.Trial); !admitted {
		return nil, r.setAside(ctx, *lease)
	}
	if lease.LostAttempts > maxRetries {
		evaluate = func(context.Context, runner.Attempt) (runner.Outcome, error) {
			return runner.Outcome{Lost: true, Failure: "its worker vanished"}, nil
		}
	}
	end := runAttempt(ctx, s, *lease, r.attemptAt(ctx, lease.Trial, slot, r.pruner(ctx)), evaluate)
	for _, text := range []string{end.warning, end.notice} {
		if text != "" {
			observer.Notice(text)
		}
	}
	if !ledger.IsOpen(end.trial) {
		observer.Finished(end.trial, end.errorOutput)
	}
	return end.unstored, cmp.Or(end.err, r.err)
}

// Record stores an outcome that [Attempt] could not, unless the trial has one by now. An older lode may have made the attempt.
func Record(ctx context.Context, s *study.Study, number int, outcome ledger.Outcome) error {
	outcome = ledger.OutcomeOf(ledger.Upgrade(outcome.Onto(lode.Trial{})))
	_, err := s.Store.Apply(ctx, s.ID, func(stored lode.Trial) (lode.Trial, bool, error) {
		return outcome.Onto(stored), ledger.IsOpen(stored), nil
	}, number)
	return err
}
