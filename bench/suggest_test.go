package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/bench/problem"
)

// history is random observations of Hartmann-6 among some parameters.
type history struct {
	space  lode.Space
	trials []lode.Trial
	regret func(lode.Params) float64
}

func newHistory(b *testing.B, observations, parameters, seed int) history {
	p := problem.Hartmann6(parameters).Problem("", 0)
	h := history{space: p.Space, regret: p.Regret(uint64(seed))}
	random, err := lode.New(p.Space, lode.Options{Seed: int64(seed), Policy: lode.Policy{Name: "random"}})
	if err != nil {
		b.Fatal(err)
	}
	for range observations {
		trial, err := random.Ask(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		h.trials = append(h.trials, lode.Trial{Params: trial.Params, Results: lode.Results{"value": h.regret(trial.Params)}})
	}
	return h
}

// suggest goes from the bare trials to a batch: it fits the model and searches.
func (h history) suggest(b *testing.B, batch int) []lode.Trial {
	optimizer, err := lode.New(h.space, lode.Options{})
	if err != nil {
		b.Fatal(err)
	}
	if err := optimizer.Add(h.trials...); err != nil {
		b.Fatal(err)
	}
	trials, err := optimizer.AskBatch(b.Context(), batch)
	if err != nil {
		b.Fatal(err)
	}
	return trials
}

func (h history) leastRegret(trials []lode.Trial) float64 {
	least := h.regret(trials[0].Params)
	for _, trial := range trials {
		least = min(least, h.regret(trial.Params))
	}
	return least
}

// BenchmarkSuggest takes a new seed for each round, so give it a count, such as -benchtime 10x.
// It also reports the median regret of the best suggestion, and that of the best observation.
func BenchmarkSuggest(b *testing.B) {
	for _, size := range []struct{ observations, parameters, batch int }{
		{20, 6, 1}, {50, 6, 1}, {100, 6, 1}, {80, 30, 1}, {200, 10, 1}, {200, 100, 1}, {300, 15, 1}, {500, 20, 1},
		{1000, 10, 1}, {2000, 10, 1}, {10_000, 10, 1}, {100_000, 10, 1}, {200, 10, 100},
	} {
		b.Run(fmt.Sprintf("%dx%d/batch%d", size.observations, size.parameters, size.batch), func(b *testing.B) {
			var suggested, observed []float64
			for seed := range b.N {
				b.StopTimer()
				h := newHistory(b, size.observations, size.parameters, seed)
				observed = append(observed, h.leastRegret(h.trials))
				b.StartTimer()
				suggested = append(suggested, h.leastRegret(h.suggest(b, size.batch)))
			}
			b.ReportMetric(median(suggested), "regret")
			b.ReportMetric(median(observed), "observed-regret")
		})
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
