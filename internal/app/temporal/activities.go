package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/silence"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/ledger"
)

// beatsPerTimeout is how often an activity reports within Plan.Heartbeat. Left alone, the SDK would
// throttle that to once in 0.8 of it, and a short outage could then pass for a death.
const beatsPerTimeout = 12

// activities does a plan's work in one process.
type activities struct {
	Work
	plan Plan
	// trials ends the running trials.
	trials context.Context
	slots  chan int
	// quit makes the worker leave, once its trials have finished.
	quit func(error)
	// serving ends when the worker starts to leave, and left is closed once it takes nothing but trials.
	serving context.Context
	left    chan struct{}
	// busy counts the activities that are at work on the study.
	busy silence.Gauge
}

func (a *activities) propose(ctx context.Context, asked proposing) (proposal, error) {
	defer a.beat(ctx)()
	defer a.busy.Begin()()
	lane := schedule.Lane{
		Mark:   store.Mark{Group: a.plan.ID, Lane: asked.Lane},
		Budget: a.plan.Budget, Stop: a.Stop, Elapsed: asked.Elapsed, FailedBefore: a.plan.FailedBefore,
	}
	if asked.Confirming { // It takes over whatever the lanes of the search left.
		lane.Confirm, lane.Mark.Group = a.plan.Confirm, a.plan.ID+"-confirm"
	}
	number, over, err := schedule.Queue(ctx, a.Study, lane)
	if errors.Is(err, schedule.ErrAllFailed) || errors.Is(err, lode.ErrInvalid) {
		err = sdk.NewNonRetryableApplicationError(err.Error(), "", nil)
	} else if err != nil && ctx.Err() == nil {
		a.Observer.Notice("warning: no trial could be proposed: " + err.Error())
	}
	return proposal{number, over}, err
}

// evaluate does not end with its context, which the SDK cancels when it cannot reach Temporal. The trial's
// lease says whether the attempt still counts, and [Run.Serve] ends it when the study is canceled.
func (a *activities) evaluate(ctx context.Context, number int) (*ledger.Outcome, error) {
	defer a.beat(ctx)()
	done := a.busy.Begin()
	slot := <-a.slots
	defer func() { a.slots <- slot }()
	unstored, err := schedule.Attempt(a.trials, a.Study, number, slot, a.Evaluate, a.Observer)
	if err != nil && !errors.Is(err, context.Canceled) {
		// It would only spoil the next trial too. A worker that is leaving already must still show it, as it may hold a result.
		if a.quit(err); !errors.Is(context.Cause(a.serving), err) {
			a.Observer.Notice(err.Error())
		}
	}
	if done(); a.serving.Err() != nil {
		<-a.left // The lane's next task could go to a poll that is being closed, and would have to time out.
	}
	return unstored, nil
}

func (a *activities) record(ctx context.Context, number int, outcome ledger.Outcome) error {
	defer a.beat(ctx)()
	defer a.busy.Begin()()
	return schedule.Record(ctx, a.Study, number, outcome)
}

// beat sends heartbeats until stop is called.
func (a *activities) beat(ctx context.Context) (stop func()) {
	ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		for beats := time.Tick(a.plan.Heartbeat / beatsPerTimeout); ; {
			select {
			case <-ctx.Done():
				return
			case <-beats:
				activity.RecordHeartbeat(context.WithoutCancel(ctx))
			}
		}
	}()
	return stop
}
