package lode_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lode/lode"
)

// playResults asks for and tells that many batches.
func playResults(t *testing.T, optimizer *lode.Optimizer, rounds, batch int, f func(x, y float64) lode.Results) {
	t.Helper()
	for range rounds {
		for _, trial := range must(optimizer.AskBatch(t.Context(), batch))(t) {
			if err := optimizer.TellResults(trial.Number, f(trial.Params["x"].Float(), trial.Params["y"].Float())); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestMeasuredConstraintIsSoughtAndThenKept(t *testing.T) {
	// Only a disc of radius 0.05 about (0.85, 0.2) is feasible.
	f := func(x, y float64) lode.Results {
		return lode.Results{"value": x, "memory": 12 + square(x-0.85) + square(y-0.2)}
	}
	for _, batch := range []int{1, 3} {
		optimizer := optimizerWith(t, plane(), lode.Options{Constraints: []string{"memory <= 12.0025"}, Initial: new(3)})
		playResults(t, optimizer, 1, 3, f)
		if _, err := optimizer.Best(t.Context()); !errors.Is(err, lode.ErrInfeasible) {
			t.Fatalf("with nothing feasible, the error is %v", err)
		}
		playResults(t, optimizer, 27/batch, batch, f)
		best := must(optimizer.Best(t.Context()))(t)
		assertWithin(t, "the best point", best.Params["x"].Float(), 0.81, 0.01)
		if first := optimizer.Trials()[3]; first.Policy != "feasibility" || best.Results["memory"] > 12.0025 || *best.Feasible < 0.5 {
			t.Errorf("the first modelled trial is %+v, and the best %+v", first, best)
		}
	}
}

func TestLuckyReadingOfAConstraintIsNotBelieved(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	trials := randomTrials(t, line(), 60, func(p lode.Params) float64 { return -p["x"].Float() })
	for _, trial := range trials {
		trial.Results["load"] = trial.Params["x"].Float() + 0.1*rng.NormFloat64()
	}
	lucky := lode.Trial{Params: atX(0.75), Results: lode.Results{"value": -0.75, "load": 0.49}}
	unmeasured := lode.Trial{Params: atX(0.9), Results: lode.Results{"value": -0.9}}
	optimizer := optimizerWith(t, line(), lode.Options{Constraints: []string{"load <= 0.5"}}, append(trials, lucky, unmeasured)...)
	assertWithin(t, "the best point", must(optimizer.Best(t.Context()))(t).Params["x"].Float(), 0.45, 0.08)
	for i, p := range must(optimizer.Predict(t.Context(), atX(0.9), atX(0.1)))(t) {
		assertWithin(t, "the chance of feasibility", *p.Feasible, float64(i), 0.01)
	}
}

func TestReadingOnTheLimitIsFeasible(t *testing.T) {
	trials := observed(0.1, 3, 0.5, 2, 0.9, 1)
	for i, trial := range trials {
		trial.Results["gigabytes"] = float64(8 + 4*i)
	}
	for constraint, want := range map[string]float64{"gigabytes <= 12": 0.5, "gigabytes < 12": 0.1, "value >= 2": 0.5} {
		best := must(optimizerWith(t, line(), lode.Options{Constraints: []string{constraint}}, trials...).Best(t.Context()))(t)
		assertWithin(t, "the best point under "+constraint, best.Params["x"].Float(), want, 0)
	}
}

func TestFailingRegionIsApproachedAndNotEntered(t *testing.T) {
	failures, gaps := 0.0, 0.0
	for seed := range int64(5) {
		result := must(lode.Minimize(t.Context(), plane(), func(_ context.Context, p lode.Params) (float64, error) {
			if beyond := p["x"].Float() + p["y"].Float() - 1.2; beyond > 0 {
				if beyond > 0.1 {
					failures += 1.0 / 5
				}
				return 0, errors.New("out of memory")
			}
			return math.Hypot(p["x"].Float()-0.9, p["y"].Float()-0.9), nil
		}, lode.Options{Budget: 40, Seed: seed}))(t)
		gaps += (result.Best.Results["value"] - 0.3*math.Sqrt2) / 5
	}
	assertWithin(t, "the gap to the edge", gaps, 0, 0.02)
	assertWithin(t, "the number of 40 trials that are well past it", failures, 0, 10)
}

func TestRandomFailuresDoNotScareTheSearchOff(t *testing.T) {
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 3))
		flaky := func(p lode.Params) float64 { return []float64{math.NaN(), bowl(p), bowl(p)}[rng.IntN(3)] }
		assertWithin(t, "the best result", must(lode.Minimize(t.Context(), plane(), sure(flaky), lode.Options{Budget: 35}))(t).Best.Results["value"], 0, 1e-3)
	}
}

func TestFrontIsFoundAndCovered(t *testing.T) {
	// The front is y = 0.4, for every x.
	for _, noise := range []float64{0, 0.03} {
		rng := rand.New(rand.NewPCG(1, 2))
		optimizer := optimizerWith(t, plane(), lode.Options{Objectives: []lode.Objective{{Name: "price"}, {Name: "yield", Maximize: true}}})
		playResults(t, optimizer, 10, 3, func(x, y float64) lode.Results {
			return lode.Results{"price": x + noise*rng.NormFloat64(), "yield": 1000 * (1 - (1-x)*(1-x) - 3*(y-0.4)*(y-0.4) + noise*rng.NormFloat64())}
		})
		front, before := must(optimizer.Front(t.Context()))(t), 0.0
		for _, trial := range front {
			if x := trial.Params["x"].Float(); x > 0.01 {
				assertWithin(t, "y on the front", trial.Params["y"].Float(), 0.4, 0.2)
				assertWithin(t, "a gap along the front", x-before, 0, 0.25)
				before = x
			}
		}
		assertWithin(t, "the front's far end", before, 1, 0.3)
		assertWithin(t, "the balanced point", must(optimizer.Best(t.Context()))(t).Params["x"].Float(), 0.4, 0.2)
	}
}

func TestReferenceTargetAndLimitNarrowTheFront(t *testing.T) {
	f := func(x, y float64) lode.Results { return lode.Results{"price": x + y*y, "pH": 7 * x, "waste": x} }
	for _, options := range []lode.Options{
		{Objectives: []lode.Objective{{Name: "price", Reference: new(0.5)}, {Name: "pH", Maximize: true, Reference: new(0.0)}}},
		{Objectives: []lode.Objective{{Name: "price"}, {Name: "pH", Match: new(3.5)}}},
		{Objectives: []lode.Objective{{Name: "price"}, {Name: "pH", Maximize: true}}, Constraints: []string{"waste <= 0.5"}},
	} {
		optimizer := optimizerWith(t, plane(), options)
		playResults(t, optimizer, 22, 1, f)
		for _, trial := range optimizer.Trials()[14:] {
			if trial.Params["x"].Float() > 0.51 || trial.Policy != "hypervolume" {
				t.Errorf("with %+v, suggested %+v", options.Objectives, trial)
			}
		}
	}
}

func TestManyObjectivesAreScalarized(t *testing.T) {
	var options lode.Options
	for j := range 6 {
		options.Objectives = append(options.Objectives, lode.Objective{Name: "f" + strconv.Itoa(j)})
	}
	optimizer := optimizerWith(t, plane(), options)
	playResults(t, optimizer, 24, 1, func(x, y float64) lode.Results {
		results := lode.Results{}
		for j, objective := range options.Objectives {
			results[objective.Name] = square(x-float64(j)/5) + 4*square(y-0.7)
		}
		return results
	})
	for _, trial := range optimizer.Trials()[16:] {
		if assertWithin(t, "y", trial.Params["y"].Float(), 0.7, 0.05); trial.Policy != "scalarized" {
			t.Errorf("the policy is %s", trial.Policy)
		}
	}
}

func TestCostMattersWhileTheBudgetIsYoung(t *testing.T) {
	trials := observed(0, 1, 0.3, 0, 0.5, 0.4, 0.7, 0, 1, 1)
	for _, trial := range trials {
		trial.Results["hours"] = math.Pow(100, trial.Params["x"].Float())
	}
	for budget, want := range map[int]float64{5: 1, 10: math.Pow(100, 0.6/2), 5000: math.Pow(100, 0.6)} {
		optimizer := optimizerWith(t, line(), lode.Options{Cost: "hours", Budget: budget}, trials...)
		both := must(optimizer.Predict(t.Context(), atX(0.2), atX(0.8)))(t)
		assertWithin(t, "the cheap point's lead", *both[0].Score / *both[1].Score, want, want/20)
		assertWithin(t, "the predicted cost", both[1].Predicted["hours"].Mean, math.Pow(100, 0.8), 2)
	}
}

func TestReplicatesRepeatOnlyWhenAllowed(t *testing.T) {
	for _, space := range []lode.Space{{lode.Levels("x", 0, 0.25, 0.5, 0.75, 1)}, line()} {
		rng, distinct := rand.New(rand.NewPCG(1, 2)), map[float64]int{}
		result := must(lode.Minimize(t.Context(), space, sure(func(p lode.Params) float64 {
			if distinct[p["x"].Float()]++; p["x"].Float() == 1 {
				return math.NaN()
			}
			return math.Abs(p["x"].Float()-0.35) + 0.1*rng.NormFloat64()
		}), lode.Options{Budget: 40, Replicates: true}))(t)
		if len(result.Trials) != 40 || len(distinct) == 40 || distinct[1] > 1 {
			t.Errorf("%d trials were at %v", len(result.Trials), distinct)
		}
	}
}

func TestPrunedTrialInformsButIsNotBest(t *testing.T) {
	trials := observed(0.1, 2, 0.5, 3, 0.9, 1)
	trials[2].State = lode.Pruned
	optimizer := optimizerWith(t, line(), lode.Options{}, trials...)
	assertWithin(t, "the best point", must(optimizer.Best(t.Context()))(t).Params["x"].Float(), 0.1, 0)
	assertWithin(t, "the mean there", must(optimizer.Predict(t.Context(), atX(0.9)))(t)[0].Predicted["value"].Mean, 1, 0.4) // the others say 2.5
}

func TestLeaveOneOutDoesNotSeeTheTrial(t *testing.T) {
	options := lode.Options{Model: lode.Model{Mean: new(0.0), Signal: new(2.0), Noise: new(0.2), Lengthscales: map[string]float64{"x": 0.4}}}
	trials := observed(0.1, 2, 0.4, 3, 0.5, -1, 0.9, 1)
	for i, trial := range must(optimizerWith(t, line(), options, trials...).LeaveOneOut(t.Context()))(t) {
		others := optimizerWith(t, line(), options, slices.Delete(slices.Clone(trials), i, i+1)...)
		if got, want := fmt.Sprintf("%.6f", trial.Predicted["value"]), fmt.Sprintf("%.6f", must(others.Predict(t.Context(), trial.Params))(t)[0].Predicted["value"]); got != want {
			t.Errorf("left out, trial %d is %s, want %s", i, got, want)
		}
	}
}

func TestPolicyThatCannotServeIsRefused(t *testing.T) {
	two, ucb := []lode.Objective{{Name: "a"}, {Name: "b"}}, lode.Policy{Name: "ucb"}
	for want, options := range map[string]lode.Options{
		"cannot weigh several":               {Objectives: two, Policy: ucb},
		"cannot serve a measured constraint": {Constraints: []string{"memory < 3"}, Policy: lode.Policy{Name: "kg"}},
		"nothing to divide by the cost":      {Cost: "hours", Policy: ucb},
		"one objective's units":              {Objectives: two, Model: lode.Model{Noise: new(1.0)}},
		"applies only with several":          {Objectives: []lode.Objective{{Name: "a", Reference: new(1.0)}}},
		`"A" is named already`:               {Objectives: append(two, lode.Objective{Name: "A"})},
	} {
		if _, err := lode.New(line(), options); !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

func TestFrontListsAReplicatedPointOnce(t *testing.T) {
	trials := observed(0.2, 1, 0.2, 1, 0.8, 2, 0.8, 2)
	for _, trial := range trials {
		trial.Results["other"] = -trial.Results["value"]
	}
	options := lode.Options{Objectives: []lode.Objective{{Name: "value"}, {Name: "other"}}}
	if front := must(optimizerWith(t, line(), options, trials...).Front(t.Context()))(t); len(front) != 2 {
		t.Errorf("the front is %v", front)
	}
}
