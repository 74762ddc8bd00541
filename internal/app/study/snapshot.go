package study

import (
	"context"
	"slices"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// Snapshot is a study as it stood at one moment. Work on it holds nothing else up.
type Snapshot struct {
	Spec     *spec.Spec
	Space    lode.Space
	Options  lode.Options
	Baseline lode.Params
	Trials   []lode.Trial
	// Finished is as [store.Store.FinishTimes] returns it, and nil with no store.
	Finished map[int]time.Duration
	Warnings []string

	// unfit is why the trials can have no model, if they cannot.
	unfit error
}

// Snapshot returns the study as it stands.
func (s *Study) Snapshot(ctx context.Context) (Snapshot, error) {
	snapshot, err := WithHistory(ctx, s, func(h *History) (Snapshot, error) {
		checked, err := h.Spec()
		return Snapshot{
			Spec: checked, Space: h.Space, Options: h.Options, Baseline: h.Confirm.Baseline, Trials: slices.Clone(h.Ledger.Trials()),
			Warnings: slices.Concat(h.warnings(s.lastSpace), s.describeImpossible(h)), unfit: h.checkParameters(),
		}, err
	})
	if err == nil {
		err = s.markInterrupted(ctx, snapshot.Trials)
	}
	if err == nil && s.Store != nil {
		snapshot.Finished, err = s.Store.FinishTimes(ctx, s.ID)
	}
	return snapshot, err
}

// Optimizer returns a new optimiser that knows the snapshot's trials.
func (s Snapshot) Optimizer() (*lode.Optimizer, error) {
	if s.unfit != nil {
		return nil, s.unfit
	}
	return newOptimizer(s.Space, s.Options, s.Trials)
}

// Page returns up to limit trials from a number on, and how many the study has.
func (s *Study) Page(ctx context.Context, from, limit int) (page []lode.Trial, total int, err error) {
	page, err = WithHistory(ctx, s, func(h *History) ([]lode.Trial, error) {
		total = len(h.Ledger.Trials())
		rest := h.Ledger.Trials()[min(from, total):]
		return slices.Clone(rest[:min(limit, len(rest))]), nil
	})
	if err == nil {
		err = s.markInterrupted(ctx, page)
	}
	return page, total, err
}
