package schedule

import (
	"context"
	"reflect"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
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
	pruning.Seed, pruning.PruneStep, pruning.Options.Initial = new(int64(3)), "epoch", new(6)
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
