package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
)

// next returns a trial to run or, with none, the number that other processes are running.
func (r *run) next(ctx context.Context) (lease *store.Lease, elsewhere int, err error) {
	for {
		if lease, elsewhere, err = r.claim(ctx); err != nil || lease != nil || r.over != "" {
			return lease, elsewhere, err
		}
		proposed, err := study.WithLock(ctx, r.study, r.propose)
		if err == nil {
			return &proposed, 0, nil
		} else if !r.endsWith(err) {
			return nil, 0, err
		}
	}
}

// endsWith reports whether an error from choose means that the search is over, and notes why.
func (r *run) endsWith(err error) bool {
	if errors.Is(err, propose.ErrNoneFound) {
		err = searchOver(err.Error())
	} else if errors.Is(err, lode.ErrExhausted) {
		err = searchOver("space exhausted: every point has been tried")
	}
	return errors.As(err, &r.over)
}

// propose stores the next trial and returns its lease.
func (r *run) propose(ctx context.Context, lock store.ProposalLock, h *study.History) (lease store.Lease, err error) {
	err = r.choose(ctx, h, func(trials []lode.Trial) (err error) {
		lease, err = lock.Start(context.WithoutCancel(ctx), trials[0])
		return err
	})
	return lease, err
}

// choose has save store the next trial, or returns a searchOver or lode.ErrExhausted.
func (r *run) choose(ctx context.Context, h *study.History, save func([]lode.Trial) error) error {
	saveNext := func(trial lode.Trial) error {
		trial.Number = h.Ledger.Next()
		return save([]lode.Trial{trial})
	}
	fresh := r.fresh
	if r.confirming {
		fresh = func(ctx context.Context, h *study.History) (lode.Trial, error) {
			return nextConfirmation(ctx, h, r.Confirm)
		}
	}
	if fresh != nil {
		trial, err := fresh(ctx, h)
		if err != nil {
			return err
		}
		return saveNext(trial)
	}
	if err := checkStop(ctx, h, r.Budget, r.Stop, time.Since(r.began)); err != nil {
		return err
	}
	today, err := h.Today()
	if err != nil {
		return err
	}
	if baseline, left := h.Confirm.NextBaseline(h.Ledger.Trials(), today.Params); left {
		return saveNext(baseline)
	}
	_, err = h.Reserve(ctx, study.Batch{Count: 1}, save)
	return err
}

// nextConfirmation returns the next of some pairs of fresh runs, or a searchOver.
func nextConfirmation(ctx context.Context, h *study.History, pairs int) (lode.Trial, error) {
	winner, found, err := best(ctx, h)
	if err != nil {
		return winner, err
	}
	if next, left := h.Confirm.Next(h.Ledger.Trials(), winner.Params, pairs); found && left {
		return next, nil
	}
	return lode.Trial{}, searchOver("nothing is left to confirm")
}

// best returns what `lode best` would, if there is anything to recommend.
func best(ctx context.Context, h *study.History) (trial lode.Trial, found bool, err error) {
	optimizer, err := h.Optimizer()
	if err != nil {
		return trial, false, err
	}
	if trial, err = optimizer.Best(ctx); errors.Is(err, lode.ErrNoResults) || errors.Is(err, lode.ErrInfeasible) {
		return trial, false, nil
	}
	return trial, err == nil, err
}

// claim is [store.Store.Claim] for a trial that may run.
func (r *run) claim(ctx context.Context) (*store.Lease, int, error) {
	for {
		lease, elsewhere, err := r.study.Store.Claim(ctx, r.study.ID)
		if lease == nil || err != nil {
			return nil, elsewhere, err
		}
		var admitted bool
		if lease.Trial, admitted = r.study.Admit(lease.Trial); admitted {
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
	if err := lease.Finish(ctx, ledger.Outcome{State: lode.Canceled, Reason: reason}, store.Output{}); !errors.Is(err, store.ErrLeaseLost) {
		return err
	}
	return nil
}
