package temporal

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/servertest"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type silent struct{}

func (silent) Advanced(ledger.Progress)     {}
func (silent) Finished(lode.Trial, string)  {}
func (silent) Confirmed(lode.Trial, string) {}
func (silent) Notice(string)                {}

// join opens a study as a new worker would.
func join(t *testing.T, path string) (Work, *store.Store) {
	t.Helper()
	db, err := store.Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	opened, err := study.Begin(t.Context(), db, study.Definition{
		Name: "line", Space: lode.Space{lode.Real("x", 0, 1)}, Baseline: lode.Params{"x": lode.Number(1)},
		Options: lode.Options{Objectives: []lode.Objective{{Name: "y"}}, Policy: lode.Policy{Name: "random"}},
	}, study.Refuse)
	check(t, err)
	return Work{Study: opened, Evaluate: slope, Observer: silent{}, Slots: 1}, db
}

func slope(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
	return runner.Outcome{Results: lode.Results{"y": attempt.Params["x"].Float()}}, nil
}

func TestOnAServer(t *testing.T) {
	server := servertest.StartTemporal(t)
	client, err := NewClient(server.Address, func(string) {})
	check(t, err)
	defer client.Close()
	t.Run("a whole run", func(t *testing.T) { testWholeRun(t, client) })
	t.Run("Temporal's own cancel", func(t *testing.T) { testCancel(t, client) })
}

// testWholeRun takes every branch of the workflows, so its histories are the ones to record.
func testWholeRun(t *testing.T, client *Client) {
	const budget = 32 // more than one history holds
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "study.db")
	run, err := client.Start(ctx, Plan{Name: "whole", Lanes: 3, Budget: budget, Confirm: 2, Heartbeat: 12 * time.Second})
	check(t, err)
	if again, err := client.Start(ctx, Plan{Name: "whole"}); err != nil || again.Plan.ID != run.Plan.ID {
		t.Fatalf("a second start gave %+v: %v", again, err)
	}

	// The first worker loses its database, and hands the result to Temporal.
	broken, db := join(t, path)
	broken.Evaluate = func(context.Context, runner.Attempt) (runner.Outcome, error) {
		return runner.Outcome{Results: lode.Results{"y": 7}}, db.Close()
	}
	if _, err := run.Serve(ctx, broken); err == nil || !strings.Contains(err.Error(), "could not be stored") {
		t.Fatalf("got %v", err)
	}

	// Two trials last until the third lane has run all the others, and so hold up neither it nor its new history.
	work, _ := join(t, path)
	slow, last := make(chan struct{}, 2), make(chan struct{})
	work.Slots, work.Evaluate = 3, func(ctx context.Context, attempt runner.Attempt) (runner.Outcome, error) {
		if attempt.Trial == budget-1 {
			time.AfterFunc(1500*time.Millisecond, func() { close(last) }) // by when its lane has slept
		} else if attempt.Trial > 2 {
			select {
			case slow <- struct{}{}:
				<-last
			default:
			}
		}
		return slope(ctx, attempt)
	}
	if why, err := run.Serve(ctx, work); why != "the budget of 32 is spent" || err != nil {
		t.Fatalf("it ended with %q: %v", why, err)
	}
	trials, err := work.Study.Trials(ctx)
	check(t, err)
	if len(trials) != budget+4 || slices.ContainsFunc(trials, func(trial lode.Trial) bool { return trial.State != lode.Complete }) {
		t.Errorf("stored %+v", trials)
	}

	histories := historiesOf(t, client, workflowID("whole"), run.runID)
	if len(histories) < 7 { // two phases, four lanes, and one that continued as new
		t.Errorf("%d histories", len(histories))
	}
	if *recordAs != "" {
		save(t, histories)
	}
}

// historiesOf returns the history of a workflow's run, and those of its children and successors.
func historiesOf(t *testing.T, client *Client, id, runID string) []*history.History {
	all := []*history.History{{}}
	for events := client.temporal.GetWorkflowHistory(t.Context(), id, runID, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		check(t, err)
		all[0].Events = append(all[0].Events, event)
		if child := event.GetChildWorkflowExecutionStartedEventAttributes().GetWorkflowExecution(); child != nil {
			all = append(all, historiesOf(t, client, child.GetWorkflowId(), child.GetRunId())...)
		} else if next := event.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId(); next != "" {
			all = append(all, historiesOf(t, client, id, next)...)
		}
	}
	if length := len(all[0].Events); length > longestHistory+50 {
		t.Errorf("%s has %d events", id, length)
	}
	return all
}

func testCancel(t *testing.T, client *Client) {
	run, err := client.Start(t.Context(), Plan{Name: "canceled", Lanes: 1, Budget: 1, Heartbeat: 12 * time.Second})
	check(t, err)
	work, _ := join(t, filepath.Join(t.TempDir(), "study.db"))
	work.Evaluate = func(ctx context.Context, _ runner.Attempt) (runner.Outcome, error) {
		if err := client.temporal.CancelWorkflow(t.Context(), workflowID("canceled"), ""); err != nil {
			t.Error(err)
		}
		<-ctx.Done()
		return runner.Outcome{}, ctx.Err()
	}
	if _, err := run.Serve(t.Context(), work); !errors.Is(err, ErrCanceled) {
		t.Errorf("got %v", err)
	}
	if trials, err := work.Study.Trials(t.Context()); err != nil || len(trials) != 1 || trials[0].State != lode.Pending {
		t.Errorf("stored %+v: %v", trials, err)
	}
}
