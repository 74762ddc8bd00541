package prune

import (
	"math"
	"slices"
	"testing"

	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// curveOf numbers reports from step 1.
func curveOf(values ...float64) (reports []ledger.Interim) {
	for i, value := range values {
		reports = append(reports, ledger.Interim{Step: float64(i + 1), Value: value})
	}
	return reports
}

func curvesOf(objective spec.Objective, all ...[]float64) curves {
	objective.Name = "y"
	c := curves{objective: objective}
	for _, values := range all {
		final := values[len(values)-1]
		c.complete = append(c.complete, curve{best: c.bestSoFar(curveOf(values...)), final: final})
		if c.best == nil || ledger.Loss(objective, final) < ledger.Loss(objective, *c.best) {
			c.best = &final
		}
	}
	return c
}

// withPruned adds pruned trials, numbered from 1.
func withPruned(c curves, all ...[]float64) curves {
	for i, values := range all {
		c.pruned = append(c.pruned, curve{number: i + 1, best: c.bestSoFar(curveOf(values...))})
	}
	return c
}

func TestWhenATrialIsPruned(t *testing.T) {
	least, most, five := spec.Objective{}, spec.Objective{Maximize: true}, spec.Objective{Match: new(5.0)}
	steady, idle := []float64{3, 2, 1.5, 1}, []float64{9, 9, 9, 9}
	for name, test := range map[string]struct {
		curves
		reports []float64
		want    int // the step, or 0 for never
	}{
		"behind, but not at its first report": {curvesOf(least, steady), []float64{5, 4, 3, 2}, 2},
		"ahead":                               {curvesOf(least, steady), []float64{2, 1.9, 1.4, 1.3}, 0},
		"behind, but catching up":             {curvesOf(least, steady), []float64{60, 4, 1.4, 1.3}, 0},
		"catching up, and then no more":       {curvesOf(least, steady), []float64{60, 4, 3.9, 3.8}, 3},
		"second of many":                      {withPruned(curvesOf(least, steady), slices.Repeat([][]float64{{9, 9}}, 9)...), []float64{5, 4, 3, 2}, 0},
		"third of many":                       {withPruned(curvesOf(least, steady), append(slices.Repeat([][]float64{{9, 9}}, 8), []float64{3, 2.5})...), []float64{5, 4, 3, 2}, 3},
		"a spike":                             {curvesOf(least, steady), []float64{1.4, 50, 50, 50}, 0},
		"at its last report":                  {curvesOf(least, steady), []float64{2, 1, 1, 9}, 0},
		"a late drop has been seen":           {curvesOf(least, steady, []float64{9, 9, 9, 1.1}), []float64{5, 5, 5, 5}, 0},
		"as fast as the best, among the idle": {curvesOf(least, []float64{9, 9, 9, 1}, idle, idle, idle), []float64{8, 8, 8, 8}, 0},
		"already below a best that rose":      {curvesOf(least, []float64{1, 1, 1, 3}), []float64{2, 2, 2, 2}, 0},
		"none is complete":                    {curvesOf(least), []float64{5, 5, 5, 5}, 0},
		"behind, as maximised":                {curvesOf(most, []float64{1, 2, 3, 4}), []float64{1, 1.5, 2, 2}, 2},
		"catching up, as maximised":           {curvesOf(most, []float64{1, 2, 3, 4}), []float64{-2, 1.5, 3.1, 3.2}, 0},
		"on its way to pass a target":         {curvesOf(five, []float64{1, 3, 4, 4.9}), []float64{-9, 2, 3.9, 4}, 0},
		"far from a target":                   {curvesOf(five, []float64{1, 3, 4, 4.9}), []float64{0, 0.1, 0.2, 0.3}, 2},
		"last, but not in the first 8%":       {curvesOf(least, slices.Repeat([][]float64{slices.Repeat([]float64{1}, 50)}, 9)...), slices.Repeat([]float64{9}, 50), 5},
	} {
		reports := curveOf(test.reports...)
		if got := slices.IndexFunc(reports, func(r ledger.Interim) bool { return test.shouldPrune(reports[:int(r.Step)]) }) + 1; got != test.want {
			t.Errorf("%s: pruned at step %d", name, got)
		}
	}
}

func TestForecastGoesPartOfTheWayAlongAPowerLaw(t *testing.T) {
	var law []float64
	for step := 1.0; step <= 50; step++ {
		law = append(law, 3*math.Pow(step, -0.7))
	}
	c := curvesOf(spec.Objective{}, law)
	for _, made := range []int{4, 5, 49} {
		s, _ := c.stageAt(float64(made))
		if got, want := c.forecast(c.complete[0], s), law[made-1]*math.Cbrt(law[49]/law[made-1]); math.Abs(got-want) > 1e-12 {
			t.Errorf("after %d reports, got %v, want %v", made, got, want)
		}
	}
}

func TestEstimateKeepsItsRankAmongTrialsThatWentFurther(t *testing.T) {
	// The first two change places, and the quantileMap pairs 4 with 1, 6 with 3, and 8 with 6.
	c := withPruned(curvesOf(spec.Objective{}, []float64{4, 4, 4, 3}, []float64{6, 6, 6, 1}, []float64{8, 8, 8, 6}),
		[]float64{5, 5}, []float64{2, 2}, []float64{12, 12, 12}, []float64{20, 20}, []float64{9, 9}, []float64{40, 5}, []float64{7})
	estimates := c.estimates()
	for number, want := range map[int]float64{1: 2, 2: 1, 3: 9, 4: 15, 5: 6.75, 6: 1} {
		if got, known := estimates[number]; !known || math.Abs(got-want) > 1e-12 {
			t.Errorf("trial %d: got %v, want %v", number, got, want)
		}
	}
	if got, known := estimates[7]; known {
		t.Errorf("one report is too few, and gave %v", got)
	}
}
