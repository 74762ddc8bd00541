package study

import (
	"context"
	"errors"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// beatsPerLease is how often a lease is renewed within its time, so that a few may be missed.
const beatsPerLease = 6

// Answer is what [Study.Ask] returns.
type Answer struct {
	Trials []lode.Trial
	// Repeated is set if the trials were reserved earlier, under the same key.
	Repeated bool
	// Spent counts the study's trials that take up budget, these included.
	Spent int
}

// Ask stores the next trials as pending, for good. It returns fewer, with [lode.ErrExhausted],
// when a finite space runs out. A key that is not empty and was used before gives the same
// trials, as they stand now. The study must come from [Begin].
func (s *Study) Ask(ctx context.Context, batch Batch, key string) (Answer, error) {
	return inTurn(ctx, s, func(ctx context.Context, turn store.Turn, h *history) (answer Answer, err error) {
		numbers, err := s.store.Requested(ctx, s.id, key)
		if err != nil {
			return answer, err
		}
		if answer.Repeated = len(numbers) > 0; answer.Repeated {
			for _, number := range numbers {
				if number >= len(h.trials) { // added since the history was read
					return answer, store.ErrLeaseLost
				}
				answer.Trials = append(answer.Trials, h.trials[number])
			}
			return answer, turn.Pass(ctx)
		}
		answer.Trials, err = h.reserve(ctx, batch, func(trials []lode.Trial) error {
			return turn.Commit(context.WithoutCancel(ctx), store.Change{Added: trials, Key: key})
		})
		answer.Spent = h.progress.Spent()
		return answer, err
	})
}

// reserve asks the optimiser for trials and has save store them, if there are any. As the
// optimiser does, it may return some with [lode.ErrExhausted].
func (h *history) reserve(ctx context.Context, batch Batch, save func([]lode.Trial) error) ([]lode.Trial, error) {
	trials, err := h.ask(ctx, batch)
	unsaved := context.Cause(ctx)
	if unsaved == nil && len(trials) > 0 {
		unsaved = save(trials)
	}
	if unsaved != nil {
		h.optimizer = nil // It may hold trials that the store does not.
		return nil, unsaved
	}
	for _, trial := range trials {
		h.add(trial)
	}
	return trials, err
}

// inTurn calls work with the turn to add trials and with the history as it then stands, and
// again if the turn was lost. Unless it fails, work must end the turn.
func inTurn[T any](ctx context.Context, s *Study, work func(context.Context, store.Turn, *history) (T, error)) (result T, err error) {
	for {
		turn, err := s.store.TakeTurn(ctx, s.id)
		if err != nil {
			return result, err
		}
		held, stop := s.keepAlive(ctx, turn.Renew)
		done, err := withHistory(held, s, func(h *history) (T, error) { return work(held, turn, h) })
		stop()
		if err != nil {
			_ = turn.Pass(context.WithoutCancel(ctx)) // A turn that cannot be passed expires.
		}
		if !errors.Is(err, store.ErrLeaseLost) {
			return done, err
		}
	}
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
