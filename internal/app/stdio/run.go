package stdio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/spec"
)

// run is `lode run` with the client in place of a command: each attempt is an event, which the client finishes.
type run struct {
	*session
	opened     *opened
	id, budget int
}

// handout asks the client to run a trial.
type handout struct {
	ID    int64      `json:"id"`
	Trial lode.Trial `json:"trial"`
}

type progress struct {
	Finished int      `json:"finished"`
	Budget   int      `json:"budget"`
	Best     *float64 `json:"best,omitempty"`
	// Front is the size of the Pareto set, with several objectives.
	Front int `json:"front,omitempty"`
}

func (r *run) complete(ctx context.Context, in struct {
	Budget  *int        `json:"budget"`
	Workers int         `json:"workers"`
	Given   lode.Params `json:"given"`
},
) (map[string]string, error) {
	file := r.opened.file
	file.Options.Given = in.Given
	if err := lode.Check(file.Space, file.Options); err != nil {
		return nil, err
	}
	if r.budget = file.PlannedBudget(); in.Budget != nil {
		r.budget = *in.Budget
	}
	if r.budget < 0 {
		return nil, spec.Place{"budget"}.Errorf("cannot be negative, as %d is", r.budget)
	} else if in.Workers < 1 || in.Workers > schedule.MostWorkers {
		return nil, spec.Place{"workers"}.Errorf("must be from 1 to %d, not %d", schedule.MostWorkers, in.Workers)
	}
	file.Options.Budget = max(file.PlannedBudget(), r.budget)
	begun, err := study.Begin(ctx, r.opened.study.Store, study.DefinitionOf(file), study.Continue)
	if err != nil {
		return nil, err
	}
	why, err := schedule.Run(ctx, begun, schedule.Options{
		Budget: r.budget, Workers: in.Workers, Evaluate: r.evaluate, Observer: r,
		Stop: schedule.Stop(file.Stop), Confirm: file.Confirm, Timed: slices.Contains(file.Measures.Objectives, wallSeconds),
	})
	return map[string]string{"why": why}, err
}

// Advanced implements [schedule.Observer].
func (r *run) Advanced(now ledger.Progress) {
	shown := progress{Finished: now.Finished(), Budget: r.budget, Best: now.Best}
	if len(r.opened.file.Options.Objectives) > 1 {
		shown.Front = now.Front
	}
	r.send(message{ID: r.id, Progress: &shown})
}

// Finished implements [schedule.Observer].
func (r *run) Finished(trial lode.Trial, traceback string) {
	if trial.State == lode.Failed {
		r.Notice(fmt.Sprintf("trial %d failed: %s\n%s", trial.Number, trial.Reason, traceback))
	}
}

// Confirmed implements [schedule.Observer].
func (r *run) Confirmed(trial lode.Trial, traceback string) { r.Finished(trial, traceback) }

// Notice implements [schedule.Observer].
func (r *run) Notice(text string) { r.send(message{ID: r.id, Notice: text}) }

// wallSeconds is measured for a study that names it, unless the client reports its own.
const wallSeconds = "wall_seconds"

// attempt is a trial that the client is running.
type attempt struct {
	runner.Attempt
	began time.Time
	ended chan runner.Outcome

	mutex sync.Mutex
	// trial has the interim reports so far.
	trial lode.Trial
}

func (r *run) evaluate(ctx context.Context, leased runner.Attempt) (runner.Outcome, error) {
	id, trial := r.attemptCount.Add(1), lode.Trial{Number: leased.Trial, State: lode.Running, Params: leased.Params}
	a := &attempt{Attempt: leased, began: time.Now(), ended: make(chan runner.Outcome, 1), trial: trial}
	r.attempts.Store(id, a)
	defer r.attempts.Delete(id)
	r.send(message{ID: r.id, Attempt: &handout{id, trial}})
	select {
	case outcome := <-a.ended:
		return outcome, nil
	case <-ctx.Done():
	}
	select {
	case outcome := <-a.ended: // It finished just in time.
		return outcome, nil
	default:
		return runner.Outcome{}, ctx.Err()
	}
}

// told is what the client says of an attempt, on the way or at its end. A Reason means that it failed.
type told struct {
	Attempt           int64
	Results           lode.Results
	Text              map[string]string
	Reason, Traceback string
}

// attempt returns the attempt that something is told of, locked.
func (s *session) attempt(t told) (*attempt, error) {
	found, underWay := s.attempts.Load(t.Attempt)
	if !underWay {
		return nil, spec.Place{"trial"}.KindErrorf(spec.ErrConflict, "it is no longer running")
	}
	a := found.(*attempt)
	a.mutex.Lock()
	return a, nil
}

func (s *session) report(_ context.Context, t told) (map[string]bool, error) {
	a, err := s.attempt(t)
	if err != nil {
		return nil, err
	}
	defer a.mutex.Unlock()
	a.trial, _, err = s.opened.Load().study.Rules().Interim(a.trial, ledger.Report{Results: t.Results}, func(trial lode.Trial) bool {
		return a.ShouldPrune != nil && a.ShouldPrune(trial.Curves)
	})
	return map[string]bool{"prune": a.trial.State == lode.Pruned}, err
}

func (s *session) finish(_ context.Context, t told) (struct{}, error) {
	a, err := s.attempt(t)
	if err != nil {
		return struct{}{}, err
	}
	defer a.mutex.Unlock()
	s.attempts.Delete(t.Attempt)
	o := s.opened.Load()
	if slices.Contains(o.file.Spec.ResultNames(), wallSeconds) {
		t.Results = ledger.Join(lode.Results{wallSeconds: time.Since(a.began).Seconds()}, t.Results)
	}
	outcome := runner.Outcome{Curves: a.trial.Curves, Pruned: a.trial.State == lode.Pruned, Failure: t.Reason, ErrorOutput: t.Traceback}
	if !outcome.Pruned && outcome.Failure == "" {
		if err := o.readResults(a.trial, &t); err != nil {
			outcome.Failure = err.Error()
		} else {
			outcome.Results, outcome.Text = t.Results, t.Text
		}
	}
	a.ended <- outcome
	return struct{}{}, nil
}

// readResults holds a trial's results to the rules of tell, and asks for every result that the study names. A limit
// such as "<0.05" gets its number. As from a command, "fail" is not taken for 0, which would often be the best.
func (o *opened) readResults(trial lode.Trial, t *told) *lode.InputError {
	rules := o.study.Rules()
	for _, name := range slices.Sorted(maps.Keys(t.Text)) {
		read, isReading := reading.Parse(t.Text[name])
		if !isReading || !rules.TakesReadings(name) {
			continue
		}
		if read.Kind == reading.Binary {
			return &lode.InputError{Path: []string{name}, Reason: fmt.Sprintf("for pass or fail, return True or False, not %q", t.Text[name])}
		}
		t.Results, t.Text[name] = ledger.Join(t.Results, lode.Results{name: read.Value}), read.Text
	}
	report := ledger.Report{Number: trial.Number, State: lode.Complete, Results: t.Results, Text: t.Text}
	rules.Objectives = slices.Concat(rules.Objectives, o.file.Measures.Others)
	_, _, err := rules.Tell(trial, report)
	input, _ := errors.AsType[*lode.InputError](cmp.Or(rules.CheckNames(o.file.Spec.Names, report), err))
	if input != nil {
		input.Path = input.Path[1:] // The trial goes without saying.
	}
	return input
}
