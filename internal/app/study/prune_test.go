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
		c.complete = append(c.complete, course{standings: c.bestSoFar(nil, curveOf(values...)...), final: final})
		if c.best == nil || Loss(objective, final) < Loss(objective, *c.best) {
			c.best = &final
		}
	}
	return c
}

// withPruned adds pruned trials, numbered from 1.
func withPruned(c courses, curves ...[]float64) courses {
	for i, values := range curves {
		c.pruned = append(c.pruned, course{number: i + 1, standings: c.bestSoFar(nil, curveOf(values...)...)})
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
		"behind, but catching up":             {coursesOf(least, steady), []float64{60, 4, 1.4, 1.3}, 0},
		"catching up, and then no more":       {coursesOf(least, steady), []float64{60, 4, 3.9, 3.8}, 3},
		"second of many":                      {withPruned(coursesOf(least, steady), slices.Repeat([][]float64{{9, 9}}, 9)...), []float64{5, 4, 3, 2}, 0},
		"third of many":                       {withPruned(coursesOf(least, steady), append(slices.Repeat([][]float64{{9, 9}}, 8), []float64{3, 2.5})...), []float64{5, 4, 3, 2}, 3},
		"a spike":                             {coursesOf(least, steady), []float64{1.4, 50, 50, 50}, 0},
		"at its last report":                  {coursesOf(least, steady), []float64{2, 1, 1, 9}, 0},
		"a late drop has been seen":           {coursesOf(least, steady, []float64{9, 9, 9, 1.1}), []float64{5, 5, 5, 5}, 0},
		"as fast as the best, among the idle": {coursesOf(least, []float64{9, 9, 9, 1}, idle, idle, idle), []float64{8, 8, 8, 8}, 0},
		"already below a best that rose":      {coursesOf(least, []float64{1, 1, 1, 3}), []float64{2, 2, 2, 2}, 0},
		"none is complete":                    {coursesOf(least), []float64{5, 5, 5, 5}, 0},
		"behind, as maximised":                {coursesOf(most, []float64{1, 2, 3, 4}), []float64{1, 1.5, 2, 2}, 2},
		"catching up, as maximised":           {coursesOf(most, []float64{1, 2, 3, 4}), []float64{-2, 1.5, 3.1, 3.2}, 0},
		"on course to pass a target":          {coursesOf(five, []float64{1, 3, 4, 4.9}), []float64{-9, 2, 3.9, 4}, 0},
		"far from a target":                   {coursesOf(five, []float64{1, 3, 4, 4.9}), []float64{0, 0.1, 0.2, 0.3}, 2},
		"last, but not in the first 8%":       {coursesOf(least, slices.Repeat([][]float64{slices.Repeat([]float64{1}, 50)}, 9)...), slices.Repeat([]float64{9}, 50), 5},
	} {
		if got := slices.IndexFunc(curveOf(test.reports...), test.judge()) + 1; got != test.want {
			t.Errorf("%s: pruned at step %d", name, got)
		}
	}
}

func TestOutlookGoesPartOfTheWayAlongAPowerLaw(t *testing.T) {
	var law []float64
	for step := 1.0; step <= 50; step++ {
		law = append(law, 3*math.Pow(step, -0.7))
	}
	c := coursesOf(lode.Objective{}, law)
	for _, made := range []int{4, 5, 49} {
		s, _ := c.stageAt(float64(made))
		if got, want := c.outlook(c.complete[0], s), law[made-1]*math.Cbrt(law[49]/law[made-1]); math.Abs(got-want) > 1e-12 {
			t.Errorf("after %d reports, got %v, want %v", made, got, want)
		}
	}
}

func TestEstimateKeepsItsRankAmongTrialsThatWentFurther(t *testing.T) {
	// The first two change places, and the ladder pairs 4 with 1, 6 with 3, and 8 with 6.
	c := withPruned(coursesOf(lode.Objective{}, []float64{4, 4, 4, 3}, []float64{6, 6, 6, 1}, []float64{8, 8, 8, 6}),
		[]float64{5, 5}, []float64{2, 2}, []float64{12, 12, 12}, []float64{20, 20}, []float64{9, 9}, []float64{40, 5}, []float64{7})
	estimates := c.estimates()
	for number, want := range map[int]float64{1: 2, 2: 1, 3: 9, 4: 15, 5: 6.75, 6: 1} {
		got := c.withEstimate(lode.Trial{Number: number, State: lode.Pruned}, estimates)
		if got.State != lode.Pruned || math.Abs(got.Results["y"]-want) > 1e-12 {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
	// One report is too few, and another tool's pruned trial has no curve but its last report for a value.
	for _, number := range []int{7, 8} {
		if got := c.withEstimate(lode.Trial{Number: number, State: lode.Pruned, Results: lode.Results{"y": 9}}, estimates); got.State != lode.Failed || got.Results != nil {
			t.Errorf("got %+v", got)
		}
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
