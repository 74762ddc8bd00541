package study

import (
	"context"
	"errors"
	"time"

	"github.com/lode/lode/internal/app/store"
)

var errBudgetSpent = errors.New("budget spent")

// beatsPerLease is how often a lease is renewed within its time, so that a few may be missed.
const beatsPerLease = 6

// propose stores the next trial and returns its lease, or errBudgetSpent or lode.ErrExhausted.
func (s *Study) propose(ctx context.Context, budget int) (store.Lease, error) {
	for {
		turn, err := s.store.TakeTurn(ctx, s.id)
		if err != nil {
			return store.Lease{}, err
		}
		lease, err := s.proposeInTurn(ctx, turn, budget)
		if err == nil {
			return lease, nil
		}
		_ = turn.Pass(context.WithoutCancel(ctx)) // A turn that cannot be passed expires.
		if !errors.Is(err, store.ErrLeaseLost) {
			return store.Lease{}, err
		}
	}
}

func (s *Study) proposeInTurn(ctx context.Context, turn store.Turn, budget int) (store.Lease, error) {
	ctx, stop := s.keepAlive(ctx, turn.Renew)
	defer stop()
	return withHistory(ctx, s, func(h *history) (lease store.Lease, err error) {
		if progress := h.progress(); progress.Finished()+progress.Open >= budget {
			return lease, errBudgetSpent
		}
		if err := h.prepare(); err != nil {
			return lease, err
		}
		trial, err := h.optimizer.Ask(ctx)
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if err == nil {
			lease, err = turn.Start(context.WithoutCancel(ctx), trial)
		}
		if err != nil {
			h.optimizer = nil // It may hold a trial that the store does not.
			return lease, err
		}
		h.trials = append(h.trials, trial)
		return lease, nil
	})
}

// keepAlive renews a lease until stop is called. The context that it returns ends, with
// [store.ErrLeaseLost] as its cause, if another worker takes over. A renewal that fails
// for any other reason is left to the next.
func (s *Study) keepAlive(ctx context.Context, renew func(context.Context) error) (held context.Context, stop func()) {
	held, cancel := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for beats := time.Tick(s.store.LeaseTime / beatsPerLease); ; {
			select {
			case <-held.Done():
				return
			case <-beats:
				if err := renew(held); errors.Is(err, store.ErrLeaseLost) {
					cancel(err)
				}
			}
		}
	}()
	return held, func() {
		cancel(nil)
		<-stopped
	}
}
