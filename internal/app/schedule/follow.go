package schedule

import (
	"context"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

// Follower tells an observer of the trials that other processes finish.
type Follower struct {
	study    *study.Study
	observer Observer
	states   []lode.State // by number, as last seen
	notes    notes
}

// Follow returns a follower of all that happens from now on, and how far the study has come.
func Follow(ctx context.Context, s *study.Study, observer Observer) (*Follower, ledger.Progress, error) {
	f := &Follower{study: s, observer: observer}
	_, progress, err := f.look(ctx)
	if err == nil {
		observer.Advanced(progress)
	}
	return f, progress, err
}

// look returns the trials that have got an outcome since the last look.
func (f *Follower) look(ctx context.Context) (finished []lode.Trial, progress ledger.Progress, err error) {
	progress, err = study.WithHistory(ctx, f.study, func(h *study.History) (ledger.Progress, error) {
		trials := h.Ledger.Trials()
		f.states = append(f.states, make([]lode.State, max(len(trials)-len(f.states), 0))...)
		for number := range trials {
			if trial := &trials[number]; trial.State != f.states[number] {
				if f.states[number] = trial.State; !ledger.IsOpen(*trial) && !ledger.IsSetAside(*trial) {
					finished = append(finished, *trial)
				}
			}
		}
		return h.Progress()
	})
	return finished, progress, err
}

// CatchUp reports what has happened since the last call.
func (f *Follower) CatchUp(ctx context.Context) error {
	finished, progress, err := f.look(ctx)
	if err != nil {
		return err
	}
	// The count rises trial by trial, as it does in a run.
	for _, trial := range finished {
		progress.Add(trial, -1)
	}
	for _, trial := range finished {
		var errorOutput string
		if trial.State == lode.Failed {
			output, err := f.study.Output(ctx, trial.Number)
			if err != nil {
				return err
			}
			errorOutput = output.Stderr
		}
		f.notes.say(f.observer, trial)
		progress.Add(trial, 1)
		if f.observer.Advanced(progress); ledger.IsConfirmation(trial) {
			f.observer.Confirmed(trial, errorOutput)
		} else {
			f.observer.Finished(trial, errorOutput)
		}
	}
	return nil
}
