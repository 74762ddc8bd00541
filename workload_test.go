package lode_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"testing"

	"github.com/lode/lode"
)

var (
	sizes  = map[string]float64{"small": 1, "medium": 10, "large": 100}
	optima = map[string]float64{"small": 0.2, "medium": 0.3, "large": 0.7}
)

func threeTasks() lode.Parameter {
	return withRole("workload", lode.Categories("task", "small", "medium", "large"))
}

// seconds has another size and another optimum on each task.
func seconds(p lode.Params) float64 {
	task := p["task"].String()
	return sizes[task] * math.Exp(4*square(p["x"].Float()-optima[task]))
}

// runsOf counts the trials of each setting.
func runsOf(trials []lode.Trial) map[string]int {
	runs := map[string]int{}
	for _, trial := range trials {
		settings := maps.Clone(trial.Params)
		delete(settings, "task")
		runs[fmt.Sprint(settings)]++
	}
	return runs
}

func TestEachAverageHasItsOwnBest(t *testing.T) {
	for average, want := range map[string]struct {
		x  float64
		of func(a, b, c float64) float64
	}{
		"geometric":  {0.4, func(a, b, c float64) float64 { return math.Cbrt(a * b * c) }},
		"arithmetic": {0.64, func(a, b, c float64) float64 { return (a + b + c) / 3 }},
		"worst":      {0.7, func(a, b, c float64) float64 { return max(a, b, c) }},
	} {
		optimizer := optimizerWith(t, append(line(), threeTasks()), lode.Options{Average: average, Budget: 30})
		play(t, optimizer, 30, seconds)
		best, runs := must(optimizer.Best(t.Context()))(t), runsOf(optimizer.Trials())
		assertWithin(t, average, best.Params["x"].Float(), want.x, 0.06)
		var truth []float64
		for task := range sizes {
			truth = append(truth, seconds(lode.Params{"x": best.Params["x"], "task": lode.Text(task)}))
			assertWithin(t, task, best.Workloads[task]["value"].Mean/truth[len(truth)-1], 1, 0.05)
		}
		mean := want.of(truth[0], truth[1], truth[2])
		assertWithin(t, "the measured average", best.Results["value"], mean, 1e-9)
		assertWithin(t, "the predicted average", best.Predicted["value"].Mean/mean, 1, 0.05)
		if predicted := must(optimizer.Predict(t.Context(), best.Params))(t)[0].Predicted; !reflect.DeepEqual(predicted, best.Predicted) {
			t.Errorf("%s: predicted %v, but %v as the best", average, predicted, best.Predicted)
		}
		if runs[fmt.Sprint(best.Params)] != 3 || len(runs) < 13 {
			t.Errorf("%s: %v is the best of %v; running each on all would try 10", average, best.Params, runs)
		}
	}
}

func TestOnlySettingsThatRanOnEveryWorkloadAreRecommended(t *testing.T) {
	run := func(x float64, task string, value float64) lode.Trial {
		return lode.Trial{Params: lode.Params{"x": lode.Number(x), "task": lode.Text(task)}, Results: lode.Results{"value": value, "memory": x}}
	}
	optimizer := optimizerWith(t, append(line(), threeTasks()), lode.Options{Constraints: []string{"memory <= 0.95"}}, run(0.1, "small", 1), run(0.1, "medium", 1))
	if _, err := optimizer.Best(t.Context()); !errors.Is(err, lode.ErrNoResults) {
		t.Errorf("got %v", err)
	}
	greedy := run(0.7, "large", 2)
	greedy.Results["memory"] = 1.2
	if err := optimizer.Add(
		run(0.3, "small", 2), run(0.3, "medium", 2), run(0.3, "large", 2), run(0.3, "large", math.NaN()),
		run(0.7, "small", 2), run(0.7, "medium", 2), greedy,
		run(0.9, "small", 5), run(0.9, "medium", 6), run(0.9, "large", 7), run(0.9, "dropped", 1e30),
	); err != nil {
		t.Fatal(err)
	}
	if best := must(optimizer.Best(t.Context()))(t); !maps.Equal(best.Params, atX(0.9)) || best.Results["value"] != 6 {
		t.Errorf("got %+v", best)
	}
}

func TestAFiniteSpaceRunsOutOfRuns(t *testing.T) {
	for _, policy := range []string{"ei", "thompson", "random"} {
		options := lode.Options{Policy: lode.Policy{Name: policy}, Start: []lode.Params{atX(0.75)}, Initial: new(2)}
		optimizer := optimizerWith(t, lode.Space{lode.Levels("x", 0, 0.25, 0.5, 0.75), threeTasks()}, options)
		play(t, optimizer, 12, seconds)
		distinct, trials := map[string]bool{}, optimizer.Trials()
		for _, trial := range trials {
			distinct[fmt.Sprint(trial.Params)] = true
		}
		if _, err := optimizer.Ask(t.Context()); !errors.Is(err, lode.ErrExhausted) || len(distinct) != 12 || runsOf(trials[:3])["map[x:0.75]"] != 3 {
			t.Errorf("%s: %v after %v", policy, err, trials)
		}
	}
}

func TestABatchOnWorkloadsIsWhatSingleCallsGive(t *testing.T) {
	space := append(plane(), threeTasks())
	options := lode.Options{Objectives: []lode.Objective{{Name: "time"}, {Name: "gain", Maximize: true}}, Cost: "time", Constraints: []string{"x + y <= 1.5"}, Initial: new(4)}
	optimizer := optimizerWith(t, space, options)
	for range 4 {
		before := optimizer.Trials()
		batch := must(optimizer.AskBatch(t.Context(), 5))(t)
		if alone := must(optimizerWith(t, space, options, append(before, batch[:4]...)...).Ask(t.Context()))(t); !reflect.DeepEqual(alone, batch[4]) {
			t.Fatalf("%+v alone, and %+v in a batch", alone, batch[4])
		}
		for _, trial := range batch {
			if err := optimizer.TellResults(trial.Number, lode.Results{"time": seconds(trial.Params), "gain": trial.Params["x"].Float() - square(trial.Params["y"].Float())}); err != nil {
				t.Fatal(err)
			}
		}
	}
	runs := runsOf(optimizer.Trials())
	for _, trial := range must(optimizer.Front(t.Context()))(t) {
		if runs[fmt.Sprint(trial.Params)] != 3 {
			t.Errorf("%v is on the front, of %v", trial.Params, runs)
		}
	}
	held := must(optimizer.AskBatch(t.Context(), 4, "y"))(t)
	if held[0].Params["y"] != held[3].Params["y"] {
		t.Errorf("y is not held: %v", held)
	}
	if _, err := optimizer.AskBatch(t.Context(), 2, "task"); !errors.Is(err, lode.ErrInvalid) {
		t.Errorf("holding the workload: got %v", err)
	}
}

func TestOfManyWorkloadsEnoughWillDo(t *testing.T) {
	optimizer := optimizerWith(t, append(line(), withRole("workload", lode.Int("task", 1, 20))), lode.Options{Budget: 55, Initial: new(5), Average: "geometric"})
	play(t, optimizer, 55, func(p lode.Params) float64 { return p["task"].Float() * math.Exp(4*square(p["x"].Float()-0.2)) })
	best := must(optimizer.Best(t.Context()))(t)
	assertWithin(t, "the best x", best.Params["x"].Float(), 0.2, 0.1)
	if runs := runsOf(optimizer.Trials())[fmt.Sprint(best.Params)]; runs != 12 || len(best.Workloads) != 20 {
		t.Errorf("%d runs, and %d predictions", runs, len(best.Workloads))
	}
}

func TestTheUnitsOfAWorkloadDoNotMatterToAGeometricMean(t *testing.T) {
	var points [2][]lode.Params
	for i, factor := range []float64{1, 1024} {
		optimizer := optimizerWith(t, lode.Space{{Name: "x", Max: 1, Step: 0.05}, threeTasks()}, lode.Options{Average: "geometric", Initial: new(4)})
		play(t, optimizer, 12, func(p lode.Params) float64 {
			points[i] = append(points[i], p)
			if p["task"].String() == "small" {
				return factor * seconds(p)
			}
			return seconds(p)
		})
	}
	if !reflect.DeepEqual(points[0], points[1]) {
		t.Errorf("%v, but %v in other units", points[0], points[1])
	}
}

func TestAGeometricMeanNeedsPositiveResults(t *testing.T) {
	optimizer := optimizerWith(t, append(line(), threeTasks()), lode.Options{Average: "geometric"})
	play(t, optimizer, 3, func(p lode.Params) float64 { return sizes[p["task"].String()] - 1 })
	if best := must(optimizer.Best(t.Context()))(t); best.Note == "" || math.Abs(best.Results["value"]-math.Cbrt(9*9*99)) > 1e-9 {
		t.Errorf("with a 0: got %+v", best)
	}
	play(t, optimizer, 1, func(lode.Params) float64 { return -1 })
	_, askErr := optimizer.Ask(t.Context())
	if _, err := optimizer.Best(t.Context()); !errors.Is(err, lode.ErrInvalid) || !errors.Is(askErr, lode.ErrInvalid) {
		t.Errorf("with a negative result: got %v and %v", err, askErr)
	}
}

func TestWorkloadsLearnFromAnEarlierStudy(t *testing.T) {
	earlier := lode.EarlierStudy("before", randomTrials(t, line(), 20, func(p lode.Params) float64 { return square(p["x"].Float() - 0.4) }))
	for _, learnFrom := range [][]lode.Earlier{nil, {earlier}} {
		optimizer := optimizerWith(t, append(line(), threeTasks()), lode.Options{Average: "geometric", LearnFrom: learnFrom})
		play(t, optimizer, 15, seconds)
		if fit := must(optimizer.Fit(t.Context()))(t); len(fit.Earlier) != len(learnFrom) || learnFrom != nil && fit.Earlier[0].Weight < 0.5 {
			t.Errorf("got %+v", fit.Earlier)
		}
		if learnFrom != nil {
			assertWithin(t, "the first x", optimizer.Trials()[0].Params["x"].Float(), 0.4, 0.05)
		}
	}
}

func TestAnEarlierStudyWithWorkloadsIsRankedByItsSettings(t *testing.T) {
	// The poor settings ran only on the small workload, so the runs themselves would rank them first.
	var runs []lode.Trial
	for i := range 21 {
		for _, task := range []string{"tiny", "huge", "vast"} {
			x, size := float64(i)/20, map[string]float64{"tiny": 1, "huge": 1e3, "vast": 1e6}[task]
			if good := x > 0.6; good && (task != "tiny" || i%3 == 0) || !good && task == "tiny" {
				runs = append(runs, lode.Trial{
					State: lode.Complete, Params: lode.Params{"x": lode.Number(x), "task": lode.Text(task)},
					Results: lode.Results{"value": size * math.Exp(4*square(x-0.8))},
				})
			}
		}
	}
	for _, average := range []string{"arithmetic", "geometric", "worst"} {
		optimizer := optimizerWith(t, append(line(), threeTasks()), lode.Options{Average: average, LearnFrom: []lode.Earlier{lode.EarlierStudy("before", runs)}})
		assertWithin(t, average, must(optimizer.Ask(t.Context()))(t).Params["x"].Float(), 0.8, 0.06)
	}
}

func TestFirstRunsGoRoundTheWorkloads(t *testing.T) {
	optimizer := optimizerWith(t, append(plane(), threeTasks()), lode.Options{Budget: 60})
	play(t, optimizer, 60, func(p lode.Params) float64 { return seconds(p) * (2 + math.Sin(40*p["y"].Float())) })
	firsts, seen := map[string]int{}, map[[2]float64]bool{}
	for _, trial := range optimizer.Trials() {
		if key := [2]float64{trial.Params["x"].Float(), trial.Params["y"].Float()}; !seen[key] {
			seen[key] = true
			firsts[trial.Params["task"].String()]++
		}
	}
	for task := range sizes {
		if 5*firsts[task] < len(seen) {
			t.Errorf("first runs: %v", firsts)
		}
	}
}
