package study

import (
	"context"
	"slices"

	"github.com/lode/lode"
)

// markInterrupted marks, among copies of the study's trials, the running ones that nobody is running.
func (s *Study) markInterrupted(ctx context.Context, trials []lode.Trial) error {
	if s.Store == nil || !slices.ContainsFunc(trials, func(t lode.Trial) bool { return t.State == lode.Running }) {
		return nil
	}
	numbers, err := s.Store.Interrupted(ctx, s.ID)
	for i, trial := range trials {
		trials[i].Interrupted = trial.State == lode.Running && slices.Contains(numbers, trial.Number)
	}
	return err
}
