package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// next returns a trial to run or, with none, the number that other processes are running.
func (r *run) next(ctx context.Context) (lease *store.Lease, elsewhere int, err error) {
	for {
		if lease, elsewhere, err = r.claim(ctx); err != nil || lease != nil || r.over != "" {
			return lease, elsewhere, err
		}
		proposed, err := inTurn(ctx, r.study, r.propose)
		switch {
		case err == nil:
			return &proposed, 0, nil
		case errors.Is(err, lode.ErrExhausted):
			r.over = "space exhausted: every point has been tried"
		case !errors.As(err, &r.over):
			return nil, 0, err
		}
	}
}

// propose stores the next trial and returns its lease, or a searchOver or lode.ErrExhausted.
func (r *run) propose(ctx context.Context, turn store.Turn, h *history) (lease store.Lease, err error) {
	start := func(trials []lode.Trial) (err error) {
		lease, err = turn.Start(context.WithoutCancel(ctx), trials[0])
		return err
	}
	if r.confirming {
		trial, err := h.nextConfirmation(ctx, r.Confirm)
		if err == nil {
			err = start([]lode.Trial{trial})
		}
		return lease, err
	}
	if err := h.checkStop(ctx, r.Budget, r.Stop, time.Since(r.began)); err != nil {
		return lease, err
	}
	if h.baseline != nil && !slices.ContainsFunc(h.trials, func(trial lode.Trial) bool { return h.isBaseline(trial.Params) }) {
		err = start([]lode.Trial{{Number: len(h.trials), State: lode.Pending, Params: h.baseline, Policy: baselinePolicy}})
	} else {
		_, err = h.reserve(ctx, Batch{Count: 1}, start)
	}
	return lease, err
}

// claim is [store.Store.Claim] for a trial that still lies in the space, or is the baseline.
func (r *run) claim(ctx context.Context) (*store.Lease, int, error) {
	for h := &r.study.history; ; {
		lease, elsewhere, err := r.study.store.Claim(ctx, r.study.id)
		if lease == nil || err != nil {
			return nil, elsewhere, err
		}
		if lease.Trial = h.inTodaysNames(lease.Trial); h.isBaseline(lease.Trial.Params) || h.contains(lease.Trial.Params) {
			if lease.LostAttempts == 0 {
				r.Observer.Notice(fmt.Sprintf("trial %d was cut short or queued, and runs again", lease.Trial.Number))
			}
			return lease, elsewhere, nil
		}
		if err := r.setAside(ctx, *lease); err != nil {
			return nil, 0, err
		}
	}
}

// setAside cancels a trial that waits to run again, and that an edit has since put outside the space.
func (r *run) setAside(ctx context.Context, lease store.Lease) error {
	const reason = "not run again, as it is now outside the space"
	r.Observer.Notice(fmt.Sprintf("trial %d is canceled: %s", lease.Trial.Number, reason))
	r.over = "" // Its share of the budget is free again.
	if err := lease.Finish(ctx, store.Outcome{State: lode.Canceled, Reason: reason}, store.Trace{}); !errors.Is(err, store.ErrLeaseLost) {
		return err
	}
	return nil
}
