package schedule

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/study"
)

var studies = flag.Int("studies", 20, "how many seeded studies of each kind count the claims of a gain")

func withBaseline(x float64, seed int64) study.Definition {
	definition := unitLine
	definition.Baseline, definition.Seed = lode.Params{"x": lode.Number(x)}, &seed
	return definition
}

func confirmed(t *testing.T, s *study.Study, budget, pairs int, evaluate Evaluate) confirm.Comparison {
	t.Helper()
	_, err := Run(t.Context(), s, Options{Budget: budget, Workers: 1, Confirm: pairs, Evaluate: evaluate, Observer: &recorder{}})
	check(t, err)
	best, err := s.Best(t.Context())
	check(t, err)
	comparison, err := s.Compare(t.Context(), best)
	check(t, err)
	return comparison
}

// The baseline lies in the space, and the optimum is better by a depth of noise deviations.
func TestGainIsClaimedOnlyWhereThereIsOne(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole studies")
	}
	for _, depth := range []float64{0, 3} {
		claims := 0
		for seed := range *studies {
			random := rand.New(rand.NewPCG(uint64(seed), uint64(depth)))
			s := begin(t, newPath(t), withBaseline(0.9, int64(seed)))
			comparison := confirmed(t, s, 20, 10, func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
				offset := (attempt.Params["x"].Float() - 0.3) / 0.6
				return measured(depth*offset*offset + random.NormFloat64())
			})
			if comparison.Gains["y"].Proven() {
				claims++
			}
			check(t, s.Store.Close())
		}
		t.Logf("with a true gain of %v deviations, %d of %d studies claim one", depth, claims, *studies)
		if depth == 0 && 20*claims > *studies || depth > 0 && 10*claims < 9**studies {
			t.Error("that is over 5% of false claims, or under 90% of true ones")
		}
	}
}

func TestDriftIsNoGain(t *testing.T) {
	comparison := confirmed(t, begin(t, newPath(t), withBaseline(2, 1)), 3, 10, func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
		return measured(-float64(attempt.Trial))
	})
	if gain := comparison.Gains["y"]; gain.Pairs != 10 || math.Abs(gain.Mean) > 1e-12 {
		t.Errorf("got %+v", gain)
	}
}

func TestConfirmationResumesAndCountsFailures(t *testing.T) {
	path := newPath(t)
	ctx, interrupt := context.WithCancel(t.Context())
	evaluate := func(running context.Context, attempt runner.Attempt) (runner.Outcome, error) {
		switch attempt.Trial {
		case 3:
			return runner.Outcome{Failure: "broke"}, nil
		case 6:
			interrupt()
		}
		return runner.Outcome{Results: lode.Results{"y": attempt.Params["x"].Float()}}, running.Err()
	}
	_, err := Run(ctx, begin(t, path, withBaseline(2, 1)), Options{Budget: 3, Workers: 2, Confirm: 4, Evaluate: evaluate, Observer: &recorder{}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	s := begin(t, path, withBaseline(2, 1))
	got := confirmed(t, s, 3, 4, evaluate)
	if got.Pairs != 4 || got.BaselineFailures != 1 || got.WinnerFailures != 0 || got.Gains["y"].Pairs != 3 || len(trialsOf(t, s)) != 11 {
		t.Errorf("got %+v from %d trials", got, len(trialsOf(t, s)))
	}
	if edited := confirmed(t, begin(t, path, withBaseline(3, 1)), 3, 0, evaluate); edited.Pairs != 0 {
		t.Errorf("against another baseline, got %+v", edited)
	}
}
