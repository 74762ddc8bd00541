package study

import (
	"context"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/spec"
)

// Batch describes the points wanted from one call.
type Batch struct {
	Count int
	// Same names the parameters that must be equal across the batch.
	Same []string
	// Plate and Copies are as in [lode.Request]. Repeat holds numbers of trials, or "best".
	Plate  string
	Copies int
	Repeat []string
	Scope
}

// Size returns how many trials a batch has, for which Count may be 0, or why there is no such batch.
func (b Batch) Size() (int, error) {
	layout, err := spec.NewLayout(b.Count, b.Copies, len(b.Repeat), b.Plate)
	return layout.Count, err
}

// IsPlain reports a batch that could be part of a larger one.
func (b Batch) IsPlain() bool {
	return len(b.Same)+len(b.Repeat) == 0 && b.Plate == "" && b.Copies <= 1 && b.IsEmpty()
}

// Scope narrows one call: see [lode.Optimizer.Within].
type Scope struct {
	Given lode.Params
	Where []string
}

// IsEmpty reports a scope that narrows nothing.
func (s Scope) IsEmpty() bool { return len(s.Given)+len(s.Where) == 0 }

// Within calls use with the study's optimiser, narrowed to a scope.
func Within[T any](ctx context.Context, s *Study, scope Scope, use func(*lode.Optimizer, context.Context) (T, error)) (T, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) (result T, err error) {
		if !scope.IsEmpty() {
			if optimizer, err = optimizer.Within(scope.Given, scope.Where...); err != nil {
				return result, err
			}
		}
		return use(optimizer, ctx)
	})
}

// Suggest returns the next points and reserves nothing. It returns fewer, with
// [lode.ErrExhausted], when a finite space runs out.
func (s *Study) Suggest(ctx context.Context, batch Batch) ([]lode.Trial, error) {
	return WithHistory(ctx, s, func(h *History) ([]lode.Trial, error) {
		defer func() { h.optimizer = nil }() // It counts the suggestions as pending.
		return h.ask(ctx, batch)
	})
}

// Predict returns the model's belief at each point.
func (s *Study) Predict(ctx context.Context, points []lode.Params) ([]lode.Prediction, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) ([]lode.Prediction, error) {
		return optimizer.Predict(ctx, points...)
	})
}

// Best returns the trial that the model believes best, or [lode.ErrNoResults] or [lode.ErrInfeasible].
func (s *Study) Best(ctx context.Context) (lode.Trial, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) (lode.Trial, error) { return optimizer.Best(ctx) })
}

// Compare returns what is known of a trial's gain on the baseline: nothing, if the study has none.
func (s *Study) Compare(ctx context.Context, winner lode.Trial) (confirm.Comparison, error) {
	return WithHistory(ctx, s, func(h *History) (confirm.Comparison, error) {
		return h.Confirm.Compare(h.Ledger.Trials(), winner.Params), nil
	})
}

// Front returns the Pareto set as the model believes it, with the errors of [Study.Best].
func (s *Study) Front(ctx context.Context) ([]lode.Trial, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) ([]lode.Trial, error) { return optimizer.Front(ctx) })
}

// Fit describes the model, or returns [lode.ErrNoResults].
func (s *Study) Fit(ctx context.Context) (lode.Fit, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) (lode.Fit, error) { return optimizer.Fit(ctx) })
}

// SampleOptimum returns the best point, and its value, of each of count functions drawn from the model.
func (s *Study) SampleOptimum(ctx context.Context, count int) ([]lode.Draw, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) ([]lode.Draw, error) {
		return optimizer.SampleOptimum(ctx, count)
	})
}

// SampleAt returns the values at some points of count functions drawn from the model.
func (s *Study) SampleAt(ctx context.Context, count int, points []lode.Params) ([]lode.Draw, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) ([]lode.Draw, error) {
		return optimizer.SampleAt(ctx, count, points...)
	})
}
