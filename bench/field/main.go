// Command field replays tables of real measurements, which are not part of the repository.
//
// "regret" searches each from nothing. A run's regret is the least so far, averaged over the second half of the budget. A score
// is the geometric mean over seeds of that plus a floor, as a share of random search's. It also counts the searches in which some reading is suspect.
//
// "intervals" predicts 100 rows from 12, 24 and 48 others, and gives the share inside the 95% interval
// of a measurement. Its score is the width plus 40 times any miss, as a share of that of the table's own quantiles.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode"
)

func main() {
	log.SetFlags(0)
	folder, part := flag.String("tables", "", "the folder with index.json"), flag.String("part", "regret", "regret or intervals")
	heldOut, only := flag.Bool("held-out", false, "the tasks that the index does not list"), flag.String("only", "", "part of a task's name")
	seeds, first := flag.Int("seeds", 20, "runs of each task"), flag.Int("first", 0, "the first seed")
	flag.Parse()
	tasks, err := readTasks(*folder, *heldOut)
	if err != nil {
		log.Fatal(err)
	}
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return !strings.Contains(t.name, *only) })
	measure, known := map[string]func([]*task, int, int) error{"regret": regrets, "intervals": intervals}[*part]
	if !known {
		log.Fatalf("-part is regret or intervals, not %q", *part)
	}
	if err := measure(tasks, *first, *seeds); err != nil {
		log.Fatal(err)
	}
}

// overSeeds returns the two figures of each run, on all cores.
func overSeeds(first, count int, run func(ctx context.Context, seed int) (a, b float64, err error)) (as, bs []float64, err error) {
	as, bs = make([]float64, count), make([]float64, count)
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() (err error) {
			as[i], bs[i], err = run(ctx, first+i)
			return err
		})
	}
	return as, bs, group.Wait()
}

func regrets(tasks []*task, first, seeds int) error {
	const randomSeeds, floorShare = 300, 0.02
	var scores []float64
	for _, t := range tasks {
		ours, suspected, err := overSeeds(first, seeds, t.search)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		random := make([]float64, randomSeeds)
		for seed := range random {
			random[seed] = t.regret(rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(t.losses))[:t.budget])
		}
		floor := floorShare * stat.Mean(random, nil)
		floored := func(regrets []float64) float64 {
			for i := range regrets {
				regrets[i] += floor
			}
			return stat.GeometricMean(regrets, nil)
		}
		scores = append(scores, floored(ours)/floored(random))
		fmt.Printf("%-32.32s %.3f  suspects in %3.0f%%\n", t.name, scores[len(scores)-1], 100*stat.Mean(suspected, nil))
	}
	fmt.Printf("%-32s %.3f\n", "overall", stat.GeometricMean(scores, nil))
	return nil
}

// search returns the regret of one, and 1 if it ends with a suspect reading.
func (t *task) search(ctx context.Context, seed int) (regret, suspected float64, err error) {
	optimizer, err := t.optimizer(seed)
	if err != nil {
		return 0, 0, err
	}
	tried := make([]int, t.budget)
	for i := range tried {
		trial, err := optimizer.Ask(ctx)
		if err != nil {
			return 0, 0, err
		}
		tried[i] = t.rows[t.key(trial.Params)]
		if err := optimizer.Tell(trial.Number, t.losses[tried[i]]); err != nil {
			return 0, 0, err
		}
	}
	diagnosis, err := optimizer.Diagnose(ctx)
	return t.regret(tried), min(float64(len(diagnosis.Suspect)), 1), err
}

func (t *task) regret(tried []int) float64 {
	least, sum := t.ranked[len(t.ranked)-1], 0.0
	for i, row := range tried {
		if t.losses[row] < least {
			least = t.losses[row]
		}
		if i >= len(tried)/2 {
			sum += least - t.ranked[0]
		}
	}
	return sum / float64(len(tried)-len(tried)/2)
}

func intervals(tasks []*task, first, seeds int) error {
	var scores []float64
	for _, known := range []int{12, 24, 48} {
		var shares []float64
		for _, t := range tasks {
			inside, score, err := overSeeds(first, seeds, func(ctx context.Context, seed int) (float64, float64, error) { return t.predict(ctx, seed, known) })
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			shares, scores = append(shares, inside...), append(scores, score...)
		}
		fmt.Printf("from %d results: %.1f%% inside\n", known, 100*stat.Mean(shares, nil))
	}
	fmt.Printf("interval score: %.3f\n", stat.GeometricMean(scores, nil))
	return nil
}

// predict returns the share of new rows inside their intervals, given that many others, and the interval score.
func (t *task) predict(ctx context.Context, seed, known int) (inside, score float64, err error) {
	const unknown, tail = 100, 0.025
	optimizer, err := t.optimizer(seed)
	if err != nil {
		return 0, 0, err
	}
	rows := slices.DeleteFunc(rand.New(rand.NewPCG(uint64(seed), 1)).Perm(len(t.losses)), func(i int) bool { return math.IsNaN(t.losses[i]) })
	for _, i := range rows[:known] {
		if err := optimizer.Add(lode.Trial{Params: t.settings[i], State: lode.Complete, Results: lode.Results{"value": t.losses[i]}}); err != nil {
			return 0, 0, err
		}
	}
	cost := func(y, low, high float64) float64 { return high - low + max(low-y, y-high, 0)/tail }
	low, high := stat.Quantile(tail, stat.Empirical, t.ranked, nil), stat.Quantile(1-tail, stat.Empirical, t.ranked, nil)
	var ours, plain float64
	for _, i := range rows[known : known+unknown] {
		predictions, err := optimizer.Predict(ctx, t.settings[i])
		if err != nil {
			return 0, 0, err
		}
		y, e := t.losses[i], predictions[0].Predicted["value"]
		if e.MeasurementLower <= y && y <= e.MeasurementUpper {
			inside += 1.0 / unknown
		}
		ours, plain = ours+cost(y, e.MeasurementLower, e.MeasurementUpper), plain+cost(y, low, high)
	}
	return inside, ours / plain, nil
}
