package schedule

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

const (
	// maxFailures is how many trials of one run may fail while no trial has ever completed.
	maxFailures = 10
	// pollInterval is how often a run looks in on the trials of other processes.
	pollInterval = 200 * time.Millisecond
)

// run is the state of a search, or of the confirmation after it. One goroutine owns it.
type run struct {
	Options
	study      *study.Study
	confirming bool
	began      time.Time
	// fresh, unless nil, gives the next trial in place of the search, or a searchOver.
	fresh func(context.Context, *study.History) (lode.Trial, error)

	busy    []bool // by slot
	endings chan ending

	progress   ledger.Progress
	over       searchOver // why there will be no new trial
	err        error      // the first fault of the store or the optimiser
	failures   int
	lastReason string
	notes      notes
	saidWaits  bool
}

// complete runs trials until there is none left to run or to wait for.
func (r *run) complete(ctx, starting context.Context) error {
	r.busy, r.endings = make([]bool, r.Workers), make(chan ending, r.Workers)
	r.observe(ctx)
	for r.step(ctx, starting) {
		for len(r.endings) > 0 {
			r.collect(ctx, <-r.endings)
		}
	}
	r.observe(ctx)
	switch {
	case r.err != nil:
		return r.err
	case r.interrupted(ctx):
		return context.Canceled
	case r.allFailed():
		return allFailedAfter(r.failures, r.lastReason)
	default:
		return nil
	}
}

func (r *run) interrupted(ctx context.Context) bool {
	select {
	case <-r.Drain:
		return true
	default:
		return ctx.Err() != nil
	}
}

func (r *run) allFailed() bool { return r.failures >= maxFailures && r.progress.Complete == 0 }

// step starts a trial or waits for one, and reports whether the run goes on.
// ctx ends running trials, and starting ends the wait for a new one.
func (r *run) step(ctx, starting context.Context) bool {
	var poll <-chan time.Time
	if leases, elsewhere := r.gather(ctx, starting); len(leases) > 0 {
		r.start(ctx, leases)
		return true
	} else if elsewhere > 0 {
		poll = time.After(pollInterval)
	}
	if !slices.Contains(r.busy, true) {
		if poll == nil {
			return false
		}
		if !r.saidWaits {
			r.saidWaits = true
			r.Observer.Notice("waiting for the trials that other processes are running")
		}
	}
	select {
	case end := <-r.endings:
		r.collect(ctx, end)
	case <-poll:
		r.observe(ctx)
	}
	return true
}

// gather returns the trials to start now: one if a worker is free or, for timed trials, a round once all are.
func (r *run) gather(ctx, starting context.Context) (leases []store.Lease, elsewhere int) {
	wanted := 1
	if !slices.Contains(r.busy, false) || r.Timed && slices.Contains(r.busy, true) {
		wanted = 0
	} else if r.Timed {
		wanted = r.Workers
	}
	for len(leases) < wanted && r.err == nil && !r.allFailed() && !r.interrupted(ctx) {
		lease, elsewhere, err := r.next(starting)
		if lease == nil {
			r.fail(err)
			return leases, elsewhere
		}
		leases = append(leases, *lease)
	}
	return leases, 0
}

func (r *run) start(ctx context.Context, leases []store.Lease) {
	pruner := r.pruner(ctx)
	if r.Timed {
		runtime.GC() // or the garbage of the fit would be collected during the trial
	}
	for _, lease := range leases {
		r.notes.say(r.Observer, lease.Trial)
		attempt := r.attemptAt(ctx, lease.Trial, slices.Index(r.busy, false), pruner)
		r.busy[attempt.Slot] = true
		go func() { r.endings <- runAttempt(ctx, r.study, lease, attempt, r.Evaluate) }()
	}
}

func (r *run) collect(ctx context.Context, end ending) {
	r.busy[end.slot] = false
	if end.warning != "" {
		r.Observer.Notice(end.warning)
	}
	switch {
	case end.err != nil && r.err != nil:
		r.Observer.Notice(end.err.Error()) // It may hold a result that is nowhere else.
	case end.err != nil:
		r.fail(end.err)
	case end.notice != "":
		r.Observer.Notice(end.notice)
		r.over = "" // The trial may have been canceled, which frees its share of the budget.
	case ledger.IsOpen(end.trial):
	case ledger.IsConfirmation(end.trial):
		r.Observer.Confirmed(end.trial, end.errorOutput)
	default:
		if end.trial.State == lode.Failed {
			r.failures++
			r.lastReason = end.trial.Reason
		}
		r.observe(ctx)
		r.Observer.Finished(end.trial, end.errorOutput)
	}
}

func (r *run) observe(ctx context.Context) {
	progress, err := study.WithHistory(ctx, r.study, (*study.History).Progress)
	if err != nil {
		r.fail(err)
		return
	}
	r.progress = progress
	r.Observer.Advanced(progress)
}

// fail records a fault, after which no trial starts. Neither nil nor an interruption is one.
func (r *run) fail(err error) {
	if r.err == nil && !errors.Is(err, context.Canceled) {
		r.err = err
	}
}
