package study

import (
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
)

// curveOf numbers reports from step 1.
func curveOf(values ...float64) (curve []runner.Interim) {
	for i, value := range values {
		curve = append(curve, runner.Interim{Step: float64(i + 1), Value: value})
	}
	return curve
}

func coursesOf(objective lode.Objective, curves ...[]float64) courses {
	objective.Name = "y"
	c := courses{objective: objective}
	for _, values := range curves {
		final := values[len(values)-1]
		c.standings, c.finals = append(c.standings, c.bestSoFar(nil, curveOf(values...)...)), append(c.finals, final)
		if c.best == nil || loss(objective, final) < loss(objective, *c.best) {
			c.best = &final
		}
	}
	return c
}

func TestWhenATrialIsHopeless(t *testing.T) {
	least, most, five := lode.Objective{}, lode.Objective{Maximize: true}, lode.Objective{Match: new(5.0)}
	steady, idle := []float64{3, 2, 1.5, 1}, []float64{9, 9, 9, 9}
	for name, test := range map[string]struct {
		courses
		reports []float64
		want    int // the step, or 0 for never
	}{
		"behind, but not at its first report": {coursesOf(least, steady), []float64{5, 4, 3, 2}, 2},
		"ahead":                               {coursesOf(least, steady), []float64{2, 1.9, 1.4, 1.3}, 0},
		"behind, but catching up":             {coursesOf(least, steady), []float64{20, 4, 1.6, 1.5}, 0},
		"catching up, and then no more":       {coursesOf(least, steady), []float64{20, 4, 3.9, 3.8}, 3},
		"a spike":                             {coursesOf(least, steady), []float64{1.4, 50, 50, 50}, 0},
		"at its last report":                  {coursesOf(least, steady), []float64{2, 1, 1, 9}, 0},
		"a late drop has been seen":           {coursesOf(least, steady, []float64{9, 9, 9, 1.1}), []float64{5, 5, 5, 5}, 0},
		"as fast as the best, among the idle": {coursesOf(least, []float64{9, 9, 9, 1}, idle, idle, idle), []float64{8, 8, 8, 8}, 0},
		"already below a best that rose":      {coursesOf(least, []float64{1, 1, 1, 3}), []float64{2, 2, 2, 2}, 0},
		"none is complete":                    {coursesOf(least), []float64{5, 5, 5, 5}, 0},
		"behind, as maximised":                {coursesOf(most, []float64{1, 2, 3, 4}), []float64{1, 1.5, 2, 2}, 2},
		"catching up, as maximised":           {coursesOf(most, []float64{1, 2, 3, 4}), []float64{-2, 1.5, 2.9, 3}, 0},
		"on course to pass a target":          {coursesOf(five, []float64{1, 3, 4, 4.9}), []float64{-9, 2, 3.9, 4}, 0},
		"far from a target":                   {coursesOf(five, []float64{1, 3, 4, 4.9}), []float64{0, 0.1, 0.2, 0.3}, 2},
		"in the warm-up of a long curve":      {coursesOf(least, slices.Repeat([]float64{1}, 50)), slices.Repeat([]float64{9}, 50), 4},
	} {
		if got := slices.IndexFunc(curveOf(test.reports...), test.judge()) + 1; got != test.want {
			t.Errorf("%s: pruned at step %d", name, got)
		}
	}
}

func TestOwnPaceIsAPowerLaw(t *testing.T) {
	var law []float64
	for step := 1.0; step <= 50; step++ {
		law = append(law, 3*math.Pow(step, -0.7))
	}
	for _, made := range []int{2, 5, 49} {
		if got := atOwnPace(curveOf(law[:made]...), peer{standings: curveOf(law...), made: made}); math.Abs(got-law[49]) > 1e-12 {
			t.Errorf("after %d reports, got %v, want %v", made, got, law[49])
		}
	}
}

func TestEstimateFollowsItsOwnPaceAndTheNearestPeers(t *testing.T) {
	c := coursesOf(lode.Objective{}, []float64{2, 2, 1, 1}, []float64{6, 6, 3, 3}, []float64{8, 8, 6, 6}, []float64{10, 10, 11, 11})
	pruned := lode.Trial{State: lode.Pruned, Results: lode.Results{"y": 9}}
	if got := c.forEngine(pruned, curveOf(18, 9)); got.State != lode.Pruned || math.Abs(got.Results["y"]-(4.5+(4.5+6.75+10)/3)/2) > 1e-12 {
		t.Errorf("got %+v", got)
	}
	if got := c.forEngine(pruned, curveOf(9, 0.5)); got.State != lode.Pruned || got.Results["y"] != 1 {
		t.Errorf("a guess that would be the best gave %+v", got)
	}
	// Another tool's pruned trial has its last report for a value.
	if got := c.forEngine(pruned, nil); got.State != lode.Failed || got.Results != nil {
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
