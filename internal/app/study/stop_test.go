package study

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
)

func TestEachRuleEndsTheSearchAndSaysWhy(t *testing.T) {
	// Trial 2 would meet any target, but is not feasible.
	readings := []float64{5, 4, 0, 4, 3, 3, 3, 3, 3, 3}
	for why, test := range map[string]struct {
		Stop
		trials int
	}{
		"y reached its target of 3":                   {Stop{Target: new(3.0)}, 5},
		"no better reading in the last 3 of 8 trials": {Stop{Patience: new(3)}, 8},
		"the time limit of 0s has passed":             {Stop{After: new(time.Duration(0))}, 0},
		"the budget of 10 is spent":                   {Stop{Target: new(2.0), Patience: new(6), After: new(time.Hour)}, 10},
	} {
		constrained := unitLine
		constrained.Options.Constraints, constrained.Options.Policy.Name = []string{"gb >= 1"}, "random"
		s := begin(t, newPath(t), constrained)
		got, err := s.Run(t.Context(), RunOptions{Budget: 10, Workers: 1, Stop: test.Stop, Observer: &recorder{},
			Evaluate: func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
				return runner.Outcome{Results: lode.Results{"y": readings[attempt.Trial], "gb": readings[attempt.Trial]}}, nil
			}})
		if check(t, err); got != why || len(trialsOf(t, s)) != test.trials {
			t.Errorf("%s: got %q after %d trials", why, got, len(trialsOf(t, s)))
		}
	}
}

func TestSearchEndsWhenLittleGainIsLeft(t *testing.T) {
	if testing.Short() {
		t.Skip("draws many functions")
	}
	const least = 1e-3
	for _, sign := range []float64{1, -1} {
		plane := Definition{Name: "plane", Space: lode.Space{lode.Real("a", 0, 1), lode.Real("b", 0, 1)}, Seed: new(int64(1))}
		plane.Options.Objectives, plane.Options.Initial = []lode.Objective{{Name: "y", Maximize: sign < 0}}, new(12)
		seen := &recorder{}
		why, err := begin(t, newPath(t), plane).Run(t.Context(), RunOptions{Budget: 40, Workers: 1, Stop: Stop{Gain: new(least)}, Observer: seen,
			Evaluate: func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
				a, b := attempt.Params["a"].Float()-0.3, attempt.Params["b"].Float()-0.8
				return measured(sign * 10 * (a*a + b*b))
			}})
		if check(t, err); !strings.Contains(why, "further gain") || sign**seen.progress.Best > 5*least {
			t.Errorf("%s, with %v after %d trials", why, *seen.progress.Best, seen.progress.Complete)
		}
	}
}

func TestTimedTrialsStartInRounds(t *testing.T) {
	const workers = 3
	s := begin(t, newPath(t), unitLine)
	var rounds [2]sync.WaitGroup
	rounds[0].Add(workers)
	rounds[1].Add(workers)
	_, err := s.Run(t.Context(), RunOptions{Budget: 2 * workers, Workers: workers, Timed: true, Observer: &recorder{},
		Evaluate: func(ctx context.Context, attempt runner.Attempt) (runner.Outcome, error) {
			round := attempt.Trial / workers
			before, err := s.Trials(ctx)
			rounds[round].Done()
			rounds[round].Wait()
			time.Sleep(time.Duration(attempt.Slot) * 20 * time.Millisecond) // Others finish meanwhile.
			after, _ := s.Trials(ctx)
			if want := (round + 1) * workers; err != nil || len(before) != want || len(after) != want {
				t.Errorf("while trial %d ran, %d trials became %d", attempt.Trial, len(before), len(after))
			}
			return measured(attempt.Params["x"].Float())
		}})
	check(t, err)
}

func TestLostAttemptsTeachNothing(t *testing.T) {
	s := begin(t, newPath(t), unitLine)
	runTo(t, s, 2, func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
		return runner.Outcome{Failure: "broke", Lost: attempt.Trial == 0}, nil
	})
	if known := s.history.engineTrials(); known[0].State != lode.Canceled || known[1].State != lode.Failed || trialsOf(t, s)[0].State != lode.Failed {
		t.Errorf("the optimiser knows %+v", known)
	}
}
