package main

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/lode/lode"
	"github.com/lode/lode/bench/problem"
)

// entrant is one way to configure lode.
type entrant struct {
	lode.Options
	// Unplanned keeps the budget from the optimiser.
	Unplanned bool
	// Batch is how many trials are asked for at once. Left at 0, it is 1.
	Batch int
}

// run is the outcome of one search.
type run struct {
	// regret is that of the recommendation, and curve holds the least regret of any trial so far.
	regret float64
	curve  []float64
}

func (e entrant) search(ctx context.Context, p problem.Problem, seed int) (r run, err error) {
	options := e.Options
	if options.Seed, options.Cores = int64(seed), 1; !e.Unplanned {
		options.Budget = p.Budget
	}
	optimizer, err := lode.New(p.Space, options)
	if err != nil {
		return r, err
	}
	regret, noise := p.Regret(uint64(seed)), rand.New(rand.NewPCG(uint64(seed), 2))
	least, leastReading := math.Inf(1), math.Inf(1)
	for len(r.curve) < p.Budget {
		trials, err := optimizer.AskBatch(ctx, min(max(e.Batch, 1), p.Budget-len(r.curve)))
		if err != nil {
			return r, err
		}
		for _, trial := range trials {
			truth := regret(trial.Params)
			reading := truth
			if p.Noise != nil {
				reading += p.Noise(trial.Params) * noise.NormFloat64()
			}
			if least = min(least, truth); reading < leastReading {
				leastReading, r.regret = reading, truth
			}
			r.curve = append(r.curve, least)
			if err := optimizer.Tell(trial.Number, reading); err != nil {
				return r, err
			}
		}
	}
	if options.Policy.Name == "random" {
		return r, nil // random search has no model, and recommends its best reading
	}
	best, err := optimizer.Best(ctx)
	r.regret = regret(best.Params)
	return r, err
}

// searches runs one search for each of count seeds, on all cores.
func (e entrant) searches(ctx context.Context, p problem.Problem, first, count int) ([]run, error) {
	runs := make([]run, count)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range runs {
		group.Go(func() (err error) {
			runs[i], err = e.search(ctx, p, first+i)
			return err
		})
	}
	return runs, group.Wait()
}
