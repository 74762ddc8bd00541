package study

import (
	"context"
	"errors"
	"fmt"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
)

// maxRetries is how often a trial is run again after lost attempts.
const maxRetries = 3

// Evaluate makes one attempt at a trial. It returns an error only when ctx has ended.
type Evaluate func(ctx context.Context, attempt runner.Attempt) (runner.Outcome, error)

// ending is how an attempt ended.
type ending struct {
	slot int
	// trial is complete or failed if this attempt settled it.
	trial       lode.Trial
	errorOutput string
	notice      string // why it did not settle the trial
	err         error  // from the store
}

// attempt runs a leased trial and stores what came of it, even if ctx has ended by then.
func (s *Study) attempt(ctx context.Context, lease store.Lease, slot int, evaluate Evaluate) ending {
	held, stop := s.keepAlive(ctx, lease.Renew)
	outcome, err := evaluate(held, runner.Attempt{Trial: lease.Trial.Number, Slot: slot, Params: lease.Trial.Params})
	stop()

	end := ending{slot: slot, trial: lease.Trial, errorOutput: outcome.ErrorOutput}
	number := lease.Trial.Number
	// The signal that ends lode may reach the command first, and that is no fault of the settings.
	interrupted := err != nil || (ctx.Err() != nil && outcome.Failure != "")
	ctx = context.WithoutCancel(ctx)
	switch {
	case interrupted:
		end.err = lease.Release(ctx)
	case outcome.Lost && lease.LostAttempts < maxRetries:
		end.notice = fmt.Sprintf("trial %d lost an attempt (%s); retry %d of %d", number, outcome.Failure, lease.LostAttempts+1, maxRetries)
		end.err = lease.Lose(ctx)
	default:
		trial := settled(lease.Trial, outcome)
		if err := lease.Finish(ctx, trial.State, trial.Results, trial.Reason); err != nil {
			end.err = fmt.Errorf("trial %d ended with %v, which could not be stored: %w", number, trial.Results, err)
		} else {
			end.trial = trial
		}
	}
	if errors.Is(end.err, store.ErrLeaseLost) {
		end.err, end.notice = nil, fmt.Sprintf("trial %d was taken over, or told its outcome, by another process; this attempt does not count", number)
	}
	return end
}

func settled(trial lode.Trial, outcome runner.Outcome) lode.Trial {
	trial.State, trial.Results, trial.Reason = lode.Failed, outcome.Results, outcome.Failure
	switch {
	case outcome.Lost:
		trial.Reason = fmt.Sprintf("lost %d attempts: %s", maxRetries+1, outcome.Failure)
	case outcome.Failure == "":
		trial.State = lode.Complete
	}
	return trial
}
