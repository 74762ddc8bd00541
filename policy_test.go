package lode

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode/internal/policy"
)

// everyPolicy returns each policy, method and search, by a name for the test.
func everyPolicy() map[string]Policy {
	all := map[string]Policy{
		"ei by swarm": {Name: "ei", Search: "swarm"},
		"own score":   {ScoreFunc: func(b Belief, x []float64) float64 { return -b.At(x).Lower }},
		"own utility": {UtilityFunc: func(b Belief) float64 { return -b.Best().Mean }},
	}
	for _, named := range append(policy.Named(policy.Options{}), policy.Policy{Name: "auto"}) {
		all[named.Name] = Policy{Name: named.Name}
	}
	for _, method := range []string{"pathwise", "spectral", "exhaustive", "on-demand"} {
		all["thompson "+method] = Policy{Name: "thompson", Method: method}
	}
	delete(all, "auto")
	return all
}

// policyCase is a space and a model, with a bowl to minimise whose bottom is at x = 0.3.
type policyCase struct {
	space    Space
	options  Options
	noise    float64
	statesSE bool
}

func policyCases() map[string]policyCase {
	x := Real("x", 0, 1)
	mixed := Space{x, Int("n", 1, 30), Categories("c", "a", "b", "c"), Real("fixed", 2, 2)}
	pool := func(yield func(Params) bool) {
		for i := range 300 {
			if !yield(Params{"x": Number(float64(i) / 299), "value_se": Number(0.01 * float64(1+i%3))}) {
				return
			}
		}
	}
	return map[string]policyCase{
		"mixed":         {space: mixed, noise: 0.02},
		"exact":         {space: Space{x}, options: Options{Model: Model{Noise: new(0.0)}}},
		"listed":        {space: Space{{Name: "x", Max: 1, Step: 0.05}, mixed[2]}, noise: 0.02, options: Options{Model: Model{VaryingNoise: true}}},
		"pool":          {space: Space{x}, noise: 0.02, statesSE: true, options: Options{Candidates: pool}},
		"modulated":     {space: Space{x, mixed[2]}, noise: 0.02, options: Options{Model: Model{Modulated: true}}},
		"wiener":        {space: Space{x}, options: Options{Model: Model{Kernel: "wiener"}}},
		"own functions": {space: Space{x}, noise: 0.02, options: Options{Model: ownFunctions}},
	}
}

var ownFunctions = Model{
	KernelFunc: func(a, b []float64) float64 { return 1 / (1 + 9*(a[0]-b[0])*(a[0]-b[0])) },
	MeanFunc:   func(x []float64) float64 { return 0.2 * x[0] },
	NoiseFunc:  func(x []float64) float64 { return 0.02 + 0.02*x[0] },
}

// optimizer has eight results, a failure and a pending trial.
func (c policyCase) optimizer(t *testing.T, p Policy, cores int) *Optimizer {
	t.Helper()
	c.options.Policy, c.options.Cores, c.options.Seed = p, cores, 5
	o, err := New(c.space, c.options)
	if err != nil {
		t.Fatal(err)
	}
	for i, x := range []float64{0.05, 0.15, 0.25, 0.4, 0.5, 0.65, 0.8, 0.9, 1, 0.7} {
		trial := Trial{Params: Params{"x": Number(x), "n": Number(float64(1 + i*7%30)), "c": Text("abc"[i%3:][:1]), "fixed": Number(2)}}
		if i < 8 {
			trial.Results = Results{"value": 4*(x-0.3)*(x-0.3) + c.noise*math.Sin(float64(40*i))}
		}
		if i < 8 && c.statesSE {
			trial.Results["value_se"] = c.noise
		}
		if i == 8 {
			trial.State = Failed
		}
		if err := o.Add(trial); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func TestEveryPolicyMakesABatchInEveryCase(t *testing.T) {
	for caseName, c := range policyCases() {
		for name, p := range everyPolicy() {
			t.Run(caseName+"/"+name, func(t *testing.T) {
				t.Parallel()
				if (p.Method == "pathwise" || p.Method == "spectral") && (caseName == "wiener" || caseName == "own functions") {
					if _, err := New(c.space, Options{Model: c.options.Model, Policy: p}); !errors.Is(err, ErrInvalid) {
						t.Errorf("a kernel with no spectrum gives %v", err)
					}
					return
				}
				o := c.optimizer(t, p, 1)
				batch, err := o.AskBatch(t.Context(), 2)
				if err != nil {
					t.Fatal(err)
				}
				for _, trial := range batch {
					checkChosenBy(t, o, p, trial)
				}
			})
		}
	}
}

func checkChosenBy(t *testing.T, o *Optimizer, p Policy, trial Trial) {
	t.Helper()
	if want := o.problem.Policy.Name; trial.Policy != want {
		t.Errorf("the trial is from %s, not %s: %s", trial.Policy, want, trial.Note)
	}
	if modelled := !slices.Contains([]string{"random", "sobol", "lipschitz"}, p.Name); modelled != (trial.Score != nil && trial.Predicted != nil) {
		t.Errorf("the trial has score %v and prediction %v", trial.Score, trial.Predicted)
	}
	if _, err := o.spec.Locate(nil, trial.Params); err != nil {
		t.Error(err)
	}
	for _, x := range o.points[:trial.Number] {
		if slices.Equal(x, o.points[trial.Number]) {
			t.Errorf("%v is a repeat", trial.Params)
		}
	}
}

func TestEveryPolicysBatchIsWhatSingleAsksGiveOnAnyCores(t *testing.T) {
	for name, p := range everyPolicy() {
		caseNames := []string{"mixed"}
		if p.Name == "thompson" {
			caseNames = append(caseNames, "listed") // where draws collide
		}
		for _, caseName := range caseNames {
			t.Run(caseName+"/"+name, func(t *testing.T) {
				t.Parallel()
				c := policyCases()[caseName]
				batch, err := c.optimizer(t, p, 2).AskBatch(t.Context(), 3)
				if err != nil {
					t.Fatal(err)
				}
				for i, want := range batch {
					o := c.optimizer(t, p, 1)
					if err := o.Add(batch[:i]...); err != nil {
						t.Fatal(err)
					}
					if got, err := o.Ask(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
						t.Errorf("trial %d is %v, %v alone and %v in a batch", i, got, err, want)
					}
				}
			})
		}
	}
}

func TestEveryPolicyClosesInOnABowl(t *testing.T) {
	for name, p := range everyPolicy() {
		if name == "random" || name == "sobol" || name == "lipschitz" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, bottom := range []float64{-3.1, -1.3, 2.2, 4.6} {
				if closest := closestTrial(t, p, bottom); closest > closeEnough {
					t.Errorf("the closest trial is %v from %v", closest, bottom)
				}
			}
		})
	}
}

// closeEnough is what random search reaches on all four bowls about one time in nine.
const closeEnough = 0.3

// closestTrial returns how near a short search of a bowl comes to its bottom.
func closestTrial(t *testing.T, p Policy, bottom float64) float64 {
	t.Helper()
	o, err := New(Space{Real("x", -4, 6)}, Options{Policy: p, Initial: new(5), Model: Model{Kernel: "matern52"}})
	closest := math.Inf(1)
	for i := 0; i < 14 && closest > closeEnough && err == nil; i++ {
		if i == 13 && strings.HasPrefix(p.Name, "kg") { // which has no reason to try a point that it is sure of
			o.problem.Policy, o.proposer = policy.Mean(), nil
		}
		var trial Trial
		if trial, err = o.Ask(t.Context()); err == nil {
			miss := trial.Params["x"].Float() - bottom
			closest, err = min(closest, math.Abs(miss)), o.Tell(i, 50+miss*miss)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return closest
}

func TestEveryPolicyExhaustsAFiniteSpace(t *testing.T) {
	for name, p := range everyPolicy() {
		o, err := New(Space{Int("n", 1, 6)}, Options{Policy: p, Initial: new(0)})
		if err == nil {
			err = o.Add(Trial{Params: Params{"n": Number(2)}, Results: Results{"value": 1}}, Trial{Params: Params{"n": Number(5)}, Results: Results{"value": 2}})
		}
		if err != nil {
			t.Fatal(err)
		}
		batch, err := o.AskBatch(t.Context(), 5)
		seen := map[float64]bool{}
		for _, trial := range batch {
			seen[trial.Params["n"].Float()] = true
		}
		if got := fmt.Sprint(slices.Sorted(maps.Keys(seen))); got != "[1 3 4 6]" || len(batch) != 4 || !errors.Is(err, ErrExhausted) {
			t.Errorf("%s gives %s in %d trials, and %v", name, got, len(batch), err)
		}
	}
}
