package temporal

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/silence"
	"github.com/lode/lode/internal/app/study"
)

// mostProposing bounds the proposals that a worker takes on at once. A study makes one at a time.
const mostProposing = 2

// partingPatience is how long an interrupted worker with nothing left to do waits for a silent server, which then finds out by a time-out.
const partingPatience = 700 * time.Millisecond

var errOver = errors.New("the run is over")

// Work is what a worker brings to a plan, from its own study file.
type Work struct {
	Study    *study.Study
	Stop     schedule.Stop
	Evaluate schedule.Evaluate
	// Observer is called from several goroutines.
	Observer schedule.Observer
	// Slots is how many trials run at once.
	Slots int
	// Drain, once closed, lets running trials finish and takes no more.
	Drain <-chan struct{}
}

func registerWorkflows(registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
}) {
	registry.RegisterWorkflowWithOptions(runStudy, workflow.RegisterOptions{Name: studyWorkflow})
	registry.RegisterWorkflowWithOptions(runLane, workflow.RegisterOptions{Name: laneWorkflow})
}

// Serve works for a run until that ends, and returns what [Run.Wait] does. If ctx ends or the run is
// canceled, running trials are stopped and given back. After a drain it returns [context.Canceled].
func (r *Run) Serve(ctx context.Context, work Work) (why string, err error) {
	trials, endTrials := context.WithCancel(ctx)
	defer endTrials()
	serving, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	a := &activities{Work: work, plan: r.Plan, trials: trials, slots: make(chan int, work.Slots), quit: quit, serving: serving, left: make(chan struct{})}
	for slot := range work.Slots {
		a.slots <- slot
	}
	go func() {
		select {
		case <-work.Drain:
			quit(nil)
		case <-serving.Done():
		}
	}()
	// This outlasts serving, so that a cancellation still reaches the trials that are left to finish.
	ended := make(chan ending, 1)
	go func() {
		why, err := r.Wait(trials)
		if errors.Is(err, ErrCanceled) {
			endTrials()
		}
		ended <- ending{why, err}
	}()

	stopped := make(chan struct{})
	go func() { // The SDK heeds no context while it starts or stops a worker.
		defer close(stopped)
		stop, err := r.startWorkers(serving, a)
		if err != nil {
			quit(err)
			return
		}
		<-serving.Done()
		stop()
	}()
	defer r.leave(a, stopped)
	select {
	case end := <-ended:
		quit(cmp.Or(end.err, errOver))
		return end.why, end.err
	case <-serving.Done():
		return "", context.Cause(serving)
	}
}

// leave waits until the workers have stopped, but not for a server that holds up an interruption.
func (r *Run) leave(a *activities, stopped <-chan struct{}) {
	silence.Lasts(partingPatience, stopped, r.client.contact.answers.Load, func() bool {
		return a.busy.Busy() || !errors.Is(context.Cause(a.serving), context.Canceled)
	})
}

type ending struct {
	why string
	err error
}

// startWorkers polls the plan's two queues. stop returns once the running trials have ended.
func (r *Run) startWorkers(ctx context.Context, a *activities) (stop func(), err error) {
	options := worker.Options{
		MaxHeartbeatThrottleInterval: r.Plan.Heartbeat / beatsPerTimeout,
		WorkerStopTimeout:            longestActivity,
		OnFatalError:                 a.quit,
		// Trials that fill the machine may starve a workflow for longer than the default second.
		DeadlockDetectionTimeout: time.Minute,
	}
	controlling, endControl := context.WithCancel(context.WithoutCancel(ctx))
	control, err := r.startWorker(ctx, func() worker.Worker {
		options := options
		options.MaxConcurrentActivityExecutionSize, options.BackgroundActivityContext = mostProposing, controlling
		options.WorkerStopTimeout = 10 * time.Second
		w := worker.New(r.client.temporal, r.Plan.queue(), options)
		registerWorkflows(w)
		w.RegisterActivityWithOptions(a.propose, activity.RegisterOptions{Name: proposeActivity})
		w.RegisterActivityWithOptions(a.record, activity.RegisterOptions{Name: recordActivity})
		return w
	})
	if err != nil {
		endControl()
		return nil, err
	}
	stopControl := func() {
		endControl()
		control.Stop()
	}
	trials, err := r.startWorker(ctx, func() worker.Worker {
		options.MaxConcurrentActivityExecutionSize, options.DisableWorkflowWorker = a.Slots, true
		w := worker.New(r.client.temporal, r.Plan.trialQueue(), options)
		w.RegisterActivityWithOptions(a.evaluate, activity.RegisterOptions{Name: evaluateActivity})
		return w
	})
	if err != nil {
		stopControl()
		return nil, err
	}
	return func() {
		go func() {
			defer close(a.left)
			stopControl()
		}()
		trials.Stop()
		<-a.left
	}, nil
}

func (r *Run) startWorker(ctx context.Context, build func() worker.Worker) (started worker.Worker, err error) {
	err = r.client.persist(ctx, func(context.Context) error {
		started = build()
		return started.Start()
	})
	return started, err
}
