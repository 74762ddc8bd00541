package study

import (
	"context"
	"errors"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// Retry makes failed and pruned trials pending again, all or none, for the next run to take first.
// One that is open already is left as it is. It returns the trials as they then stand.
func (s *Study) Retry(ctx context.Context, numbers []int) ([]lode.Trial, error) {
	trials, err := s.store.Requeue(ctx, s.id, numbers, func(trial lode.Trial) (bool, error) {
		if trial.State == lode.Complete || trial.State == lode.Canceled {
			return false, Report{Number: trial.Number}.errorf("is %s; only a failed or pruned trial can be retried", trial.State)
		}
		return !isOpen(trial), nil
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil, &lode.InputError{Path: []string{"retry"}, Reason: err.Error()}
	}
	for i := range trials {
		trials[i] = s.history.inTodaysNames(trials[i])
	}
	return trials, err
}

// Output returns what is kept of a stored trial's output.
func (s *Study) Output(ctx context.Context, number int) (store.Output, error) {
	output, err := s.store.Output(ctx, s.id, number)
	if errors.Is(err, store.ErrNotFound) {
		err = Report{Number: number}.errorf("does not exist")
	}
	return output, err
}
