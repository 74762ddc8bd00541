package schedule

import (
	"context"
	"fmt"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/simplify"
	"github.com/lode/lode/internal/app/study"
)

// mostFalseStarts is how often in a row the best settings may fail, on each workload, before simplify gives up.
const mostFalseStarts = 3

// Simplify runs, one at a time, the trials that find the fewest changes which keep the winner's gain, and those that confirm them.
// Options.Budget, unless 0, is how many of the former there may be on each workload. It ends as [Run] does.
func Simplify(ctx context.Context, s *study.Study, options Options) (simplify.Result, error) {
	var problem *simplify.Problem
	starts := 0
	r := &run{Options: options, study: s}
	r.fresh = func(ctx context.Context, h *study.History) (next lode.Trial, err error) {
		if problem == nil { // Trials of the search that were cut short have run by now.
			if problem, err = h.Simplification(ctx); err != nil {
				return next, err
			}
			if r.Budget == 0 {
				r.Budget = problem.DefaultBudget()
			}
		}
		trials := h.Ledger.Trials()
		if problem.IsAtStart(trials) {
			if starts++; starts > mostFalseStarts {
				return next, fmt.Errorf("the best settings failed %d times in a row, so there is no gain to keep; mend the cause and run this again", mostFalseStarts)
			}
		}
		next, left := problem.Next(trials, r.Budget, r.Confirm)
		if !left {
			return next, searchOver("nothing is left to simplify")
		}
		return next, nil
	}
	starting, stopStarting := untilDrained(ctx, options.Drain)
	defer stopStarting()
	r.Workers = 1
	if err := r.complete(ctx, starting); err != nil {
		return simplify.Result{}, err
	}
	return study.WithHistory(ctx, s, func(h *study.History) (simplify.Result, error) {
		result, _ := problem.Result(h.Ledger.Trials())
		return result, nil
	})
}
