package study

import (
	"context"
	"slices"
	"time"

	"github.com/lode/lode"
)

// Snapshot is a study as it stood at one moment. Work on it holds nothing else up.
type Snapshot struct {
	Space    lode.Space
	Options  lode.Options
	Baseline lode.Params
	Trials   []lode.Trial
	// Searched holds the trials as an optimiser is to know them, each under its own number.
	Searched []lode.Trial
	// Finished is as [store.Store.FinishTimes] returns it, and nil with no store.
	Finished map[int]time.Duration
	Warnings []string

	// unfit is why the trials can have no model, if they cannot.
	unfit error
}

// Snapshot returns the study as it stands.
func (s *Study) Snapshot(ctx context.Context) (Snapshot, error) {
	snapshot, err := withHistory(ctx, s, func(h *history) (Snapshot, error) {
		return Snapshot{
			Space: h.space, Options: h.options, Baseline: h.baseline, Trials: slices.Clone(h.trials),
			Searched: h.engineTrials(), Warnings: h.warnings(s.lastSpace), unfit: h.checkParameters(),
		}, nil
	})
	if err == nil && s.store != nil {
		snapshot.Finished, err = s.store.FinishTimes(ctx, s.id)
	}
	return snapshot, err
}

// Optimizer returns a new optimiser that knows the snapshot's trials.
func (s Snapshot) Optimizer() (*lode.Optimizer, error) {
	if s.unfit != nil {
		return nil, s.unfit
	}
	return newOptimizer(s.Space, s.Options, s.Searched)
}

// Page returns up to limit trials from a number on, and how many the study has.
func (s *Study) Page(ctx context.Context, from, limit int) (page []lode.Trial, total int, err error) {
	page, err = withHistory(ctx, s, func(h *history) ([]lode.Trial, error) {
		total = len(h.trials)
		rest := h.trials[min(from, total):]
		return slices.Clone(rest[:min(limit, len(rest))]), nil
	})
	return page, total, err
}
