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
		if err == nil {
			return &proposed, 0, nil
		} else if !r.endsWith(err) {
			return nil, 0, err
		}
	}
}

// endsWith reports whether an error from choose means that the search is over, and notes why.
func (r *run) endsWith(err error) bool {
	if errors.Is(err, lode.ErrExhausted) {
		err = searchOver("space exhausted: every point has been tried")
	}
	return errors.As(err, &r.over)
}

// propose stores the next trial and returns its lease.
func (r *run) propose(ctx context.Context, turn store.Turn, h *history) (lease store.Lease, err error) {
	err = r.choose(ctx, h, func(trials []lode.Trial) (err error) {
		lease, err = turn.Start(context.WithoutCancel(ctx), trials[0])
		return err
	})
	return lease, err
}

// choose has save store the next trial, or returns a searchOver or lode.ErrExhausted.
func (r *run) choose(ctx context.Context, h *history, save func([]lode.Trial) error) error {
	if r.confirming {
		trial, err := h.nextConfirmation(ctx, r.Confirm)
		if err != nil {
			return err
		}
		return save([]lode.Trial{trial})
	}
	if err := h.checkStop(ctx, r.Budget, r.Stop, time.Since(r.began)); err != nil {
		return err
	}
	if h.baseline != nil && !slices.ContainsFunc(h.trials, func(trial lode.Trial) bool { return h.isBaseline(trial.Params) }) {
		return save([]lode.Trial{{Number: len(h.trials), State: lode.Pending, Params: h.baseline, Policy: baselinePolicy}})
	}
	_, err := h.reserve(ctx, Batch{Count: 1}, save)
	return err
}

// admit puts a claimed trial in today's names, and reports whether it still lies in the space, or is the baseline.
func (s *Study) admit(lease *store.Lease) bool {
	h := &s.history
	lease.Trial = h.inTodaysNames(lease.Trial)
	return h.isBaseline(lease.Trial.Params) || h.contains(lease.Trial.Params)
}

// claim is [store.Store.Claim] for a trial that may run.
func (r *run) claim(ctx context.Context) (*store.Lease, int, error) {
	for {
		lease, elsewhere, err := r.study.store.Claim(ctx, r.study.id)
		if lease == nil || err != nil {
			return nil, elsewhere, err
		}
		if r.study.admit(lease) {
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
