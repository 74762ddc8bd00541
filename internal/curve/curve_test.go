package curve

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode/internal/normal"
)

var maximize = []Goal{{Objective: true}}

// lossCurve returns a loss at steps from 1, as a result to maximise.
func lossCurve(steps int, loss func(step float64) float64) (points []Point) {
	for step := range steps {
		points = append(points, Point{float64(step + 1), -loss(float64(step + 1))})
	}
	return points
}

func completed(x float64, curves ...[]Point) Trial {
	t := Trial{X: []float64{x}, Curves: curves}
	for _, points := range curves {
		t.Finals = append(t.Finals, points[len(points)-1].Value)
	}
	return t
}

// powerLaws returns complete trials whose losses fall to levels from 1 up.
func powerLaws(count int) (trials []Trial) {
	for i := range count {
		trials = append(trials, completed(math.Mod(float64(i)*0.618, 1), lossCurve(20, powerLaw(1+0.3*float64(i)))))
	}
	return trials
}

func powerLaw(level float64) func(float64) float64 {
	return func(step float64) float64 { return level * (1 + 1/step) }
}

// prunedAt returns the step at which a trial is pruned, or 0.
func prunedAt(s *Search, curves ...[]Point) float64 {
	t := Trial{X: []float64{0.5}, Curves: curves}
	for _, p := range curves[0] {
		if s.ShouldPrune(t.before(p.Step + 0.5)) {
			return p.Step
		}
	}
	return 0
}

func TestWhenATrialIsPruned(t *testing.T) {
	sigmoid := func(middle, end float64) func(float64) float64 {
		return func(step float64) float64 { return end + (4-end)/(1+math.Exp(4*(step-middle)/middle)) }
	}
	overfit := func(best, rise float64) func(float64) float64 {
		return func(step float64) float64 { return best + 1/step + rise*max(step-5, 0) }
	}
	drop := func(level float64) func(float64) float64 {
		return func(step float64) float64 { return level * (1 + 1/min(step, 3)) / (1 + math.Floor(step/15)) }
	}
	of := func(losses ...func(float64) float64) (trials []Trial) {
		for i, loss := range losses {
			trials = append(trials, completed(float64(i)/float64(len(losses)), lossCurve(20, loss)))
		}
		return trials
	}
	spiked := lossCurve(20, powerLaw(0.95))
	spiked[9].Value *= 5
	starters := of(sigmoid(2, 2.3), sigmoid(3, 2.2), sigmoid(1.5, 2.25))
	for name, test := range map[string]struct {
		known            []Trial
		reports          []Point
		earliest, latest float64 // 0 for never
	}{
		"none is complete":           {nil, lossCurve(20, powerLaw(9)), 0, 0},
		"far behind":                 {powerLaws(6), lossCurve(20, powerLaw(3)), 1, 1},
		"a little behind":            {powerLaws(6), lossCurve(20, powerLaw(1.15)), 2, 19},
		"ahead":                      {powerLaws(6), lossCurve(20, powerLaw(0.95)), 0, 0},
		"ahead, but for a spike":     {powerLaws(6), spiked, 0, 0},
		"ahead, and then stuck":      {powerLaws(6), lossCurve(20, func(s float64) float64 { return max(1.9/s, 1.4) }), 3, 6},
		"longer than any before":     {powerLaws(6), lossCurve(40, powerLaw(9))[19:], 0, 0},
		"a slow starter that wins":   {starters, lossCurve(20, sigmoid(6, 2.1)), 0, 0},
		"a fast starter that loses":  {starters, lossCurve(20, sigmoid(2, 2.5)), 3, 9},
		"ahead, and then overfits":   {of(overfit(1, 0), overfit(1.2, 0.01), overfit(1.1, 0)), lossCurve(20, overfit(0.9, 0.1)), 7, 12},
		"flat before a drop to come": {of(drop(1), drop(1.3), drop(1.6)), lossCurve(20, drop(0.97)), 0, 0},
	} {
		if got := prunedAt(NewSearch(maximize, test.known, []bool{false}), test.reports); got < test.earliest || got > test.latest {
			t.Errorf("%s: pruned at step %v", name, got)
		}
	}
}

func TestOtherResultsDecideToo(t *testing.T) {
	var known []Trial
	for i, trial := range powerLaws(6) { // The better the first result, the worse the second.
		known = append(known, completed(trial.X[0], trial.Curves[0], lossCurve(20, powerLaw(3-0.3*float64(i)))))
	}
	two := NewSearch([]Goal{{Objective: true}, {Objective: true}}, known, []bool{false})
	limited := NewSearch([]Goal{{Objective: true}, {Limits: &[2]float64{-2.6, math.Inf(1)}}}, known, []bool{false})
	match := NewSearch([]Goal{{Objective: true, Target: new(-1.8)}, {}}, known, []bool{false})
	for name, test := range map[string]struct {
		search        *Search
		first, second float64
		pruned        bool
	}{
		"best in the second objective": {two, 4, 1, false},
		"dominated":                    {two, 3, 4, true},
		"best, but infeasible":         {limited, 0.5, 5, true},
		"the best that is feasible":    {limited, 1.4, 2, false},
		"on its way to the target":     {match, 1.8 / 1.05, 1, false},
		"past the target":              {match, 0.7, 1, true},
	} {
		if at := prunedAt(test.search, lossCurve(20, powerLaw(test.first)), lossCurve(20, powerLaw(test.second))); (at > 0) != test.pruned {
			t.Errorf("%s: pruned at step %v", name, at)
		}
	}
}

// randomTrial returns a noisy power law with its own length and spacing of reports.
func randomTrial(rng *rand.Rand, steps int) Trial {
	x, power := rng.Float64(), 0.5+0.5*rng.Float64()
	level := 1 + x*x + 0.3*rng.Float64()
	points := lossCurve(steps, func(step float64) float64 { return (level + math.Pow(step, -power)) * (1 + 0.01*rng.NormFloat64()) })
	return completed(x, points)
}

func TestIntervalsHoldTheFinalValueAndNarrow(t *testing.T) {
	rng, widths := rand.New(rand.NewPCG(1, 2)), map[float64]float64{}
	var inside, all float64
	for range 20 {
		var known []Trial
		for range 8 {
			known = append(known, randomTrial(rng, 30+rng.IntN(20)))
		}
		s := NewSearch(maximize, known, []bool{false})
		for range 5 {
			whole := randomTrial(rng, 30+rng.IntN(20))
			for _, step := range []float64{1, 5, 20} {
				f := s.predict(Trial{X: whole.X, Curves: whole.before(step + 1).Curves})[0]
				if all++; math.Abs(f.chance(math.Inf(-1), whole.Finals[0])-0.5) < 0.45 {
					inside++
				}
				widths[step] += f.at(1) - f.at(-1)
			}
		}
	}
	if share := inside / all; share < 0.82 || share > 0.98 || widths[20] > 0.7*widths[1] {
		t.Errorf("%.0f%% lie in the 90%% intervals, whose widths are %v", 100*share, widths)
	}
}

func TestEstimatesAreRightAndSureWhereCurvesAreAlike(t *testing.T) {
	trials := powerLaws(5)
	for i := range 40 { // more than can be peers
		level, steps := 1.2+0.05*float64(i), 1+9*(i%2)
		trials = append(trials, Trial{X: []float64{0.5}, Curves: [][]Point{lossCurve(steps, powerLaw(level))}})
	}
	estimates := NewSearch(maximize, trials, []bool{false}).Estimates(0)
	if !math.IsNaN(estimates[0].Value) {
		t.Errorf("a complete trial has the estimate %v", estimates[0])
	}
	for i, e := range estimates[5:] {
		if want := -powerLaw(1.2 + 0.05*float64(i))(20); math.Abs(e.Value/want-1) > 0.05 || !(e.Doubt > 0 && e.Doubt < 0.01) {
			t.Errorf("curve %d would have ended at %v, and has %+v", i, want, e)
		}
	}
}

func TestAnEstimateFromReportsThatSayNothingIsInDoubt(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	var trials []Trial
	for range 12 {
		early, final := 1+rng.Float64(), 1+rng.Float64()
		trials = append(trials, completed(rng.Float64(), []Point{{1, -early}, {10, -final}, {11, -final}, {12, -final}}))
	}
	trials = append(trials, Trial{X: []float64{0.5}, Curves: [][]Point{{{1, -1.5}}}}, Trial{X: []float64{0.5}, Curves: [][]Point{{{1, -1.5}, {10, -1.2}, {11, -1.2}}}})
	if e := NewSearch(maximize, trials, []bool{false}).Estimates(0)[12:]; e[0].Doubt < 0.2 || e[1].Doubt > 0.01 || math.Abs(e[1].Value+1.2) > 0.01 {
		t.Errorf("the early estimate is %+v, and the late one %+v", e[0], e[1])
	}
}

func TestUnitsOfStepsAndValuesDoNotMatter(t *testing.T) {
	for _, unit := range []struct{ origin, step, value float64 }{{0, 1, 1}, {-1, 1, 1}, {0, 500, 1e-200}, {0, 0.01, 1e200}} {
		convert := func(points []Point) []Point {
			points = slices.Clone(points)
			for i, p := range points {
				points[i] = Point{(p.Step + unit.origin) * unit.step, p.Value * unit.value}
			}
			return points
		}
		var known []Trial
		for _, trial := range powerLaws(4) {
			known = append(known, completed(trial.X[0], convert(trial.Curves[0])))
		}
		reports := lossCurve(3, powerLaw(1.2))
		got := NewSearch(maximize, known, []bool{false}).predict(Trial{X: []float64{0.5}, Curves: [][]Point{convert(reports)}})[0]
		want := NewSearch(maximize, powerLaws(4), []bool{false}).predict(Trial{X: []float64{0.5}, Curves: [][]Point{reports}})[0]
		if math.Abs(got.at(1)/unit.value-want.at(1)) > 1e-6 {
			t.Errorf("%+v: %v, not %v", unit, got.at(1)/unit.value, want.at(1))
		}
	}
}

func TestOddCurvesGiveFiniteEstimates(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	values := []float64{0, 0, 1, 1, -1, 2, 1e-320, 1e30, math.MaxFloat64, -math.MaxFloat64}
	for range 500 {
		pool, trials := values[:1+rng.IntN(len(values))], make([]Trial, 1+rng.IntN(6))
		for i := range trials {
			var points []Point
			for step, n := float64(rng.IntN(4)-2), 1+rng.IntN(7); len(points) < n; step += float64(1 + rng.IntN(3)) {
				points = append(points, Point{step, pool[rng.IntN(len(pool))]})
			}
			if trials[i] = completed(rng.Float64(), points); rng.IntN(2) == 0 {
				trials[i].Finals = nil
			}
		}
		s := NewSearch(maximize, trials, []bool{false})
		prunedAt(s, trials[0].Curves[0])
		for i, e := range s.Estimates(0) {
			if trials[i].Finals == nil && (math.IsNaN(e.Value+e.Doubt) || math.IsInf(e.Value, 0)) {
				t.Fatalf("trial %d of %v has %v", i, trials, e)
			}
		}
	}
}

func TestWinRateAgreesWithSimulation(t *testing.T) {
	const chance, trust, cost, draws = 0.1, 0.7, 0.05, 100_000
	rng, want := rand.New(rand.NewPCG(5, 6)), 0.0
	for threshold := 0.0; threshold < 2.5; threshold += 0.25 {
		var wins, runs float64
		for range draws {
			if signal := rng.NormFloat64(); signal > threshold {
				if runs++; normal.CDF(math.Sqrt(trust)*signal+math.Sqrt(1-trust)*rng.NormFloat64()) > 1-chance {
					wins++
				}
			}
		}
		want = max(want, wins/(cost*draws+runs))
	}
	if got := winRate(chance, trust, cost); math.Abs(got/want-1) > 0.03 {
		t.Errorf("got %v, simulated %v", got, want)
	}
}

func TestALowFidelityIsRunOnlyIfItTells(t *testing.T) {
	for _, tells := range []bool{true, false} {
		rng := rand.New(rand.NewPCG(7, 8))
		var trials []Trial
		for range 8 {
			loss, low := 1+rng.Float64(), 1+rng.Float64()
			if tells {
				low = loss
			}
			trials = append(trials, completed(rng.Float64(), []Point{{1, -low / 10}, {20, -loss}}))
		}
		ladder := NewSearch(maximize, trials, []bool{false}).Ladder([]Rung{{1, 0.05}, {20, 1}})
		if choice := ladder.ForNew(func(Rung, float64) bool { return true }); (choice.Rung == 0) != tells {
			t.Errorf("tells: %v, but the trust is %v and the choice %+v", tells, ladder.Trusts[0], choice)
		}
	}
}
