package temporal

import (
	"fmt"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/lode/lode/internal/ledger"
)

// A change to what these workflows do needs workflow.GetVersion, or the histories in testdata stop replaying.

const (
	// longestHistory, in events, is 25 trials: quick to replay, and far below the 10,240 at which Temporal warns.
	longestHistory = 300
	// mostAttempts bounds the tries of one activity, which Temporal would repeat for ever.
	mostAttempts = 10
	// longestActivity stands for no limit, as Temporal wants one. Heartbeats find a dead worker.
	longestActivity = 10 * 365 * 24 * time.Hour
	// longestPause is that of a lane which waits for the last trials of the others.
	longestPause = 30 * time.Second
)

// runStudy returns why the search ended. Continuing as new would abandon the trials in flight, or have to
// wait for the slowest, so each lane is a child that does so on its own. The first to find nothing left
// to do or to wait for ends the phase, and Temporal then terminates the others, which are idle.
func runStudy(ctx workflow.Context, p phase) (why string, err error) {
	lanes, name := p.Plan.Lanes, "lane"
	if p.Over != "" {
		lanes, name = 1, "confirm" // The runs of a pair follow each other.
	}
	first := workflow.NewSelector(ctx)
	for index := range lanes {
		ctx := workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WorkflowID: fmt.Sprintf("%s/%s-%d", p.Plan.queue(), name, index)})
		first.AddFuture(workflow.ExecuteChildWorkflow(ctx, laneWorkflow, lane{p, index, workflow.Now(ctx)}),
			func(ended workflow.Future) { err = ended.Get(ctx, &why) })
	}
	first.Select(ctx)
	switch {
	case p.Over != "":
		return p.Over, err
	case err == nil && p.Plan.Confirm > 0:
		return "", workflow.NewContinueAsNewError(ctx, studyWorkflow, phase{p.Plan, why})
	default:
		return why, err
	}
}

// runLane runs one trial after another, and returns why the search ended.
func runLane(ctx workflow.Context, l lane) (string, error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: longestActivity,
		HeartbeatTimeout:    l.Plan.Heartbeat / 3, // A proposal costs little to repeat.
		RetryPolicy:         &sdk.RetryPolicy{MaximumAttempts: mostAttempts, MaximumInterval: longestPause},
	})
	for pause := time.Second; workflow.GetInfo(ctx).GetCurrentHistoryLength() < longestHistory; {
		var next proposal
		err := workflow.ExecuteActivity(ctx, proposeActivity, proposing{l.Index, l.Over != "", workflow.Now(ctx).Sub(l.Began)}).Get(ctx, &next)
		switch {
		case err != nil, next.Over != "":
			return next.Over, err
		case next.Trial >= 0:
			err, pause = runTrial(ctx, l.Plan, next.Trial), time.Second
		default:
			err, pause = workflow.Sleep(ctx, pause), min(2*pause, longestPause)
		}
		if err != nil {
			return "", err
		}
	}
	return "", workflow.NewContinueAsNewError(ctx, laneWorkflow, l)
}

// runTrial has a trial evaluated. The worker stores the outcome itself, so that it does not depend on
// Temporal being up. One that the database did not take comes back here, so that it does not depend on that.
func runTrial(ctx workflow.Context, plan Plan, number int) error {
	var unstored *ledger.Outcome
	onSlot := workflow.WithHeartbeatTimeout(workflow.WithTaskQueue(ctx, plan.trialQueue()), plan.Heartbeat)
	err := workflow.ExecuteActivity(onSlot, evaluateActivity, number).Get(ctx, &unstored)
	if err != nil || unstored == nil {
		return err
	}
	return workflow.ExecuteActivity(ctx, recordActivity, number, *unstored).Get(ctx, nil)
}
