package study

import (
	"context"

	"github.com/lode/lode"
)

// Broken returns the measured constraints that a trial's readings break, or have no reading for.
func (s *Study) Broken(trial lode.Trial) []string {
	checked, err := s.history.Spec()
	if err != nil {
		return nil // No trial runs under such a definition.
	}
	return checked.Broken(trial.Results, trial.Text)
}

// Tally is how a measured constraint has fared in the complete trials.
type Tally struct {
	Constraint     string
	Held, Readings int
}

// Tally returns one for each measured constraint.
func (s *Study) Tally(ctx context.Context) ([]Tally, error) {
	checked, err := s.history.Spec()
	if err != nil {
		return nil, err
	}
	return WithHistory(ctx, s, func(h *History) (tallies []Tally, _ error) {
		for _, limit := range checked.Limits {
			tally := Tally{Constraint: limit.Text}
			for _, trial := range h.Ledger.Trials() {
				if _, measured := trial.Results[limit.Result]; measured && trial.State == lode.Complete {
					if tally.Readings++; limit.Holds(trial.Results, trial.Text) {
						tally.Held++
					}
				}
			}
			tallies = append(tallies, tally)
		}
		return tallies, nil
	})
}
