package study

import (
	"context"

	"github.com/lode/lode"
)

// Batch describes the points wanted from one call.
type Batch struct {
	Count int
	// Same names the parameters that must be equal across the batch.
	Same []string
}

// Suggest returns the next points and reserves nothing. It returns fewer, with
// [lode.ErrExhausted], when a finite space runs out.
func (s *Study) Suggest(ctx context.Context, batch Batch) ([]lode.Trial, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) ([]lode.Trial, error) {
		s.history.optimizer = nil // It will count the suggestions as pending.
		return optimizer.AskBatch(ctx, batch.Count, batch.Same...)
	})
}

// Predict returns the model's belief at each point.
func (s *Study) Predict(ctx context.Context, points []lode.Params) ([]lode.Prediction, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) ([]lode.Prediction, error) {
		return optimizer.Predict(ctx, points...)
	})
}

// Best returns the trial that the model believes best, or [lode.ErrNoResults].
func (s *Study) Best(ctx context.Context) (lode.Trial, error) {
	return withOptimizer(ctx, s, func(optimizer *lode.Optimizer) (lode.Trial, error) { return optimizer.Best(ctx) })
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
