package schedule

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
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
func checkStop(ctx context.Context, h *study.History, budget int, stop Stop, elapsed time.Duration) error {
	p, err := h.Progress()
	if err != nil {
		return err
	}
	var why error
	switch objective := h.Options.Objectives[0]; {
	case stop.Target != nil && p.Best != nil && ledger.Loss(objective, *p.Best) <= ledger.Loss(objective, *stop.Target):
		why = overf("%s reached its target of %s", objective.Name, lode.Number(*stop.Target))
	case stop.Patience != nil && p.Front > 0 && p.Unimproved >= *stop.Patience && p.Used < budget:
		why = overf("no better reading in the last %d of %d trials", p.Unimproved, p.Finished())
	}
	if why != nil { // A reading may meet a limit by luck, and leave nothing to recommend.
		if _, found, err := best(ctx, h); err != nil || found {
			return cmp.Or(err, why)
		}
	}
	switch {
	case p.Used >= budget:
		return overf("the budget of %d is spent", budget)
	case stop.After != nil && elapsed >= *stop.After:
		return overf("the time limit of %v has passed", *stop.After)
	case stop.Gain == nil || p.Complete < max(trustedResults, trustedPerParameter*len(h.Space)):
		return nil
	default:
		return checkGain(ctx, h, *stop.Gain)
	}
}

// checkGain returns a searchOver if E[optimum] - E[the best trial's true value], turned so that more is better, is below the least.
func checkGain(ctx context.Context, h *study.History, least float64) error {
	incumbent, found, err := best(ctx, h)
	if !found {
		return err
	}
	optimizer, err := h.Optimizer()
	if err != nil {
		return err
	}
	draws, err := optimizer.SampleOptimum(ctx, gainDraws)
	objective := h.Options.Objectives[0]
	gain := ledger.Loss(objective, incumbent.Predicted[objective.Name].Mean)
	for _, draw := range draws {
		gain -= ledger.Loss(objective, draw.Drawn[objective.Name]) / gainDraws
	}
	if gain = max(gain, 0); err == nil && gain < least {
		return overf("the model expects a further gain of only %.2g in %s", gain, objective.Name)
	}
	return err
}
