package ledger

import (
	"math"
	"testing"

	"github.com/lode/lode/internal/spec"
)

func TestATrialUsesItsShareOfTheBudget(t *testing.T) {
	var l Ledger
	put := func(state State, x, cells, seconds float64) {
		params := spec.Params{"x": spec.Number(x), "cells": spec.Number(cells)}
		l.Put(Trial{Number: l.Next(), State: state, Params: params, Results: spec.Results{"value": cells, "seconds": seconds}})
	}
	put(Complete, 0, 4, 1)
	put(Complete, 0, 16, 64) // The time grows as the cube.
	put(Complete, 1, 4, 30)  // With no run at the highest, it says nothing about that.
	put(Pending, 0.5, 8, 0)
	put(Canceled, 0.7, 16, 0)
	for cost, want := range map[string]float64{"": 0.25 + 1 + 0.25 + 0.5, "seconds": 1.0/64 + 1 + 1.0/64 + 1.0/8} {
		s, err := spec.New(spec.Space{{Name: "x", Max: 1}, {Name: "cells", Min: 1, Max: 16, Role: spec.Fidelity}}, spec.Options{Cost: cost})
		if err != nil {
			t.Fatal(err)
		}
		if got := l.Spent(s); math.Abs(got-want) > 1e-9 || l.Left(s, 5) != 3 {
			t.Errorf("with the cost %q, %v is spent, not %v, and %d left", cost, got, want, l.Left(s, 5))
		}
		if p := l.Progress(s); *p.Best != 16 {
			t.Errorf("the best is %v, which is not of the highest fidelity", *p.Best)
		}
	}
}
