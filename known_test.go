package lode_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func hypercube() lode.Space {
	return lode.Space{lode.Real("a", 0, 1), lode.Real("b", 0, 1), lode.Real("c", 0, 1), lode.Real("d", 0, 1)}
}

// offCenter is least, at 0, far from the centre of the hypercube.
func offCenter(p lode.Params) float64 {
	return square(p["a"].Float()-0.85) + square(p["b"].Float()-0.15) + square(p["c"].Float()-0.8) + square(p["d"].Float()-0.2)
}

// earlierTrials returns random trials of the hypercube.
func earlierTrials(seed uint64, count int, f func(lode.Params) float64) (trials []lode.Trial) {
	rng := rand.New(rand.NewPCG(seed, 7))
	for range count {
		params := lode.Params{}
		for _, parameter := range hypercube() {
			params[parameter.Name] = lode.Number(rng.Float64())
		}
		trials = append(trials, lode.Trial{State: lode.Complete, Params: params, Results: lode.Results{"value": f(params)}})
	}
	return trials
}

func learning(trials ...[]lode.Trial) (options lode.Options) {
	for i, of := range trials {
		options.LearnFrom = append(options.LearnFrom, lode.EarlierStudy(fmt.Sprint("study ", i), of))
	}
	return options
}

func TestEarlierStudiesGuideTheFirstBatchWhateverTheirScale(t *testing.T) {
	first := func(f func(lode.Params) float64) []lode.Trial {
		return must(optimizerWith(t, hypercube(), learning(earlierTrials(1, 50, f))).AskBatch(t.Context(), 6))(t)
	}
	batch := first(offCenter)
	if loss := offCenter(batch[0].Params); loss > 0.06 || batch[0].Policy != "earlier" || batch[0].Number != 0 || batch[3].Policy != "sobol" {
		t.Errorf("the first has a loss of %v, where the centre has 0.425: %+v", loss, batch)
	}
	if rescaled := first(func(p lode.Params) float64 { return 1e9 * math.Exp(5*offCenter(p)) }); !reflect.DeepEqual(rescaled, batch) {
		t.Errorf("on another scale: %v, want %v", rescaled, batch)
	}
	single := optimizerWith(t, hypercube(), learning(earlierTrials(1, 50, offCenter)), batch[:2]...)
	if third := must(single.Ask(t.Context()))(t); !reflect.DeepEqual(third.Params, batch[2].Params) {
		t.Errorf("alone the third is %v, and in a batch %v", third.Params, batch[2].Params)
	}
}

func TestTheDesignTriesEachEarlierStudysOwnBest(t *testing.T) {
	// Each has a peak too narrow for a model of the rest to show.
	var studies [][]lode.Trial
	peaks := []lode.Params{
		{"a": lode.Number(0.1), "b": lode.Number(0.2), "c": lode.Number(0.3), "d": lode.Number(0.9)},
		{"a": lode.Number(0.4), "b": lode.Number(0.9), "c": lode.Number(0.1), "d": lode.Number(0.5)},
	}
	for i, peak := range peaks {
		studies = append(studies, append(earlierTrials(uint64(i), 50, offCenter), lode.Trial{State: lode.Complete, Params: peak, Results: lode.Results{"value": -1}}))
	}
	batch := must(optimizerWith(t, hypercube(), learning(studies...)).AskBatch(t.Context(), 3))(t)
	for _, peak := range peaks {
		if !slices.ContainsFunc(batch, func(trial lode.Trial) bool { return reflect.DeepEqual(trial.Params, peak) }) {
			t.Errorf("%v is not among %v", peak, batch)
		}
	}
}

func TestTheResultsDecideWhichEarlierStudyToTrust(t *testing.T) {
	other := func(p lode.Params) float64 { return math.Sin(9*p["a"].Float()) * math.Cos(8*p["b"].Float()) }
	backwards := func(p lode.Params) float64 { return -offCenter(p) }
	options := learning(earlierTrials(1, 50, other), earlierTrials(2, 50, offCenter), earlierTrials(3, 50, backwards))
	fit := must(optimizerWith(t, hypercube(), options, earlierTrials(4, 25, offCenter)...).Fit(t.Context()))(t)
	for i, want := range []string{"unrelated", "agrees", "opposite"} {
		if got := fit.Earlier[i]; got.Verdict != want || got.Trials != 50 || got.Result != "value" {
			t.Errorf("%+v, want %s", got, want)
		}
	}
	if got := fit.Earlier; math.Abs(got[0].Weight) > 0.1 || got[1].Weight < 0.3 || got[2].Weight > 0 || fit.Results != 25 {
		t.Errorf("%d results, weights %+v", fit.Results, got)
	}
}

func TestARelatedStudyHelpsAndAMisleadingOneIsOutlived(t *testing.T) {
	logRegret := func(budget int, earlier func(lode.Params) float64) (mean float64) {
		for seed := range uint64(4) {
			options := lode.Options{}
			if earlier != nil {
				options = learning(earlierTrials(seed, 50, earlier))
			}
			options.Seed, options.Budget = int64(seed), budget
			result := must(lode.Minimize(t.Context(), hypercube(), sure(offCenter), options))(t)
			mean += math.Log(result.Best.Results["value"]+0.005) / 4
		}
		return mean
	}
	related := func(p lode.Params) float64 { return 3*offCenter(p) + 0.2*p["a"].Float() }
	if with, without := logRegret(7, related), logRegret(7, nil); with > without-math.Log(3) {
		t.Errorf("after 7 trials, a regret of %v with a related study, and %v with none", math.Exp(with), math.Exp(without))
	}
	mirrored := func(p lode.Params) float64 {
		return square(p["a"].Float()-0.1) + square(p["b"].Float()-0.9) + square(p["c"].Float()-0.5)
	}
	if misled := math.Exp(logRegret(24, mirrored)); misled > 0.03 {
		t.Errorf("after 24 trials, a regret of %v with a misleading study", misled)
	}
}

func TestAnEarlierStudyMayHaveAnotherSpace(t *testing.T) {
	earlier := earlierTrials(5, 60, func(p lode.Params) float64 { return square(p["a"].Float()-0.9) + square(p["b"].Float()-0.2) })
	for i := range earlier {
		delete(earlier[i].Params, "c")
		if earlier[i].Params["b"].Float() > 0.9 {
			earlier[i].State, earlier[i].Results = lode.Failed, nil
		}
	}
	space := lode.Space{lode.Real("a", 0, 0.6), lode.Real("b", -1, 1), lode.Categories("c", "p", "q")}
	options := learning(earlier)
	options.Constraints = []string{"a + b <= 0.75"}
	optimizer := optimizerWith(t, space, options)
	first := must(optimizer.Ask(t.Context()))(t).Params
	if a, b := first["a"].Float(), first["b"].Float(); a < 0.5 || math.Abs(b-0.15) > 0.15 || a+b > 0.75 {
		t.Errorf("the first is %v", first)
	}
	play(t, optimizer, 1, func(lode.Params) float64 { return 1 })
	if got := must(optimizer.Fit(t.Context()))(t).Earlier[0]; got.Trials != 60 || !slices.Equal(got.Lacks, []string{"c"}) || math.Abs(got.Trust-0.7) > 0.01 {
		t.Errorf("after one result: %+v", got)
	}
}

func TestWhatIsKnownServesEveryKindOfStudy(t *testing.T) {
	space := append(hypercube(), lode.Parameter{Name: "e", Values: lode.Categories("", "p", "q", "r").Values, When: "a > 0.5",
		Descriptors: map[string][]float64{"p": {1}, "q": {2}, "r": {math.NaN()}}})
	earlier := earlierTrials(6, 30, offCenter)
	for _, trial := range earlier {
		trial.Results["size"] = trial.Params["b"].Float()
	}
	for name, options := range map[string]lode.Options{
		"objectives": {Objectives: []lode.Objective{{Name: "value"}, {Name: "size", Maximize: true}}},
		"limit":      {Constraints: []string{"size >= 0.3"}},
		"match":      {Objectives: []lode.Objective{{Name: "value", Match: new(0.3)}}, Initial: new(5)},
		"derived":    {Objectives: []lode.Objective{{Name: "both"}}, Derived: map[string]string{"both": "value + size"}},
		"thompson":   {Policy: lode.Policy{Name: "thompson"}},
		"pinned":     {Model: lode.Model{Mean: new(1.0), Kernel: "rbf", Lengthscales: map[string]float64{"a": 1}}},
	} {
		options.LearnFrom = learning(earlier).LearnFrom
		optimizer := optimizerWith(t, space, options)
		for range 2 {
			for _, trial := range must(optimizer.AskBatch(t.Context(), 5))(t) {
				err := optimizer.TellResults(trial.Number, lode.Results{"value": offCenter(trial.Params), "size": trial.Params["b"].Float()})
				if err != nil || trial.Note != "" || trial.Number >= 5 && trial.Predicted == nil {
					t.Errorf("%s: %+v, %v", name, trial, err)
				}
			}
		}
		fit := must(optimizer.Fit(t.Context()))(t)
		if len(fit.Earlier) != len(optimizer.ResultNames()) || slices.ContainsFunc(fit.Earlier, func(e lode.FitEarlier) bool { return e.Weight < 0.25 }) {
			t.Errorf("%s: %+v", name, fit.Earlier)
		}
	}
}

// library returns categories whose descriptors follow two hidden numbers, and a loss that follows the same.
func library(count, width int) (lode.Parameter, func(lode.Params) float64) {
	rng, parameter, losses := rand.New(rand.NewPCG(8, 8)), lode.Parameter{Name: "m", Descriptors: map[string][]float64{}}, map[string]float64{}
	for i := range count {
		name, u, v := fmt.Sprint("m", i), rng.Float64(), rng.Float64()
		parameter.Values, losses[name] = append(parameter.Values, lode.Text(name)), square(u-0.7)+square(v-0.35)
		for j := range width {
			parameter.Descriptors[name] = append(parameter.Descriptors[name], u*math.Cos(float64(j))+v*math.Sin(float64(j))+0.05*rng.NormFloat64())
		}
	}
	return parameter, func(p lode.Params) float64 { return losses[p["m"].String()] + square(p["x"].Float()-0.5) }
}

func TestDescriptorsFindAGoodOneOfThousandsOfCategories(t *testing.T) {
	parameter, loss := library(3000, 40)
	var bests []float64
	for seed := range int64(3) {
		result := must(lode.Minimize(t.Context(), append(line(), parameter), sure(loss), lode.Options{Budget: 30, Seed: seed}))(t)
		bests = append(bests, result.Best.Results["value"])
	}
	if slices.Sort(bests); bests[1] > 0.002 { // One category in 160 is as good.
		t.Errorf("the best have losses of %v", bests)
	}
}

func TestACategoryThatIsNoLongerListedInformsThoseLikeIt(t *testing.T) {
	parameter := lode.Levels("id", 1, 2, 3)
	parameter.Descriptors = map[string][]float64{"1": {10}, "2": {30}, "3": {20}, "7": {11}, "8": {29}}
	var trials []lode.Trial
	for id, loss := range []float64{5, 1} {
		trials = append(trials, lode.Trial{Params: lode.Params{"id": lode.Number(float64(7 + id))}, Results: lode.Results{"value": loss}})
	}
	at := must(optimizerWith(t, lode.Space{parameter}, lode.Options{}, trials...).Predict(t.Context(),
		lode.Params{"id": lode.Number(2)}, lode.Params{"id": lode.Number(3)}, lode.Params{"id": lode.Number(1)}))(t)
	if mean := func(i int) float64 { return at[i].Predicted["value"].Mean }; !(mean(0) < mean(1) && mean(1) < mean(2)) {
		t.Errorf("predicted %+v", at)
	}
}

func TestWhatIsKnownIsChecked(t *testing.T) {
	described := func(rows map[string][]float64) lode.Space {
		return lode.Space{{Name: "m", Values: lode.Categories("", "XPhos", "dppf").Values, Descriptors: rows}}
	}
	wrong := []lode.Trial{{State: lode.Complete, Params: lode.Params{"x": lode.Text("auto")}}}
	for want, c := range map[string]struct {
		space   lode.Space
		options lode.Options
	}{
		`parameters.m.descriptors: there is no row for "XPhos"`: {space: described(map[string][]float64{"X-Phos": {1}, "dppf": {2}})},
		`parameters.m.descriptors.dppf: has 2 numbers`:          {space: described(map[string][]float64{"XPhos": {1}, "dppf": {2, 3}})},
		`parameters.m.descriptors.dppf: must be finite`:         {space: described(map[string][]float64{"XPhos": {1}, "dppf": {math.Inf(1)}})},
		`learn_from.0.trials.0.x: must be a finite number`:      {line(), learning(wrong)},
		`learn_from: has 201 studies`:                           {line(), learning(make([][]lode.Trial, 201)...)},
		`learn_from: gives the model a further input`:           {line(), lode.Options{LearnFrom: learning(nil).LearnFrom, Model: lode.Model{Kernel: "wiener"}}},
	} {
		if _, err := lode.New(c.space, c.options); !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// BenchmarkKnown times a new optimiser's one suggestion after 30 results.
func BenchmarkKnown(b *testing.B) {
	var many [][]lode.Trial
	for seed := range uint64(50) {
		many = append(many, earlierTrials(seed, 1000, offCenter))
	}
	wide, _ := library(3000, 2000)
	trials := earlierTrials(99, 30, offCenter)
	for i, trial := range trials {
		trial.Params["m"] = wide.Values[i]
	}
	for _, c := range []struct {
		name    string
		space   lode.Space
		options lode.Options
	}{
		{"nothing", hypercube(), lode.Options{}},
		{"1 study of 1000", hypercube(), learning(many[0])},
		{"6 studies of 1000", hypercube(), learning(many[:6]...)},
		{"50 studies of 1000", hypercube(), learning(many...)},
		{"3000 categories of 2000 descriptors", append(hypercube(), wide), lode.Options{}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				optimizer, err := lode.New(c.space, c.options)
				if err == nil {
					err = optimizer.Add(trials...)
				}
				if err == nil {
					_, err = optimizer.Ask(b.Context())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
