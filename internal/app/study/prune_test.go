package study

import (
	"context"
	"math"
	"reflect"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
)

// coursesOf makes trials of two steps each, from their first and final values.
func coursesOf(maximize bool, values ...[2]float64) courses {
	c := courses{objective: lode.Objective{Name: "y", Maximize: maximize}, best: math.Inf(1)}
	for _, v := range values {
		c.standings, c.finals = append(c.standings, []runner.Interim{{Step: 1, Value: v[0]}, {Step: 9, Value: v[1]}}), append(c.finals, v[1])
		c.best = min(c.best, loss(c.objective, v[1]))
	}
	return c
}

func TestWhatIsHopeless(t *testing.T) {
	steady := [][2]float64{{2, 1}, {3, 2}, {4, 3}}
	for name, test := range map[string]struct {
		courses
		step, value float64
		want        bool
	}{
		"behind":                      {coursesOf(false, steady...), 1, 5, true},
		"behind, between their steps": {coursesOf(false, steady...), 4, 5, true},
		"ahead":                       {coursesOf(false, steady...), 1, 1.5, false},
		"ahead, as maximised":         {coursesOf(true, steady...), 1, 5, false},
		"behind, as maximised":        {coursesOf(true, steady...), 1, 1.5, true},
		"too few peers":               {coursesOf(false, steady[:2]...), 1, 5, false},
		"before any had reported":     {coursesOf(false, steady...), 0, 5, false},
		"at the end":                  {coursesOf(false, steady...), 9, 5, false},
		"a slow start has paid off":   {coursesOf(false, append(steady, [2]float64{6, 0.5})...), 1, 5, false},
	} {
		if got := test.hopeless(runner.Interim{Step: test.step, Value: test.value}); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestNeitherASpikeNorTheWarmUpIsJudged(t *testing.T) {
	judge := coursesOf(false, [2]float64{2, 1}, [2]float64{3, 2}, [2]float64{4, 3}).judge()
	if judge(runner.Interim{Step: 1, Value: 1.5}) || judge(runner.Interim{Step: 2, Value: 50}) {
		t.Error("a spike was hopeless")
	}
	long := make([]runner.Interim, 100)
	for i := range long {
		long[i] = runner.Interim{Step: float64(i + 1), Value: 1}
	}
	c := courses{standings: [][]runner.Interim{long, long, long}, finals: []float64{1, 1, 1}, best: 1}
	if c.hopeless(runner.Interim{Step: 2, Value: 9}) || !c.hopeless(runner.Interim{Step: 10, Value: 9}) {
		t.Error("the warm-up does not end between 2% and 10% of the steps")
	}
}

func TestEstimateFollowsTheNearestPeers(t *testing.T) {
	c := coursesOf(false, [2]float64{2, 0}, [2]float64{6, 3}, [2]float64{8, 6}, [2]float64{10, 11})
	got := c.forEngine(lode.Trial{State: lode.Pruned, Results: lode.Results{"epoch": 1}}, []runner.Interim{{Step: 1, Value: 9}})
	if got.State != lode.Pruned || len(got.Results) != 1 || math.Abs(got.Results["y"]-(4.5+6.75+10)/3) > 1e-12 {
		t.Errorf("got %+v", got)
	}
	// Another tool's pruned trial has its last report for a value.
	if got := c.forEngine(lode.Trial{State: lode.Pruned, Results: lode.Results{"y": 9}}, nil); got.State != lode.Failed || got.Results != nil {
		t.Errorf("with no curve, got %+v", got)
	}
}

func learning(_ context.Context, attempt runner.Attempt) (outcome runner.Outcome, _ error) {
	offset := attempt.Params["x"].Float() - 0.3
	for step := 1.0; step <= 5; step++ {
		outcome.Curve = append(outcome.Curve, runner.Interim{Step: step, Value: 1/step + offset*offset})
		if outcome.Pruned = attempt.Hopeless(outcome.Curve[len(outcome.Curve)-1]); outcome.Pruned {
			return outcome, nil
		}
	}
	outcome.Results = lode.Results{"y": outcome.Curve[4].Value}
	return outcome, nil
}

func TestPrunedTrialsInformTheModelButHaveNoResult(t *testing.T) {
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
		if _, has := trial.Results["y"]; has != (trial.State == lode.Complete) {
			t.Errorf("stored %+v", trial)
		}
	}
}
