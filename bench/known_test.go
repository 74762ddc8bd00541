package bench

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/bench/problem"
)

// logRegret returns the logarithm of a search's least result, plus a floor so that needless digits do not count.
func logRegret(b *testing.B, space lode.Space, regret func(lode.Params) float64, options lode.Options) float64 {
	const floor = 0.03
	options.Cores = 1
	result, err := lode.Minimize(b.Context(), space, func(_ context.Context, p lode.Params) (float64, error) { return regret(p), nil }, options)
	if err != nil {
		b.Fatal(err)
	}
	return math.Log(result.Best.Results["value"] + floor)
}

// BenchmarkLowFidelities gives the regret on Hartmann-6 with a fidelity, as a share of that with whole trials for the same cost.
// Low values give the function with an error of a tenth of another one, that other alone, or pure noise. Each iteration is a seed.
func BenchmarkLowFidelities(b *testing.B) {
	const highest = 27
	p := problem.Hartmann6(6).Problem("hartmann6", 25)
	space := append(slices.Clone(p.Space), lode.Parameter{Name: "size", Min: 1, Max: highest, Integer: true, Role: "fidelity"})
	logRatios := map[string]float64{}
	for seed := uint64(0); b.Loop(); seed++ {
		regret, other, options := p.Regret(seed), p.Regret(^seed), lode.Options{Budget: p.Budget, Seed: int64(seed)}
		whole, rng := logRegret(b, p.Space, regret, options), rand.New(rand.NewPCG(seed, 1))
		for name, low := range map[string]func(lode.Params) float64{
			"telling": func(at lode.Params) float64 { return 0.9*regret(at) + 0.1*other(at) },
			"other":   other,
			"noise":   func(lode.Params) float64 { return rng.NormFloat64() },
		} {
			logRatios[name] += logRegret(b, space, func(at lode.Params) float64 {
				if at["size"].Int() == highest {
					return regret(at)
				}
				return low(at)
			}, options) - whole
		}
	}
	for name, sum := range logRatios {
		b.ReportMetric(math.Exp(sum/float64(b.N)), name+"/whole")
	}
}

// BenchmarkDescriptors gives the regret among 40 categories with descriptors, as a share of that by names alone.
// Three of six columns decide a category's loss, or none does. Each iteration is a seed.
func BenchmarkDescriptors(b *testing.B) {
	const categories, columns, deciding = 40, 6, 3
	logRatios := map[string]float64{}
	for seed := uint64(0); b.Loop(); seed++ {
		rng, named := rand.New(rand.NewPCG(seed, 2)), lode.Parameter{Name: "m"}
		draw := func() (row []float64) {
			for range columns {
				row = append(row, rng.Float64())
			}
			return row
		}
		ideal, losses, least := draw(), map[string]float64{}, math.Inf(1)
		tables := map[string]map[string][]float64{"telling": {}, "random": {}}
		for i := range categories {
			name := fmt.Sprint("m", i)
			named.Values, tables["telling"][name], tables["random"][name] = append(named.Values, lode.Text(name)), draw(), draw()
			for j, v := range tables["telling"][name][:deciding] {
				losses[name] += (v - ideal[j]) * (v - ideal[j])
			}
			least = min(least, losses[name])
		}
		search := func(descriptors map[string][]float64) float64 {
			named.Descriptors = descriptors
			return logRegret(b, lode.Space{named, lode.Levels("t", 1, 2, 3, 4, 5)}, func(at lode.Params) float64 {
				return losses[at["m"].String()] - least + 0.05*math.Abs(at["t"].Float()-2)
			}, lode.Options{Budget: 20, Seed: int64(seed)})
		}
		alone := search(nil)
		for name, table := range tables {
			logRatios[name] += search(table) - alone
		}
	}
	for name, sum := range logRatios {
		b.ReportMetric(math.Exp(sum/float64(b.N)), name+"/names")
	}
}
