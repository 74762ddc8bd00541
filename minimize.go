package lode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// DefaultBudget is how many trials [Minimize] runs when the Budget of its [Options] is 0.
const DefaultBudget = 50

// mostFailures is how many trials may fail, with none complete, before the function is taken to be broken.
const mostFailures = 10

// Result is the outcome of [Minimize].
type Result struct {
	// Best is the recommendation: see [Optimizer.Best].
	Best   Trial
	Trials []Trial
}

// Minimize calls objective, one trial at a time, until the budget is spent or a finite space runs out.
// It maximises instead if [Options.Objectives] says so.
//
// An error from objective, NaN or an infinity fails that trial alone, but ten failures before
// any success end the search with an error. So does the end of ctx. The Result still holds what was found.
func Minimize(ctx context.Context, space Space, objective func(context.Context, Params) (float64, error), options Options) (Result, error) {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	optimizer, err := New(space, options)
	if err != nil {
		return Result{}, err
	}
	if names := slices.Concat(optimizer.spec.Measured()); len(names) > 1 {
		return Result{}, place{"objective"}.Errorf("gives one result, and the options name %d: use an Optimizer and TellResults", len(names))
	}
	err = optimizer.run(ctx, objective, options.Budget)
	best, bestErr := optimizer.Best(context.WithoutCancel(ctx))
	return Result{Best: best, Trials: optimizer.Trials()}, cmp.Or(err, bestErr)
}

func (o *Optimizer) run(ctx context.Context, objective func(context.Context, Params) (float64, error), budget int) error {
	var failure error
	failures := 0
	for o.ledger.Left(o.spec, budget) > 0 && (failures < mostFailures || failures < o.ledger.Next()) {
		trial, err := o.Ask(ctx)
		if errors.Is(err, ErrExhausted) {
			break
		}
		if err != nil {
			return err
		}
		value, cause := objective(ctx, trial.Params)
		switch {
		case cause == nil:
			err = o.Tell(trial.Number, value)
		case ctx.Err() != nil:
			return cmp.Or(o.Cancel(trial.Number), ctx.Err())
		default:
			err = o.Fail(trial.Number, cause.Error())
		}
		if err != nil {
			return err
		}
		if told := o.ledger.Trials()[trial.Number]; told.State == Failed {
			failures, failure = failures+1, cmp.Or(cause, errors.New(told.Reason))
		}
	}
	if failures == o.ledger.Next() {
		return fmt.Errorf("%w: all %d failed, the last with: %w", ErrNoResults, failures, failure)
	}
	return nil
}
