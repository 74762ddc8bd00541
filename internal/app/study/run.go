package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

const (
	// maxFailures is how many trials of one run may fail while no trial has ever completed.
	maxFailures = 10
	// pollInterval is how often a run looks in on the trials of other processes.
	pollInterval = 200 * time.Millisecond
)

// Observer is told what a run does, from one goroutine.
type Observer interface {
	// Advanced is called at the start, before each Finished, and as other processes go on.
	Advanced(Progress)
	// Finished gives a trial that this run has settled, and the end of its error output.
	Finished(trial lode.Trial, errorOutput string)
	// Notice gives a line for a person to read.
	Notice(text string)
}

// RunOptions says how to run a study.
type RunOptions struct {
	// Budget is the number of trials in all, across runs and processes.
	Budget   int
	Workers  int
	Evaluate Evaluate
	Observer Observer
	// Drain, once closed, lets running trials finish and starts no more.
	Drain <-chan struct{}
}

// Run evaluates trials until the budget is spent or the space is exhausted, and no process
// has one running. Trials that were cut short come first. If ctx ends, running trials are
// stopped and given back. After that or a drain it returns [context.Canceled].
// The study must come from [Begin].
func (s *Study) Run(ctx context.Context, options RunOptions) error {
	starting, stopStarting := context.WithCancel(ctx)
	defer stopStarting()
	go func() {
		select {
		case <-options.Drain:
			stopStarting()
		case <-starting.Done():
		}
	}()
	r := &run{RunOptions: options, study: s, busy: make([]bool, options.Workers), endings: make(chan ending, options.Workers)}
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
	case r.hopeless():
		return fmt.Errorf("stopped after %d failed trials with none complete; the last reason: %s\n"+
			"They count against the budget, and steer the search away. Once the cause is mended, --fresh sets them aside",
			r.failures, r.lastReason)
	case errors.Is(r.full, lode.ErrExhausted):
		r.Observer.Notice("space exhausted: every point has been tried")
	}
	if r.progress.Open > 0 {
		r.Observer.Notice(fmt.Sprintf("%d of the trials came from ask or import, and still wait for `lode tell`", r.progress.Open))
	}
	return nil
}

// run is the state of one call of Run. One goroutine owns it.
type run struct {
	RunOptions
	study *Study

	busy    []bool // by slot
	endings chan ending

	progress   Progress
	full       error // why there will be no new trial
	err        error // the first fault of the store or the optimiser
	failures   int
	lastReason string
	lastNote   string
	saidWaits  bool
}

func (r *run) interrupted(ctx context.Context) bool {
	select {
	case <-r.Drain:
		return true
	default:
		return ctx.Err() != nil
	}
}

func (r *run) hopeless() bool { return r.failures >= maxFailures && r.progress.Complete == 0 }

// step starts a trial or waits for one, and reports whether the run goes on.
// ctx ends running trials, and starting ends the wait for a new one.
func (r *run) step(ctx, starting context.Context) bool {
	var poll <-chan time.Time
	if slot := slices.Index(r.busy, false); slot >= 0 && r.err == nil && !r.hopeless() && !r.interrupted(ctx) {
		lease, elsewhere, err := r.next(starting)
		switch {
		case lease != nil:
			r.start(ctx, *lease, slot)
			return true
		case err != nil:
			r.fail(err)
		case elsewhere > 0:
			poll = time.After(pollInterval)
		}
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

func (r *run) start(ctx context.Context, lease store.Lease, slot int) {
	if note := lease.Trial.Note; note != "" && note != r.lastNote {
		r.Observer.Notice(fmt.Sprintf("trial %d: %s", lease.Trial.Number, note))
	}
	r.lastNote = lease.Trial.Note
	r.busy[slot] = true
	go func() { r.endings <- r.study.attempt(ctx, lease, slot, r.Evaluate) }()
}

func (r *run) collect(ctx context.Context, end ending) {
	r.busy[end.slot] = false
	switch {
	case end.err != nil && r.err != nil:
		r.Observer.Notice(end.err.Error()) // It may hold a result that is nowhere else.
	case end.err != nil:
		r.fail(end.err)
	case end.notice != "":
		r.Observer.Notice(end.notice)
		r.full = nil // The trial may have been canceled, which frees its share of the budget.
	case !isOpen(end.trial):
		if end.trial.State == lode.Failed {
			r.failures++
			r.lastReason = end.trial.Reason
		}
		r.observe(ctx)
		r.Observer.Finished(end.trial, end.errorOutput)
	}
}

func (r *run) observe(ctx context.Context) {
	progress, err := withHistory(ctx, r.study, func(h *history) (Progress, error) { return h.progress, nil })
	if err != nil {
		r.fail(err)
		return
	}
	r.progress = progress
	r.Observer.Advanced(progress)
}

// fail records a fault, after which no trial starts. An interruption is none.
func (r *run) fail(err error) {
	if r.err == nil && !errors.Is(err, context.Canceled) {
		r.err = err
	}
}
