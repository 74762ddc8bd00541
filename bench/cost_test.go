package bench

import (
	"math"
	"slices"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/bench/problem"
)

// BenchmarkCost compares what a search spends to reach one regret, with and without Options.Cost.
// The objective is Hartmann-6, and a trial's cost rises from 1 to 100 along one of its parameters.
// Each round is a new seed, so give it a count, such as -benchtime 40x.
func BenchmarkCost(b *testing.B) {
	p := problem.Hartmann6(6).Problem("", 80)
	var blind, aware []float64
	for seed := range b.N {
		blind, aware = append(blind, costToReach(b, p, seed, "")), append(aware, costToReach(b, p, seed, "cost"))
	}
	b.ReportMetric(median(blind), "cost-without")
	b.ReportMetric(median(aware), "cost-with")
	b.ReportMetric(shareFinite(blind), "reached-without")
	b.ReportMetric(shareFinite(aware), "reached-with")
}

// costToReach returns the total cost up to the first trial with a regret of at most 0.3, or infinity.
// A random point has a regret of about 3.
func costToReach(b *testing.B, p problem.Problem, seed int, cost string) (spent float64) {
	optimizer, err := lode.New(p.Space, lode.Options{Seed: int64(seed), Budget: p.Budget, Cost: cost})
	if err != nil {
		b.Fatal(err)
	}
	regret := p.Regret(uint64(seed))
	for range p.Budget {
		trial, err := optimizer.Ask(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		results := lode.Results{"value": regret(trial.Params), "cost": math.Pow(100, trial.Params["x0"].Float())}
		if spent += results["cost"]; results["value"] <= 0.3 {
			return spent
		}
		if err := optimizer.TellResults(trial.Number, results); err != nil {
			b.Fatal(err)
		}
	}
	return math.Inf(1)
}

func shareFinite(values []float64) float64 {
	finite := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsInf(v, 0) })
	return float64(len(finite)) / float64(len(values))
}
