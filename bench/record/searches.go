package main

import (
	"math"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// search is one study to record. With fails, a part of its space crashes.
type search struct {
	name    string
	space   lode.Space
	options lode.Options
	same    []string
	fails   bool
}

var (
	plane = lode.Space{lode.Real("x", 0, 1), lode.Real("y", 0, 1)}
	grid  = lode.Space{{Name: "x", Max: 1, Step: 0.1}, lode.Levels("y", 0.1, 0.2, 0.4, 0.8), lode.Categories("solver", "sgd", "adam")}
	mixed = append(slices.Clone(plane), lode.Int("n", 1, 9), lode.Categories("solver", "sgd", "adam", "lbfgs"),
		lode.Parameter{Name: "rate", Min: 1e-4, Max: 1, Log: true, When: `solver != "lbfgs"`})
)

func searches() []search { return slices.Concat(policies(), models(), studies()) }

func policies() (all []search) {
	const names = "ei ei-best-observed ei-best-mean ei-reinterpolated ei-marginalized ei-augmented pi ucb mean " +
		"kg kgcp mes opes pes thompson lookahead random sobol lipschitz"
	add := func(name string, policy lode.Policy) {
		options := lode.Options{Policy: policy}
		all = append(all, search{name: name, space: plane, options: options}, search{name: name + " on a grid", space: grid, options: options, fails: true})
	}
	for name := range strings.FieldsSeq(names) {
		add(name, lode.Policy{Name: name})
	}
	for _, method := range []string{"spectral", "on-demand"} {
		add(method, lode.Policy{Name: "thompson", Method: method})
	}
	add("swarm", lode.Policy{Search: "swarm"})
	add("own score", lode.Policy{ScoreFunc: func(b lode.Belief, x []float64) float64 { return -b.At(x).Lower }})
	return all
}

func models() (all []search) {
	add := func(name string, space lode.Space, model lode.Model) {
		for _, policy := range []string{"ei", "thompson"} {
			all = append(all, search{name: name + " with " + policy, space: space, options: lode.Options{Model: model, Policy: lode.Policy{Name: policy}}})
		}
	}
	for _, kernel := range []string{"matern52", "matern32", "matern12", "rbf"} {
		add(kernel, plane, lode.Model{Kernel: kernel})
	}
	add("wiener", plane[:1], lode.Model{Kernel: "wiener"})
	add("pinned", plane, lode.Model{Noise: new(0.1), Mean: new(2.0), Signal: new(1.0), Lengthscales: map[string]float64{"x": 0.3}})
	add("exact", plane, lode.Model{Noise: new(0.0)})
	add("varying noise", plane, lode.Model{VaryingNoise: true})
	add("sampled", plane, lode.Model{Hyperparameters: "sample"})
	add("modulated", plane, lode.Model{Modulated: true})
	add("own functions", plane, lode.Model{
		KernelFunc: func(a, b []float64) float64 { return math.Exp(-math.Hypot(a[0]-b[0], a[1]-b[1])) },
		MeanFunc:   func(x []float64) float64 { return 1 + x[0] },
		NoiseFunc:  func(x []float64) float64 { return 0.01 + 0.1*x[1] },
	})
	return all
}

func studies() []search {
	pool := func(yield func(lode.Params) bool) {
		for i := 0.0; i < 200; i++ {
			if !yield(lode.Params{"x": lode.Number(i / 200), "y": lode.Number(math.Mod(i*math.Phi, 1))}) {
				return
			}
		}
	}
	return []search{
		{name: "mixed", space: mixed},
		{name: "failures", space: mixed, fails: true},
		{name: "same", space: mixed, same: []string{"solver"}},
		{name: "start", space: plane, options: lode.Options{Start: []lode.Params{{"x": lode.Number(0.9), "y": lode.Number(0.1)}}}},
		{name: "replicates", space: grid, options: lode.Options{Replicates: true}},
		{name: "pool", space: plane, options: lode.Options{Candidates: pool}},
		{name: "constraints", space: mixed, options: lode.Options{Constraints: []string{"x + y == 1", "n * x <= 3"}}},
		{name: "measured constraint", space: plane, options: lode.Options{Constraints: []string{"size <= 1.7"}}},
		{name: "cost", space: plane, options: lode.Options{Cost: "seconds"}},
		{name: "maximize", space: mixed, options: lode.Options{Objectives: []lode.Objective{{Name: "value", Maximize: true}}}},
		{name: "match", space: plane, options: lode.Options{Objectives: []lode.Objective{{Name: "value", Match: new(2.0)}}}},
		{name: "two objectives", space: mixed, options: lode.Options{Objectives: []lode.Objective{{Name: "value"}, {Name: "size"}}}},
	}
}
