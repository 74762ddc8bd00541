package study

import (
	"context"
	"errors"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// Request is one caller's share of [Study.AskTogether].
type Request struct {
	Count int
	// Key is as for [Study.Ask].
	Key string
	// WithinBudget makes the request go short rather than take the study past its budget.
	WithinBudget bool
}

// AskTogether is [Study.Ask] for several requests, which share one fit and one transaction. It
// returns the trials of each. When a finite space runs out, the later requests go short.
// The parameters named in same are equal across all the new trials.
func (s *Study) AskTogether(ctx context.Context, requests []Request, same []string) ([][]lode.Trial, error) {
	return inTurn(ctx, s, func(ctx context.Context, turn store.Turn, h *history) ([][]lode.Trial, error) {
		numbers, shares, total, err := s.apportion(ctx, h, requests)
		if err != nil {
			return nil, err
		}
		var added []lode.Trial
		if total > 0 {
			added, err = h.reserve(ctx, Batch{Count: total, Same: same}, func(trials []lode.Trial) error {
				reservations := make([]store.Reservation, len(requests))
				for i, share := range shares {
					share = min(share, len(trials))
					reservations[i], trials = store.Reservation{Trials: trials[:share], Key: requests[i].Key}, trials[share:]
				}
				return turn.Reserve(context.WithoutCancel(ctx), reservations)
			})
		}
		if err != nil && !errors.Is(err, lode.ErrExhausted) {
			return nil, err
		}
		answers := make([][]lode.Trial, len(requests))
		for i := range requests {
			for _, number := range numbers[i] {
				if number < len(h.trials) {
					answers[i] = append(answers[i], h.trials[number])
				}
			}
		}
		if len(added) == 0 {
			return answers, turn.Pass(ctx)
		}
		return answers, nil
	})
}

// apportion returns the numbers of the trials that each request is to get, and how many of those are new.
func (s *Study) apportion(ctx context.Context, h *history, requests []Request) (numbers [][]int, shares []int, total int, err error) {
	numbers, shares = make([][]int, len(requests)), make([]int, len(requests))
	for i, request := range requests {
		if twin := slices.IndexFunc(requests[:i], func(r Request) bool { return r.Key == request.Key }); twin >= 0 && request.Key != "" {
			numbers[i] = numbers[twin]
			continue
		}
		if numbers[i], err = s.store.Requested(ctx, s.id, request.Key); err != nil {
			return nil, nil, 0, err
		}
		if len(numbers[i]) > 0 {
			continue
		}
		if shares[i] = request.Count; request.WithinBudget && h.options.Budget > 0 {
			shares[i] = max(0, min(request.Count, h.options.Budget-h.progress.Spent()-total))
		}
		for range shares[i] {
			numbers[i] = append(numbers[i], len(h.trials)+total)
			total++
		}
	}
	return numbers, shares, total, nil
}
