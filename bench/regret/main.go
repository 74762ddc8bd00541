// Command regret measures how good a result lode returns for a fixed number of trials.
//
// A run's regret is the noise-free value at the recommended point, less the minimum. A score is
// the geometric mean over seeds of regret plus a floor, as a share of random search's: lower is
// better. The floor, 2% of random search's mean regret, keeps needless digits from counting.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode"
	"github.com/lode/lode/bench/problem"
)

const (
	randomSeeds = 200
	floorShare  = 0.02
)

// outcome is lode's and random search's runs on one problem.
type outcome struct {
	problem      problem.Problem
	ours, random []run
}

func main() {
	log.SetFlags(0)
	var problems []problem.Problem
	var e entrant
	suites := flag.String("suites", "standard", "any of standard, further, held-out, surrogates and wide, with commas")
	only := flag.String("only", "", "names of problems, with commas")
	seeds, first := flag.Int("seeds", 40, "runs of each problem"), flag.Int("first", 0, "the first seed")
	budget := flag.Int("budget", 0, "trials in a run, in place of each problem's own")
	plotPath := flag.String("plot", "", "a PNG file for regret against trials")
	flag.Func("with", `lode.Options as JSON, such as {"Model": {"Warp": "none"}}; also "Unplanned": true and "Batch": 5`, func(text string) error {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		return decoder.Decode(&e)
	})
	flag.Func("table", "BUDGET,min|max,FILE adds a full factorial CSV table as a problem", func(text string) error {
		fields := append(strings.SplitN(text, ",", 3), "", "")
		budget, err := strconv.Atoi(fields[0])
		if err != nil {
			return err
		}
		p, err := problem.Table(fields[2], budget, fields[1] == "max")
		problems = append(problems, p)
		return err
	})
	flag.Parse()
	for name := range strings.SplitSeq(*suites, ",") {
		suite, known := problem.Suites()[name]
		if !known {
			log.Fatalf("no suite is named %q", name)
		}
		problems = append(problems, suite...)
	}
	problems = slices.DeleteFunc(problems, func(p problem.Problem) bool {
		return *only != "" && !slices.Contains(strings.Split(*only, ","), p.Name)
	})
	for i := range problems {
		problems[i].Budget = cmp.Or(*budget, problems[i].Budget)
	}
	outcomes, err := measure(context.Background(), e, problems, *first, *seeds)
	if err == nil && *plotPath != "" {
		err = savePlot(*plotPath, outcomes)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// measure prints each problem's score, with its standard error as a share of it.
func measure(ctx context.Context, e entrant, problems []problem.Problem, first, seeds int) (outcomes []outcome, err error) {
	random := entrant{Options: lode.Options{Policy: lode.Policy{Name: "random"}}}
	var logSum, variance float64
	for _, p := range problems {
		o := outcome{problem: p}
		if o.random, err = random.searches(ctx, p, 0, randomSeeds); err != nil {
			return nil, err
		}
		if o.ours, err = e.searches(ctx, p, first, seeds); err != nil {
			return nil, err
		}
		logScore, logError := o.logScore()
		fmt.Printf("%-20s %.3f ±%2.0f%%  median regret %.3g, random search's %.3g\n",
			p.Name, math.Exp(logScore), 100*logError, median(regrets(o.ours)), median(regrets(o.random)))
		outcomes, logSum, variance = append(outcomes, o), logSum+logScore, variance+logError*logError
	}
	count := float64(len(problems))
	fmt.Printf("%-20s %.3f ±%2.0f%%\n", "overall", math.Exp(logSum/count), 100*math.Sqrt(variance)/count)
	return outcomes, nil
}

func (o outcome) floor() float64 { return floorShare * stat.Mean(regrets(o.random), nil) }

func (o outcome) logScore() (mean, standardError float64) {
	floor := o.floor()
	logs := func(runs []run) []float64 {
		values := regrets(runs)
		for i, regret := range values {
			values[i] = math.Log(regret + floor)
		}
		return values
	}
	mean, deviation := stat.MeanStdDev(logs(o.ours), nil)
	return mean - stat.Mean(logs(o.random), nil), stat.StdErr(deviation, float64(len(o.ours)))
}

func regrets(runs []run) (values []float64) {
	for _, r := range runs {
		values = append(values, r.regret)
	}
	return values
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
