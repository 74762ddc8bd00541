package schedule

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

func laneOf(group string, index, budget int) Lane {
	return Lane{Mark: store.Mark{Group: group, Lane: index}, Budget: budget}
}

func wantQueued(t *testing.T, s *study.Study, lane Lane, want int, wantWhy string) {
	t.Helper()
	if number, why, err := Queue(t.Context(), s, lane); number != want || why != wantWhy || err != nil {
		t.Fatalf("lane %v got trial %d and %q, want %d and %q: %v", lane.Mark, number, why, want, wantWhy, err)
	}
}

func attemptOnce(t *testing.T, s *study.Study, number int, evaluate Evaluate) {
	t.Helper()
	_, err := Attempt(t.Context(), s, number, 0, evaluate, &recorder{})
	check(t, err)
}

func TestEachStepOfALaneMayRunTwice(t *testing.T) {
	path := newPath(t)
	s, other := begin(t, path, unitLine), begin(t, path, unitLine)
	first, second, third := laneOf("a", 0, 2), laneOf("a", 1, 2), laneOf("a", 2, 2)
	wantQueued(t, s, first, 0, "")
	wantQueued(t, other, first, 0, "")
	wantQueued(t, other, second, 1, "")
	wantQueued(t, s, third, -1, "")

	never := func(context.Context, runner.Attempt) (runner.Outcome, error) {
		t.Error("the trial ran twice")
		return measured(9)
	}
	attemptOnce(t, s, 0, func(context.Context, runner.Attempt) (runner.Outcome, error) {
		attemptOnce(t, s, 0, never)
		attemptOnce(t, other, 0, never)
		return measured(1)
	})
	attemptOnce(t, other, 0, never)
	for _, y := range []float64{2, 3} {
		check(t, Record(t.Context(), s, 1, ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": y}}))
	}
	wantQueued(t, s, third, -1, "the budget of 2 is spent")
	if trials := trialsOf(t, s); len(trials) != 2 || trials[0].Results["y"] != 1 || trials[1].Results["y"] != 2 {
		t.Errorf("stored %+v", trials)
	}
}

func TestLaneGetsNoSecondTrialWhileItsFirstRuns(t *testing.T) {
	path, lane := newPath(t), laneOf("a", 0, 5)
	s, other := begin(t, path, unitLine), begin(t, path, unitLine)
	wantQueued(t, s, lane, 0, "")
	attemptOnce(t, s, 0, func(context.Context, runner.Attempt) (runner.Outcome, error) {
		wantQueued(t, s, lane, -1, "")
		wantQueued(t, other, lane, -1, "")
		wantQueued(t, other, laneOf("a", 1, 5), 1, "")
		return measured(1)
	})
	wantQueued(t, other, lane, 2, "")
}

func TestTrialsOfACanceledRunComeFirst(t *testing.T) {
	s := begin(t, newPath(t), unitLine)
	wantQueued(t, s, laneOf("a", 0, 2), 0, "")
	wantQueued(t, s, laneOf("a", 1, 2), 1, "")
	wantQueued(t, s, laneOf("b", 1, 2), 0, "")
	if seen := runTo(t, s, 2, bowl); seen.progress.Complete != 2 {
		t.Errorf("a run on one machine came to %+v", seen.progress)
	}
}

func TestTrialThatKillsItsWorkersRunsOutOfAttempts(t *testing.T) {
	path, attempts := newPath(t), 0
	wantQueued(t, begin(t, path, unitLine), laneOf("a", 0, 1), 0, "")
	for range 6 {
		s := begin(t, path, unitLine)
		unstored, err := Attempt(t.Context(), s, 0, 0, func(context.Context, runner.Attempt) (runner.Outcome, error) {
			attempts++
			check(t, s.Store.Close())
			return measured(1)
		}, &recorder{})
		if (err != nil) != (unstored != nil) {
			t.Errorf("got %+v with %v", unstored, err)
		}
	}
	if trial := trialsOf(t, begin(t, path, unitLine))[0]; attempts != 4 || !trial.Lost {
		t.Errorf("after %d attempts it is %+v", attempts, trial)
	}
}

func TestLaneStopsWhenAllTrialsFail(t *testing.T) {
	s, lane := begin(t, newPath(t), unitLine), laneOf("a", 0, 50)
	for number := range maxFailures {
		wantQueued(t, s, lane, number, "")
		attemptOnce(t, s, number, func(context.Context, runner.Attempt) (runner.Outcome, error) {
			return runner.Outcome{Failure: "broke"}, nil
		})
	}
	if _, _, err := Queue(t.Context(), s, lane); !errors.Is(err, ErrAllFailed) || !strings.Contains(err.Error(), "broke") {
		t.Errorf("got %v", err)
	}
	lane.FailedBefore = maxFailures
	wantQueued(t, s, lane, maxFailures, "")
}
