package schedule

import (
	"context"
	"reflect"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

func learning(_ context.Context, attempt runner.Attempt) (outcome runner.Outcome, _ error) {
	offset := attempt.Params["x"].Float() - 0.3
	for step := 1.0; step <= 5; step++ {
		outcome.Curves = map[string][]lode.Interim{"y": append(outcome.Curves["y"], lode.Interim{Step: step, Value: 1/step + offset*offset})}
		if outcome.Pruned = attempt.ShouldPrune(outcome.Curves); outcome.Pruned {
			return outcome, nil
		}
	}
	outcome.Results = lode.Results{"y": outcome.Curves["y"][4].Value}
	return outcome, nil
}

func TestPrunedTrialsInformTheModelAndKeepTheirLastReport(t *testing.T) {
	pruning := unitLine
	pruning.Seed, pruning.Options.Prune, pruning.Options.Initial = new(int64(3)), "epoch", new(6)
	unbroken, path := begin(t, newPath(t), pruning), newPath(t)
	seen := runTo(t, unbroken, 10, learning)
	for budget := range 11 {
		runTo(t, begin(t, path, pruning), budget, learning)
	}
	trials := trialsOf(t, unbroken)
	if resumed := trialsOf(t, begin(t, path, pruning)); !reflect.DeepEqual(resumed, trials) {
		t.Errorf("got %+v\nwant %+v", resumed, trials)
	}
	fit, err := unbroken.Fit(t.Context())
	if check(t, err); seen.progress.Pruned == 0 || fit.Results != 10 {
		t.Errorf("the model has %d results after %+v", fit.Results, seen.progress)
	}
	for _, trial := range trials {
		if curve := trial.Curves["y"]; trial.Results["y"] != curve[len(curve)-1].Value || (len(curve) == 5) != (trial.State == lode.Complete) {
			t.Errorf("stored %+v", trial)
		}
	}
}

// front is a way to ask, report on the way, and tell.
type front struct {
	ask    func() lode.Trial
	report func(number int, results lode.Results) (prune bool, err error)
	tell   func(number int, results lode.Results) error
	trials func() []lode.Trial
}

func TestEveryFrontPrunesAsARunDoes(t *testing.T) {
	const budget = 14
	pruning := unitLine
	pruning.Seed, pruning.Options.Seed, pruning.Options.Prune, pruning.Options.Initial = new(int64(3)), 3, "epoch", new(8)
	ran, told := begin(t, newPath(t), pruning), begin(t, newPath(t), pruning)
	if seen := runTo(t, ran, budget, learning); seen.progress.Pruned == 0 {
		t.Fatal("nothing was pruned")
	}
	optimizer, err := lode.New(pruning.Space, pruning.Options)
	check(t, err)
	for name, f := range map[string]front{
		"Go": {
			func() lode.Trial {
				trial, err := optimizer.Ask(t.Context())
				check(t, err)
				return trial
			}, optimizer.Report, optimizer.TellResults, optimizer.Trials,
		},
		"ask and tell": {
			func() lode.Trial {
				answer, err := told.Ask(t.Context(), study.Batch{Count: 1}, "")
				check(t, err)
				return answer.Trials[0]
			},
			func(number int, results lode.Results) (bool, error) {
				trial, err := told.Interim(t.Context(), ledger.Report{Number: number, Results: results})
				return trial.State == lode.Pruned, err
			},
			func(number int, results lode.Results) error {
				_, err := told.Tell(t.Context(), ledger.Report{Number: number, State: lode.Complete, Results: results})
				return err
			},
			func() []lode.Trial { return trialsOf(t, told) },
		},
	} {
		for range budget {
			trial := f.ask()
			outcome, _ := learning(t.Context(), runner.Attempt{Params: trial.Params, ShouldPrune: func(curves map[string][]lode.Interim) bool {
				last := curves["y"][len(curves["y"])-1]
				prune, err := f.report(trial.Number, lode.Results{"epoch": last.Step, "y": last.Value})
				check(t, err)
				return prune
			}})
			if !outcome.Pruned {
				check(t, f.tell(trial.Number, outcome.Results))
			}
		}
		if got, want := f.trials(), trialsOf(t, ran); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v\nand a run %+v", name, got, want)
		}
	}
}
