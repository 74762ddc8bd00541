// Command tradeoffs measures lode on several objectives, measured constraints and a region that crashes.
//
// A run's gap is the share of the best possible hypervolume that its feasible trials miss. A score is the
// geometric mean over seeds of the gap plus a floor: lower is better.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"runtime"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode"
	"github.com/lode/lode/bench/problem"
)

// floor keeps needless digits from counting.
const floor = 0.001

func main() {
	log.SetFlags(0)
	seeds := flag.Int("seeds", 20, "runs of each problem")
	flag.Parse()
	for _, p := range problem.TradeOffs() {
		gaps := make([]float64, *seeds)
		group, ctx := errgroup.WithContext(context.Background())
		group.SetLimit(runtime.GOMAXPROCS(0))
		for seed := range gaps {
			group.Go(func() error {
				points, err := search(ctx, p, seed)
				gaps[seed] = p.Gap(points) + floor
				return err
			})
		}
		if err := group.Wait(); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%-15s %.4f\n", p.Name, stat.GeometricMean(gaps, nil))
	}
}

// search returns the points that one seeded search tries.
func search(ctx context.Context, p problem.TradeOff, seed int) (points [][]float64, err error) {
	var space lode.Space
	options := lode.Options{Budget: p.Budget, Seed: int64(seed), Cores: 1}
	for k := range p.Dimensions {
		space = append(space, lode.Real(fmt.Sprint("x", k), 0, 1))
	}
	for k := range p.Reference {
		options.Objectives = append(options.Objectives, lode.Objective{Name: fmt.Sprint("f", k)})
	}
	for k := range p.Constraints {
		options.Constraints = append(options.Constraints, fmt.Sprint("c", k, " <= 0"))
	}
	optimizer, err := lode.New(space, options)
	for err == nil && len(points) < p.Budget {
		var trial lode.Trial
		if trial, err = optimizer.Ask(ctx); err != nil {
			break
		}
		x := make([]float64, len(space))
		for k, parameter := range space {
			x[k] = trial.Params[parameter.Name].Float()
		}
		points = append(points, x)
		if objectives, constraints := p.F(x); objectives == nil {
			err = optimizer.Fail(trial.Number, "crashed")
		} else {
			err = optimizer.TellResults(trial.Number, named(objectives, constraints))
		}
	}
	return points, err
}

func named(objectives, constraints []float64) lode.Results {
	results := lode.Results{}
	for k, value := range objectives {
		results[fmt.Sprint("f", k)] = value
	}
	for k, value := range constraints {
		results[fmt.Sprint("c", k)] = value
	}
	return results
}
