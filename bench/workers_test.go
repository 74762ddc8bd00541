package bench

import (
	"math"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/bench/problem"
)

// BenchmarkWorkers compares 8 workers with one on Hartmann-6, on a simulated clock by which every trial
// takes one unit. It reports the geometric mean over 40 seeds of the recommendation's regret + 0.03.
func BenchmarkWorkers(b *testing.B) {
	const seeds, offset = 40, 0.03
	for _, fleet := range []struct {
		name          string
		workers, time int
	}{{"1-for-60", 1, 60}, {"8-for-15", 8, 15}} {
		b.Run(fleet.name, func(b *testing.B) {
			for b.Loop() {
				logs := 0.0
				for seed := range seeds {
					logs += math.Log(simulate(b, fleet.workers, fleet.time, seed) + offset)
				}
				b.ReportMetric(math.Exp(logs/seeds), "regret+0.03")
			}
		})
	}
}

// simulate returns the regret at a time. As in `lode run`, a worker gets its next trial as soon
// as its own result is told, while those of the others are pending.
func simulate(b *testing.B, workers, time, seed int) float64 {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	p := problem.Hartmann6(6).Problem("hartmann6", workers*time)
	optimizer, err := lode.New(p.Space, lode.Options{Seed: int64(seed), Budget: p.Budget})
	check(err)
	regret := p.Regret(uint64(seed))
	var trials []lode.Trial
	for i := range p.Budget + workers {
		if i >= workers {
			check(optimizer.Tell(i-workers, regret(trials[i-workers].Params)))
		}
		if i < p.Budget {
			trial, err := optimizer.Ask(b.Context())
			check(err)
			trials = append(trials, trial)
		}
	}
	best, err := optimizer.Best(b.Context())
	check(err)
	return regret(best.Params)
}
