package schedule

import (
	"context"

	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/study"
)

// unitsOf returns the units of a study's results: none if the store is away, as [inStudyUnits] then asks again.
func unitsOf(ctx context.Context, s *study.Study) runner.Units {
	units, _ := study.WithHistory(ctx, s, func(h *study.History) (runner.Units, error) { return runner.UnitsOf(h.Ledger.Trials()), nil })
	return units
}

// inStudyUnits converts an outcome whose unit the study did not have when the attempt began. Two workers may each
// bring one, so the proposal lock is held until unlock is called, once the outcome is stored.
func inStudyUnits(ctx context.Context, s *study.Study, outcome runner.Outcome) (_ runner.Outcome, unlock func()) {
	lock, err := s.Store.LockProposals(ctx, s.ID)
	if err != nil {
		return outcome, func() {} // Storing the outcome will say what is wrong.
	}
	return outcome.In(unitsOf(ctx, s)), func() { _ = lock.Unlock(ctx) } // A lock that cannot be given up expires.
}
