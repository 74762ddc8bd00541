package study

import (
	"context"
	"errors"
	"fmt"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// next returns a trial to run or, with none, the number that other processes are running.
func (r *run) next(ctx context.Context) (lease *store.Lease, elsewhere int, err error) {
	for {
		if lease, elsewhere, err = r.claim(ctx); err != nil || lease != nil || r.full != nil {
			return lease, elsewhere, err
		}
		proposed, err := r.study.propose(ctx, r.Budget)
		switch {
		case err == nil:
			return &proposed, 0, nil
		case errors.Is(err, errBudgetSpent), errors.Is(err, lode.ErrExhausted):
			r.full = err
		default:
			return nil, 0, err
		}
	}
}

// claim is [store.Store.Claim] for a trial that still lies in the space.
func (r *run) claim(ctx context.Context) (*store.Lease, int, error) {
	for {
		lease, elsewhere, err := r.study.store.Claim(ctx, r.study.id)
		if lease == nil || err != nil {
			return nil, elsewhere, err
		}
		if lease.Trial = r.study.history.inTodaysNames(lease.Trial); r.study.history.contains(lease.Trial.Params) {
			if lease.LostAttempts == 0 {
				r.Observer.Notice(fmt.Sprintf("trial %d was cut short, and runs again", lease.Trial.Number))
			}
			return lease, elsewhere, nil
		}
		if err := r.setAside(ctx, *lease); err != nil {
			return nil, 0, err
		}
	}
}

// setAside cancels a trial that was cut short, and that an edit has since put outside the space.
func (r *run) setAside(ctx context.Context, lease store.Lease) error {
	const reason = "cut short, and now outside the space"
	r.Observer.Notice(fmt.Sprintf("trial %d is canceled: %s", lease.Trial.Number, reason))
	r.full = nil // Its share of the budget is free again.
	if err := lease.Finish(ctx, lode.Canceled, nil, reason); !errors.Is(err, store.ErrLeaseLost) {
		return err
	}
	return nil
}
