package lode_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestCheckNamesThePlaceOfEachFault(t *testing.T) {
	space := lode.Space{lode.Int("layers", 1, 8), lode.Real("rate", 0, 1)}
	limited := lode.Options{Constraints: []string{"layers * rate <= 4"}}
	point := func(layers, rate float64) lode.Params {
		return lode.Params{"layers": lode.Number(layers), "rate": lode.Number(rate)}
	}
	pool := func(points ...lode.Params) lode.Options { return lode.Options{Candidates: slices.Values(points)} }
	for want, err := range map[string]error{
		"parameters.rate.min: 2 is above": lode.Check(lode.Space{lode.Real("rate", 2, 1)}, lode.Options{}),
		"policy.name: ":                   lode.Check(space, lode.Options{Policy: lode.Policy{Name: "eye"}}),
		"candidates: none of the 1":       lode.Check(space, pool(point(9, 0))),
		`points.1.layers: "2.5" is not`:   lode.Check(space, limited, point(1, 1), point(2.5, 0)),
		"points.0: breaks a constraint":   lode.Check(space, limited, point(8, 1)),
		"points.0: has no value":          lode.Check(space, limited, lode.Params{"rate": lode.Number(0)}),
		"points.0.rat: no such parameter": lode.Check(space, limited, lode.Params{"rat": lode.Number(0)}),
	} {
		if !errors.Is(err, lode.ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := errors.Join(lode.Check(space, limited, point(8, 0.5)), lode.Check(space, pool(point(9, 0), point(1, 0)))); err != nil {
		t.Error(err)
	}
}

func TestLookupReportsAMisspeltName(t *testing.T) {
	params := lode.Params{"layers": lode.Number(3)}
	if value, err := params.Lookup("layers"); err != nil || value.Int() != 3 {
		t.Errorf("got %v, %v", value, err)
	}
	if _, err := params.Lookup("layres"); !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), `did you mean "layers"`) {
		t.Errorf("got %v", err)
	}
}

func TestAskWithGivesOneTrialOrABatchThatSharesValues(t *testing.T) {
	optimizer := optimizerWith(t, lode.Space{lode.Real("heat", 0, 1), lode.Real("time", 0, 1)}, lode.Options{})
	if trials, err := optimizer.AskWith(t.Context(), lode.Request{}); err != nil || len(trials) != 1 {
		t.Fatalf("got %v, %v", trials, err)
	}
	trials, err := optimizer.AskWith(t.Context(), lode.Request{Count: 3, Same: []string{"heat"}})
	if err != nil || len(trials) != 3 || trials[0].Params["heat"] != trials[2].Params["heat"] || trials[0].Params["time"] == trials[2].Params["time"] {
		t.Errorf("got %v, %v", trials, err)
	}
}
