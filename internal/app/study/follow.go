package study

import (
	"context"
	"fmt"

	"github.com/lode/lode"
)

// Follower tells an observer of the trials that other processes finish.
type Follower struct {
	study    *Study
	observer Observer
	states   []lode.State // by number, as last seen
	lastNote string
}

// Follow returns a follower of all that happens from now on, and how far the study has come.
func (s *Study) Follow(ctx context.Context, observer Observer) (*Follower, Progress, error) {
	f := &Follower{study: s, observer: observer}
	_, progress, err := f.look(ctx)
	if err == nil {
		observer.Advanced(progress)
	}
	return f, progress, err
}

// look returns the trials that have got an outcome since the last look.
func (f *Follower) look(ctx context.Context) (finished []lode.Trial, progress Progress, err error) {
	progress, err = withHistory(ctx, f.study, func(h *history) (Progress, error) {
		f.states = append(f.states, make([]lode.State, len(h.trials)-len(f.states))...)
		for number := range h.trials {
			if trial := &h.trials[number]; trial.State != f.states[number] {
				if f.states[number] = trial.State; !isOpen(*trial) && trial.State != lode.Canceled {
					finished = append(finished, *trial)
				}
			}
		}
		return h.progress, nil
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
	counters := map[lode.State]*int{lode.Complete: &progress.Complete, lode.Failed: &progress.Failed, lode.Pruned: &progress.Pruned}
	count := func(trial lode.Trial, by int) {
		if !isConfirmation(trial) {
			*counters[trial.State] += by
		}
	}
	for _, trial := range finished {
		count(trial, -1)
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
		if trial.Note != "" && trial.Note != f.lastNote {
			f.observer.Notice(fmt.Sprintf("trial %d: %s", trial.Number, trial.Note))
		}
		f.lastNote = trial.Note
		count(trial, 1)
		if f.observer.Advanced(progress); isConfirmation(trial) {
			f.observer.Confirmed(trial, trial.Policy == confirmBaselinePolicy, errorOutput)
		} else {
			f.observer.Finished(trial, errorOutput)
		}
	}
	return nil
}
