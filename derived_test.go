package lode_test

import (
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestFormulasGiveResults(t *testing.T) {
	space := lode.Space{
		lode.Real("x", 0, 1), lode.Categories("kind", "plain", "rich"),
		{Name: "extra", Min: 1, Max: 2, When: `kind == "rich"`}, {Name: "boxed", Values: []lode.Value{lode.Bool(true), lode.Bool(false)}},
	}
	options := lode.Options{
		Objectives: []lode.Objective{{Name: "worth", Maximize: true}},
		Derived:    map[string]string{"worth": "amount / price", "price": `x + 10 * extra + 100 * (kind == "rich") + 1000 * boxed`},
	}
	point := func(x float64, kind string, boxed bool) lode.Params {
		return lode.Params{"x": lode.Number(x), "kind": lode.Text(kind), "extra": lode.Number(2), "boxed": lode.Bool(boxed)}
	}
	optimizer := optimizerWith(t, space, options,
		lode.Trial{Params: point(0.5, "plain", false), Results: lode.Results{"amount": 3, "price": 99}},
		lode.Trial{Params: point(0, "rich", true), Results: lode.Results{"amount": 2240}},
		lode.Trial{Params: point(0, "plain", false), Results: lode.Results{"amount": 3}},
		lode.Trial{Params: point(1, "plain", false), Results: lode.Results{"amount": math.NaN()}},
		lode.Trial{Params: point(0.1, "plain", false)})
	if err := optimizer.TellResults(4, lode.Results{"worth": 1}); !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), "amount=NUMBER") {
		t.Errorf("telling what is derived: got %v", err)
	}
	if err := errors.Join(optimizer.Tell(4, 1), optimizer.Tell(4, 1)); err != nil {
		t.Fatal(err)
	}
	trials := optimizer.Trials()
	for i, want := range map[int]lode.Results{0: {"amount": 3, "price": 0.5, "worth": 6}, 1: {"amount": 2240, "price": 1120, "worth": 2}, 4: {"amount": 1, "price": 0.1, "worth": 10}} {
		if !maps.Equal(trials[i].Results, want) || trials[i].State != lode.Complete {
			t.Errorf("trial %d: got %+v, want %v", i, trials[i], want)
		}
	}
	if trials[2].State != lode.Failed || trials[2].Reason != "worth is +Inf" || trials[3].State != lode.Failed {
		t.Errorf("got %+v", trials[2:4])
	}

	options.Constraints = []string{"price <= 0.25"}
	for _, trial := range must(optimizerWith(t, space, options).AskBatch(t.Context(), 5))(t) {
		if p := trial.Params; p["x"].Float() > 0.25 || p["kind"].String() != "plain" || p["boxed"].Bool() {
			t.Errorf("%v is over the price, before any result", p)
		}
	}
}

// The price dips in a slot far too narrow to find by trials.
func TestAKnownObjectiveNeedsNoLearning(t *testing.T) {
	options := lode.Options{
		Objectives: []lode.Objective{{Name: "price"}}, Constraints: []string{"strength >= 0.3"}, Initial: new(4),
		Derived: map[string]string{"price": "x + 2 * (abs(x - 0.644) > 0.004)"},
	}
	optimizer := optimizerWith(t, line(), options)
	play(t, optimizer, 6, func(p lode.Params) float64 { return p["x"].Float() })
	best := must(optimizer.Best(t.Context()))(t)
	assertWithin(t, "the best x", best.Params["x"].Float(), 0.644, 0.004)
	if price := best.Results["price"]; best.Predicted["price"] != (lode.Estimate{Mean: price, Lower: price, Upper: price, MeasurementLower: price, MeasurementUpper: price}) {
		t.Errorf("got %+v", best)
	}
}

func TestAKnownCostSteersTheFirstTrials(t *testing.T) {
	valley := func(p lode.Params) float64 { return square(p["y"].Float() - 0.7) }
	options := lode.Options{Cost: "price", Derived: map[string]string{"price": "exp(8 * x)"}, Budget: 100}
	trial := must(optimizerWith(t, plane(), options, randomTrials(t, plane(), 8, valley)...).Ask(t.Context()))(t)
	if x := trial.Params["x"].Float(); x > 0.1 || trial.Note != "" || math.Abs(trial.Predicted["price"].Mean/math.Exp(8*x)-1) > 1e-12 {
		t.Errorf("got %+v", trial)
	}
}

func TestBadFormulasAreRefused(t *testing.T) {
	space := lode.Space{lode.Real("palladium", 0, 1), lode.Categories("ligand", "XPhos", "dppf")}
	for want, derived := range map[string]map[string]string{
		"derived.a: leads into a circle":                           {"a": "b + 1", "b": "a"},
		`derived.a: at character 5: "paladium" is not a parameter`: {"a": "2 * paladium"},
		`derived.a: at character 1: "ligand" is a category`:        {"a": "ligand + 1"},
		"derived.a: at character 11: a category is written in":     {"a": "ligand == dppf"},
		"derived.Value: differs from":                              {"Value": "2 * a"},
		"derived.Ligand: the result":                               {"Ligand": "1"},
		`minimize: "value" follows from the parameters alone`:      {"value": "palladium"},
	} {
		if err := lode.Check(space, lode.Options{Derived: derived}); !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
