package study

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lode/lode"
)

const (
	// gainDraws is how many functions the expected further gain is averaged over.
	gainDraws = 32
	// A model of fewer results than these, in all and for each parameter, is not trusted to end a search.
	trustedResults, trustedPerParameter = 10, 3
)

// Stop holds the rules that end a search before its budget is spent. Each is off if nil.
type Stop struct {
	// Target is a reading of the objective that is good enough.
	Target *float64
	// Patience is how many trials in a row may finish without improving on the readings before them.
	Patience *int
	// After is how long one run may go on starting trials.
	After *time.Duration
	// Gain is the least that the model must expect the optimum to improve on the best trial, in the objective's units.
	Gain *float64
}

// searchOver is the error that says why a search takes no new trial.
type searchOver string

func (s searchOver) Error() string { return string(s) }

func overf(format string, args ...any) error { return searchOver(fmt.Sprintf(format, args...)) }

// checkStop returns a searchOver if the search should take no new trial.
func (h *history) checkStop(ctx context.Context, budget int, stop Stop, elapsed time.Duration) error {
	objective, p := h.objective(), h.progress
	switch {
	case stop.Target != nil && p.Best != nil && Loss(objective, *p.Best) <= Loss(objective, *stop.Target):
		return overf("%s reached its target of %s", objective.Name, lode.Number(*stop.Target))
	case p.Spent() >= budget:
		return overf("the budget of %d is spent", budget)
	case stop.Patience != nil && p.Front > 0 && p.Finished()-p.improvedAt >= *stop.Patience:
		return overf("no better reading in the last %d of %d trials", p.Finished()-p.improvedAt, p.Finished())
	case stop.After != nil && elapsed >= *stop.After:
		return overf("the time limit of %v has passed", *stop.After)
	case stop.Gain == nil || p.Complete < max(trustedResults, trustedPerParameter*len(h.space)):
		return nil
	}
	gain, err := h.expectedGain(ctx)
	switch {
	case errors.Is(err, lode.ErrNoResults), errors.Is(err, lode.ErrInfeasible):
		return nil
	case err == nil && gain < *stop.Gain:
		return overf("the model expects a further gain of only %.2g in %s", gain, objective.Name)
	default:
		return err
	}
}

// expectedGain is E[optimum] - E[the best trial's true value], turned so that more is better.
func (h *history) expectedGain(ctx context.Context) (float64, error) {
	if err := h.prepare(); err != nil {
		return 0, err
	}
	best, err := h.optimizer.Best(ctx)
	if err != nil {
		return 0, err
	}
	draws, err := h.optimizer.SampleOptimum(ctx, gainDraws)
	objective := h.objective()
	gain := Loss(objective, best.Predicted[objective.Name].Mean)
	for _, draw := range draws {
		gain -= Loss(objective, draw.Drawn[objective.Name]) / gainDraws
	}
	return max(gain, 0), err
}
