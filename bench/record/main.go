// Command record prints seeded searches over policies, models, spaces, constraints and objectives, to the last digit.
// On one CPU, a change that is meant to alter no suggestion leaves its output as it was.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/lode/lode"
)

func main() {
	log.SetFlags(0)
	for _, s := range searches() {
		if err := s.print(context.Background()); err != nil {
			log.Fatalf("%s: %v", s.name, err)
		}
	}
}

// print runs the search, and prints each trial, the recommendation and the model as a line of JSON.
func (s search) print(ctx context.Context) error {
	const rounds, batch = 5, 3
	s.options.Seed, s.options.Budget, s.options.Cores = 7, rounds*batch, 1
	optimizer, err := lode.New(s.space, s.options)
	if err != nil {
		return err
	}
	for range rounds {
		trials, err := optimizer.AskBatch(ctx, batch, s.same...)
		for _, trial := range trials {
			if s.fails && trial.Params["x"].Float() > 0.7 {
				err = errors.Join(err, optimizer.Fail(trial.Number, "crashed"))
			} else {
				err = errors.Join(err, optimizer.TellResults(trial.Number, measure(trial)))
			}
		}
		if err != nil {
			return err
		}
	}
	best, bestErr := optimizer.Best(ctx)
	fit, fitErr := optimizer.Fit(ctx)
	err = errors.Join(bestErr, fitErr)
	for _, t := range append(optimizer.Trials(), best) {
		err = errors.Join(err, printLine(s.name, lode.Prediction{Params: t.Params, Predicted: t.Predicted, Feasible: t.Feasible, Score: t.Score, Policy: t.Policy}))
	}
	return errors.Join(err, printLine(s.name, fit))
}

func printLine[T lode.Prediction | lode.Fit](name string, value T) error {
	line, err := json.Marshal(value)
	fmt.Printf("%s\t%s\n", name, line)
	return err
}

// measure returns results that depend on every parameter, with a ripple that stands in for noise.
func measure(trial lode.Trial) lode.Results {
	x, y := trial.Params["x"].Float(), trial.Params["y"].Float()
	others := 0.05*trial.Params["n"].Float() + 0.1*float64(len(trial.Params["solver"].String())) + math.Sqrt(trial.Params["rate"].Float())
	ripple := 0.01 * math.Sin(37*float64(trial.Number))
	return lode.Results{"value": math.Exp(3*(x-0.3)*(x-0.3)) + (y-0.6)*(y-0.6) + others + ripple, "size": 2 - x + y*y, "seconds": 1 + 9*y}
}
