package study

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/spec"
)

// Request is one caller's share of [Study.AskEach].
type Request struct {
	Count int
	// Key, if it is not empty and was used before, gives the same trials again, as they stand now.
	Key string
	// WithinBudget makes the request go short rather than take the study past its budget.
	WithinBudget bool
}

// Answer is what a request gets.
type Answer struct {
	Trials []lode.Trial
	// Repeated is set if the trials were reserved earlier, under the same key.
	Repeated bool
	// Spent is how much of the budget the study's trials take up, these included, rounded up.
	Spent int
}

// Ask is [Study.AskEach] for one request.
func (s *Study) Ask(ctx context.Context, batch Batch, key string) (Answer, error) {
	answers, err := s.AskEach(ctx, []Request{{Count: batch.Count, Key: key}}, batch)
	if len(answers) == 0 {
		return Answer{}, err
	}
	return answers[0], err
}

// AskEach stores the next trials as pending, for good. The requests share one fit and one transaction, and their
// new trials form one batch, whose Count is not read. When a finite space runs out, the later requests go short, and
// the answers come with [lode.ErrExhausted]. The study must come from [Begin].
func (s *Study) AskEach(ctx context.Context, requests []Request, batch Batch) ([]Answer, error) {
	return WithLock(ctx, s, func(ctx context.Context, lock store.ProposalLock, h *History) ([]Answer, error) {
		first := h.Ledger.Next()
		numbers, keys, err := s.apportion(ctx, h, requests, max(batch.Copies, 1))
		if err != nil {
			return nil, err
		}
		if batch.Count = len(keys); batch.Count == 0 {
			err = lock.Unlock(ctx)
		} else {
			batch.Repeat = batch.Repeat[:min(len(batch.Repeat), batch.Count/max(batch.Copies, 1))] // The budget may leave fewer.
			_, err = h.Reserve(ctx, batch, func(trials []lode.Trial) error {
				return lock.Commit(context.WithoutCancel(ctx), store.Change{Added: trials, Keys: keys})
			})
		}
		if err != nil && !errors.Is(err, lode.ErrExhausted) {
			return nil, err
		}
		progress, unknown := h.Progress()
		if unknown != nil {
			return nil, unknown
		}
		answers := make([]Answer, len(requests))
		for i := range answers {
			answers[i].Spent = progress.Used
			for _, number := range numbers[i] {
				if trial, err := h.Ledger.Find(number); err == nil {
					answers[i].Trials, answers[i].Repeated = append(answers[i].Trials, trial), number < first
				}
			}
		}
		return answers, err
	})
}

// apportion returns the numbers of the trials that each request is to get, and the key of each trial that is new.
func (s *Study) apportion(ctx context.Context, h *History, requests []Request, copies int) (numbers [][]int, keys []string, err error) {
	numbers = make([][]int, len(requests))
	for i, request := range requests {
		if twin := slices.IndexFunc(requests[:i], func(r Request) bool { return r.Key == request.Key }); twin >= 0 && request.Key != "" {
			numbers[i] = numbers[twin]
			continue
		}
		if numbers[i], err = s.Store.Requested(ctx, s.ID, request.Key); err != nil {
			return nil, nil, err
		}
		if len(numbers[i]) > 0 {
			if slices.Max(numbers[i]) >= h.Ledger.Next() { // added since the history was read
				return nil, nil, store.ErrLeaseLost
			}
			continue
		}
		count := request.Count
		if request.WithinBudget && h.Options.Budget > 0 {
			checked, err := h.Spec()
			if err != nil {
				return nil, nil, err
			}
			count = min(count, (h.Ledger.Left(checked, h.Options.Budget)-len(keys))/copies*copies)
		}
		for range count {
			numbers[i], keys = append(numbers[i], h.Ledger.Next()+len(keys)), append(keys, request.Key)
		}
	}
	return numbers, keys, nil
}

// Reserve asks the optimiser for trials and has save store them, if there are any. As the
// optimiser does, it may return some with [lode.ErrExhausted].
func (h *History) Reserve(ctx context.Context, batch Batch, save func([]lode.Trial) error) ([]lode.Trial, error) {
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
		h.Ledger.Put(trial)
	}
	return trials, err
}

func (h *History) ask(ctx context.Context, batch Batch) ([]lode.Trial, error) {
	optimizer, err := h.Optimizer()
	if err != nil {
		return nil, err
	}
	request := lode.Request{Count: batch.Count, Same: batch.Same, Plate: batch.Plate, Copies: batch.Copies, Given: batch.Given, Where: batch.Where}
	for _, which := range batch.Repeat {
		trial, err := h.toRepeat(ctx, optimizer, which, batch.Scope)
		if err != nil {
			return nil, err
		}
		request.Repeat = append(request.Repeat, trial.Params)
	}
	return optimizer.AskWith(ctx, request)
}

// toRepeat returns the trial of a number, or the best.
func (h *History) toRepeat(ctx context.Context, optimizer *lode.Optimizer, which string, scope Scope) (trial lode.Trial, err error) {
	at := spec.Place{"repeat"}
	if which != "best" {
		number, err := strconv.Atoi(which)
		if err != nil {
			return trial, at.Errorf(`expected a trial's number or "best", not %q`, which)
		}
		if trial, err = h.Ledger.Find(number); err != nil {
			return trial, at.Errorf("there is no trial %d", number)
		}
		return trial, nil
	}
	if !scope.IsEmpty() {
		if optimizer, err = optimizer.Within(scope.Given, scope.Where...); err != nil {
			return trial, err
		}
	}
	if trial, err = optimizer.Best(ctx); errors.Is(err, lode.ErrNoResults) || errors.Is(err, lode.ErrInfeasible) {
		err = at.Errorf("there is no best yet: %v", err)
	}
	return trial, err
}

// WithLock calls work with the proposal lock and with the history as it then stands, and
// again if the lock was lost. Unless it fails, work must give up the lock.
func WithLock[T any](ctx context.Context, s *Study, work func(context.Context, store.ProposalLock, *History) (T, error)) (result T, err error) {
	for {
		lock, err := s.Store.LockProposals(ctx, s.ID)
		if err != nil {
			return result, err
		}
		held, stop := s.Store.KeepAlive(ctx, lock.Renew)
		done, err := WithHistory(held, s, func(h *History) (T, error) {
			if h.Ledger.Next() != lock.Trials {
				if err := s.readAnew(held); err != nil {
					return result, err
				}
				if h.Ledger.Next() == lock.Trials { // Otherwise the lock has expired, and another has added trials.
					s.Store.Notice("warning: the database has lost its latest changes, as in a failover to a standby that was behind; going on from what it has")
				}
			}
			return work(held, lock, h)
		})
		stop()
		if err != nil {
			_ = lock.Unlock(context.WithoutCancel(ctx)) // A lock that cannot be given up expires.
		}
		if !errors.Is(err, store.ErrLeaseLost) {
			return done, err
		}
	}
}
