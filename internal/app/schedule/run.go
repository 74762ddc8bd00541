// Package schedule runs a study's trials, on one machine or lane by lane on a fleet: which comes next,
// what a lost attempt costs, and when the search is over.
package schedule

import (
	"context"
	"fmt"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

// MostWorkers is how many trials may run at once.
const MostWorkers = 1000

// Observer is told what a run does, from one goroutine.
type Observer interface {
	// Advanced is called at the start, before each Finished, and as other processes go on.
	Advanced(ledger.Progress)
	// Finished gives a trial that this run has finished, and the end of its error output.
	Finished(trial lode.Trial, errorOutput string)
	// Confirmed is like Finished for a fresh run of the baseline or the winner.
	Confirmed(trial lode.Trial, errorOutput string)
	// Notice gives a line for a person to read.
	Notice(text string)
}

// Options says how to run a study.
type Options struct {
	// Budget is the number of trials in all, across runs and processes.
	Budget   int
	Workers  int
	Evaluate Evaluate
	Observer Observer
	Stop     Stop
	// Confirm is how many pairs of fresh runs of the baseline and the winner follow the search.
	Confirm int
	// Timed keeps the choice of trials, which takes every core, from overlapping a trial: workers start in rounds.
	Timed bool
	// Drain, once closed, lets running trials finish and starts no more.
	Drain <-chan struct{}
}

// Run evaluates trials until the search is over and no process has one running, and then confirms the
// gain. It returns, for a person, why the search ended. Trials that were cut short or queued come first.
// If ctx ends, running trials are stopped and given back. After that or a drain it returns [context.Canceled].
// The study must come from [study.Begin].
func Run(ctx context.Context, s *study.Study, options Options) (why string, err error) {
	starting, stopStarting := untilDrained(ctx, options.Drain)
	defer stopStarting()
	search := &run{Options: options, study: s, began: time.Now()}
	if err := search.complete(ctx, starting); err != nil {
		return "", err
	}
	if open := search.progress.Open; open > 0 {
		options.Observer.Notice(fmt.Sprintf("%d of the trials came from ask or import, and still wait for `lode tell`", open))
	}
	if options.Confirm > 0 {
		options.Workers = 1 // The runs of a pair follow each other, and have the machine alike.
		err = (&run{Options: options, study: s, confirming: true}).complete(ctx, starting)
	}
	return string(search.over), err
}

// untilDrained returns a context that also ends once drain is closed.
func untilDrained(ctx context.Context, drain <-chan struct{}) (context.Context, context.CancelFunc) {
	starting, stopStarting := context.WithCancel(ctx)
	go func() {
		select {
		case <-drain:
			stopStarting()
		case <-starting.Done():
		}
	}()
	return starting, stopStarting
}
