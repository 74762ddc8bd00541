package temporal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
)

// pollLife is longer than a worker's poll, which is a minute. Temporal lists a dead worker for five.
const pollLife = 90 * time.Second

// ErrCanceled means that the study's workflow was canceled or terminated.
var ErrCanceled = errors.New("the run was canceled; its trials are kept, and `lode run` resumes it")

// Run is a study's workflow.
type Run struct {
	Plan Plan

	client *Client
	runID  string
}

// Find returns the run of a study, or nil if none is under way.
func (c *Client) Find(ctx context.Context, study string) (found *Run, err error) {
	err = c.persist(ctx, func(ctx context.Context) error {
		described, err := c.temporal.DescribeWorkflow(ctx, workflowID(study), "")
		if is[*serviceerror.NotFound](err) {
			return nil
		}
		if err != nil || described.Status != enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
			return err
		}
		found = &Run{client: c, runID: described.WorkflowExecution.RunID}
		if described.GetMemoValue(planMemo, &found.Plan) != nil || found.Plan.ID == "" {
			return fmt.Errorf("the workflow %s is not lode's", workflowID(study))
		}
		return nil
	})
	return found, err
}

// Await returns the run of a study once there is one. If it has to wait, it first calls waiting.
func (c *Client) Await(ctx context.Context, study string, waiting func()) (*Run, error) {
	for first := true; ; first = false {
		// Credentials that were once taken may be renewed.
		if found, err := c.Find(ctx, study); found != nil || err != nil && (first || !errors.Is(err, errRefused)) {
			return found, err
		}
		if first {
			waiting()
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
}

// Start starts a plan, under a new ID. If its study has a run by now, it returns that one instead.
func (c *Client) Start(ctx context.Context, plan Plan) (*Run, error) {
	plan.ID = rand.Text()
	for {
		var started client.WorkflowRun
		err := c.persist(ctx, func(ctx context.Context) (err error) {
			started, err = c.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
				ID: workflowID(plan.Name), TaskQueue: plan.queue(), Memo: map[string]any{planMemo: plan},
				WorkflowExecutionErrorWhenAlreadyStarted: true,
			}, studyWorkflow, phase{Plan: plan})
			return err
		})
		if err == nil {
			return &Run{plan, c, started.GetRunID()}, nil
		} else if !is[*serviceerror.WorkflowExecutionAlreadyStarted](err) {
			return nil, err
		}
		if found, err := c.Find(ctx, plan.Name); found != nil || err != nil {
			return found, err
		}
	}
}

// Cancel ends the run of a study, and reports whether there was one. It terminates the
// workflow, as a request to cancel would wait for a worker to hear it.
func (c *Client) Cancel(ctx context.Context, study string) (bool, error) {
	found, err := c.Find(ctx, study)
	if found == nil || err != nil {
		return false, err
	}
	return true, c.persist(ctx, func(ctx context.Context) error {
		if err := c.temporal.TerminateWorkflow(ctx, workflowID(study), "", "lode cancel"); !is[*serviceerror.NotFound](err) {
			return err
		}
		return nil
	})
}

// Wait returns why the search ended, or ErrCanceled, or what made the run fail.
func (r *Run) Wait(ctx context.Context) (why string, err error) {
	for {
		err := r.client.temporal.GetWorkflow(ctx, workflowID(r.Plan.Name), r.runID).Get(ctx, &why)
		failure, failed := errors.AsType[*sdk.ApplicationError](err)
		switch {
		case err == nil:
			return why, nil
		case ctx.Err() != nil:
			return "", ctx.Err()
		case sdk.IsTerminatedError(err), sdk.IsCanceledError(err):
			return "", ErrCanceled
		case failed:
			return "", errors.New(failure.Message())
		case is[*serviceerror.NotFound](err):
			return "", errors.New("the Temporal server has forgotten the run; its trials are kept, and `lode run` resumes it")
		case is[*sdk.WorkflowExecutionError](err), is[*serviceerror.NamespaceNotFound](err):
			return "", r.client.explain(err)
		}
		if err := pause(ctx); err != nil { // A server that is going down or coming up gives errors of many kinds, and a key may be renewed.
			return "", err
		}
	}
}

// HasWorker reports whether any worker has lately asked for this run's work.
func (r *Run) HasWorker(ctx context.Context) (has bool, err error) {
	err = r.client.persist(ctx, func(ctx context.Context) error {
		queue, err := r.client.temporal.DescribeTaskQueue(ctx, r.Plan.queue(), enums.TASK_QUEUE_TYPE_WORKFLOW)
		has = slices.ContainsFunc(queue.GetPollers(), func(poller *taskqueue.PollerInfo) bool {
			return time.Since(poller.GetLastAccessTime().AsTime()) < pollLife
		})
		return err
	})
	return has, err
}
