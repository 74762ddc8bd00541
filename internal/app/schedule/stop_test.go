package schedule

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/study"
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
		got, err := Run(t.Context(), s, Options{Budget: 10, Workers: 1, Stop: test.Stop, Observer: &recorder{},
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
		plane := study.Definition{Name: "plane", Space: lode.Space{lode.Real("a", 0, 1), lode.Real("b", 0, 1)}, Seed: new(int64(1))}
		plane.Options.Objectives, plane.Options.Initial = []lode.Objective{{Name: "y", Maximize: sign < 0}}, new(12)
		seen := &recorder{}
		why, err := Run(t.Context(), begin(t, newPath(t), plane), Options{Budget: 40, Workers: 1, Stop: Stop{Gain: new(least)}, Observer: seen,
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
	_, err := Run(t.Context(), s, Options{Budget: 2 * workers, Workers: workers, Timed: true, Observer: &recorder{},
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

func TestOnlyALostAttemptTeachesNothing(t *testing.T) {
	two := unitLine
	two.Space = lode.Space{lode.Categories("x", "a", "b")}
	s := begin(t, newPath(t), two)
	runTo(t, s, 2, func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
		// The second reason is spelt as that of a lost trial is.
		return runner.Outcome{Failure: "lost 4 attempts: broke", Lost: attempt.Trial == 0}, nil
	})
	trials := trialsOf(t, s)
	left, _ := s.Suggest(t.Context(), study.Batch{Count: 2})
	if !trials[0].Lost || trials[1].Lost || len(left) != 1 || left[0].Params["x"] == trials[1].Params["x"] {
		t.Errorf("after %+v there is left %+v", trials, left)
	}
}

func TestStopRulesCountOnlyWhatCanBeRecommended(t *testing.T) {
	row := func(x, y float64) lode.Trial {
		return lode.Trial{State: lode.Complete, Params: lode.Params{"x": lode.Number(x)}, Results: lode.Results{"y": y}}
	}
	narrow := unitLine
	narrow.Options.Constraints = []string{"x <= 0.9"}
	for name, test := range map[string]struct {
		rows []lode.Trial
		stop Stop
	}{
		"a target met outside the bounds":     {[]lode.Trial{row(2, 0.01)}, Stop{Target: new(0.1)}},
		"a target met against a constraint":   {[]lode.Trial{row(0.95, 0.01)}, Stop{Target: new(0.1)}},
		"a reading outside that none betters": {[]lode.Trial{row(2, 0.01)}, Stop{Patience: new(2)}},
		"worse readings outside":              {[]lode.Trial{row(0.5, 9), row(2, 20), row(3, 20)}, Stop{Patience: new(2)}},
	} {
		s, seen := begin(t, newPath(t), narrow), &recorder{}
		_, err := importer.Import(t.Context(), s, test.rows)
		check(t, err)
		why, err := Run(t.Context(), s, Options{Budget: 6, Workers: 1, Stop: test.stop, Observer: seen,
			Evaluate: func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
				return measured(float64(8 - attempt.Trial))
			}})
		if check(t, err); why != "the budget of 6 is spent" || *seen.progress.Best != 3 {
			t.Errorf("%s: %s, with a best of %v", name, why, *seen.progress.Best)
		}
	}
}

func TestATargetIsReachedOnEnoughOfManyWorkloads(t *testing.T) {
	const workloads = 16
	many := study.Definition{Name: "many", Space: lode.Space{lode.Levels("x", 1, 2), {Name: "task", Min: 1, Max: workloads, Step: 1, Role: "workload"}}}
	many.Options.Start, many.Options.Policy.Name = []lode.Params{{"x": lode.Number(2)}}, "random"
	many.Options.Objectives = []lode.Objective{{Name: "y"}}
	s := begin(t, newPath(t), many)
	why, err := Run(t.Context(), s, Options{Budget: 2 * workloads, Workers: 1, Stop: Stop{Target: new(12.0)}, Observer: &recorder{},
		Evaluate: func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
			return runner.Outcome{Results: lode.Results{"y": attempt.Params["x"].Float() * attempt.Params["task"].Float()}}, nil // The averages are 8.5 and 17.
		}})
	if check(t, err); why != "y reached its target of 12" || len(trialsOf(t, s)) != workloads+12 {
		t.Errorf("got %q after %d trials", why, len(trialsOf(t, s)))
	}
}
