package study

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
)

// Lane asks for one trial after another, which workers elsewhere run. The steps [Study.Queue], [Study.Attempt] and
// [Study.Record] are [Study.Run] taken apart for it. Each may be repeated, by any process.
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

// ErrHopeless ends a run whose trials all fail.
var ErrHopeless = errors.New("none complete")

func hopelessAfter(failures int, lastReason string) error {
	return fmt.Errorf("stopped after %d failed trials with %w; the last reason: %s\n"+
		"They count against the budget. Once the cause is mended, `lode retry` queues them again, or --fresh sets them aside",
		failures, ErrHopeless, lastReason)
}

// Queue returns the number of a trial that waits for a worker: the lane's own if it has one still, or one
// that was cut short, or a new one. With none it returns -1 and, once no trial is left running, why the search is over.
func (s *Study) Queue(ctx context.Context, lane Lane) (number int, why string, err error) {
	r := &run{
		RunOptions: RunOptions{Budget: lane.Budget, Stop: lane.Stop, Confirm: lane.Confirm},
		study:      s, confirming: lane.Confirm > 0, began: time.Now().Add(-lane.Elapsed),
	}
	var hopeless error
	for {
		number, others, err := s.store.Earmark(ctx, s.id, lane.Mark)
		ended := r.over != "" || hopeless != nil
		switch {
		case err != nil, number >= 0, others > 0 && (ended || r.confirming):
			return number, "", err
		case ended:
			return -1, string(r.over), hopeless
		}
		number, err = inTurn(ctx, s, func(ctx context.Context, turn store.Turn, h *history) (int, error) {
			if err := h.checkHope(lane.FailedBefore); err != nil {
				return 0, err
			}
			next := len(h.trials)
			return next, r.choose(ctx, h, func(trials []lode.Trial) error { return turn.Queue(context.WithoutCancel(ctx), trials[0], lane.Mark) })
		})
		if errors.Is(err, ErrHopeless) {
			hopeless = err
		} else if !r.endsWith(err) {
			return number, "", err
		}
	}
}

func (h *history) checkHope(failedBefore int) error {
	failures := h.progress.Failed - failedBefore
	for _, trial := range slices.Backward(h.trials) {
		if failures < maxFailures || h.progress.Complete > 0 {
			break
		} else if trial.State == lode.Failed {
			return hopelessAfter(failures, trial.Reason)
		}
	}
	return nil
}

// Attempt runs a trial, unless it has an outcome or another worker by now, and stores what came of it.
// If ctx ends, the trial is stopped and given back. An outcome that the store failed to take is returned with the error.
// Of the observer it calls Notice and Finished.
func (s *Study) Attempt(ctx context.Context, number, slot int, evaluate Evaluate, observer Observer) (unstored *store.Outcome, err error) {
	lease, err := s.store.ClaimTrial(ctx, s.id, number)
	if lease == nil || err != nil {
		return nil, err
	}
	r := &run{RunOptions: RunOptions{Observer: observer}, study: s}
	if !s.admit(lease) {
		return nil, r.setAside(ctx, *lease)
	}
	if lease.LostAttempts > maxRetries {
		evaluate = func(context.Context, runner.Attempt) (runner.Outcome, error) {
			return runner.Outcome{Lost: true, Failure: "its worker vanished"}, nil
		}
	}
	end := s.attempt(ctx, *lease, attemptAt(lease.Trial, slot, r.courses(ctx)), evaluate)
	for _, text := range []string{end.warning, end.notice} {
		if text != "" {
			observer.Notice(text)
		}
	}
	if !isOpen(end.trial) {
		observer.Finished(end.trial, end.errorOutput)
	}
	return end.unstored, cmp.Or(end.err, r.err)
}

// Record stores an outcome that [Study.Attempt] could not, unless the trial has one by now.
func (s *Study) Record(ctx context.Context, number int, outcome store.Outcome) error {
	_, err := s.store.Settle(ctx, s.id, number, func(stored lode.Trial) (*store.Outcome, error) {
		if isOpen(stored) {
			return &outcome, nil
		}
		return nil, nil
	})
	return err
}

// Locate returns where the study is stored.
func (s *Study) Locate(ctx context.Context) (store.Location, error) { return s.store.Locate(ctx, s.id) }
