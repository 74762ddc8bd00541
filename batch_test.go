package lode_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestPlateHoldsWithinEachColumn(t *testing.T) {
	for _, results := range []int{0, 12} {
		optimizer := optimizerWith(t, plane(), lode.Options{}, randomTrials(t, plane(), results, bowl)...)
		trials := must(optimizer.AskWith(t.Context(), lode.Request{Plate: "2x3", Same: []string{"x"}}))(t)
		var wells []string
		xs, ys := map[lode.Value]bool{}, map[lode.Value]bool{}
		for i, trial := range trials {
			wells, xs[trial.Params["x"]], ys[trial.Params["y"]] = append(wells, trial.Text["lode_well"]), true, true
			if top := trials[i/2*2]; trial.Params["x"] != top.Params["x"] || i%2 == 1 && trial.Params["y"] == top.Params["y"] {
				t.Errorf("%s has %v under %v", wells[i], trial.Params, top.Params)
			}
		}
		if got := strings.Join(wells, " "); got != "A1 B1 A2 B2 A3 B3" || len(xs) != 3 {
			t.Errorf("after %d results: the wells %s have %d values of x", results, got, len(xs))
		}
	}
}

func TestPlateIsWhatItsColumnsWouldBe(t *testing.T) {
	history := randomTrials(t, plane(), 12, bowl)
	whole, columns := optimizerWith(t, plane(), lode.Options{}, history...), optimizerWith(t, plane(), lode.Options{}, history...)
	trials := must(whole.AskWith(t.Context(), lode.Request{Plate: "2x3", Same: []string{"x"}}))(t)
	for column := range 3 {
		for row, trial := range must(columns.AskBatch(t.Context(), 2, "x"))(t) {
			if want := trials[2*column+row].Params; !maps.Equal(trial.Params, want) {
				t.Errorf("column %d, row %d: %v by itself, and %v on the plate", column, row, trial.Params, want)
			}
		}
	}
}

func TestShortColumnLeavesEmptyWells(t *testing.T) {
	optimizer := optimizerWith(t, lode.Space{lode.Int("x", 1, 2), lode.Int("y", 1, 2)}, lode.Options{})
	trials, err := optimizer.AskWith(t.Context(), lode.Request{Plate: "3x3", Same: []string{"x"}})
	if !errors.Is(err, lode.ErrExhausted) || len(trials) != 4 || trials[2].Text["lode_well"] != "A2" {
		t.Errorf("got %v, %v; want two wells in each of two columns", trials, err)
	}
}

func TestCopiesAndRepeats(t *testing.T) {
	optimizer := optimizerWith(t, plane(), lode.Options{}, randomTrials(t, plane(), 12, bowl)...)
	best := must(optimizer.Best(t.Context()))(t)
	trials := must(optimizer.AskWith(t.Context(), lode.Request{Count: 9, Copies: 3, Repeat: []lode.Params{best.Params}}))(t)
	for i, trial := range trials {
		if !maps.Equal(trial.Params, trials[i/3*3].Params) || maps.Equal(trial.Params, best.Params) != (i < 3) || trial.Number != 12+i {
			t.Errorf("trial %d is at %v", trial.Number, trial.Params)
		}
	}
	if len(trials) != 9 || trials[0].Policy != "repeat" || maps.Equal(trials[3].Params, trials[6].Params) {
		t.Errorf("got %v", trials)
	}
}

func TestBatchShapesThatAreRefused(t *testing.T) {
	at := func(x, y float64) lode.Params { return lode.Params{"x": lode.Number(x), "y": lode.Number(y)} }
	for want, request := range map[string]lode.Request{
		"rows by columns":     {Plate: "4by6"},
		"too few for 25":      {Plate: "24", Count: 25},
		"from 0 to 1000":      {Plate: "32x48"},
		"ask for 9":           {Count: 8, Copies: 3},
		"column of 4 wells":   {Plate: "4x6", Copies: 3, Same: []string{"x"}},
		"has only 1":          {Count: 1, Repeat: []lode.Params{at(0, 0), at(0, 1)}},
		"differ in x":         {Same: []string{"x"}, Repeat: []lode.Params{at(0, 0), at(1, 0)}},
		"breaks a constraint": {Repeat: []lode.Params{at(1, 1)}},
	} {
		optimizer := optimizerWith(t, plane(), lode.Options{Constraints: []string{"x + y <= 1.5"}})
		if _, err := optimizer.AskWith(t.Context(), request); !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), want) || len(optimizer.Trials()) > 0 {
			t.Errorf("want %q and no trial, got %v", want, err)
		}
	}
}
