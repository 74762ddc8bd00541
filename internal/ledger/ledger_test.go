package ledger

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lode/lode/internal/spec"
)

func TestRenumberKeepsWhatIsStatedAndIsStableUnderAppending(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stated := rapid.SliceOfN(rapid.IntRange(-3, 12), 0, 12).Draw(t, "numbers")
		numbered := func(numbers []int) []Trial {
			trials := make([]Trial, len(numbers))
			for i, number := range numbers {
				trials[i].Number = number
			}
			Renumber(trials)
			return trials
		}
		var l Ledger
		trials := numbered(stated)
		for i, trial := range trials {
			if l.Put(trial) != i || stated[i] >= 0 && slices.Index(stated, stated[i]) == i && trial.Number != stated[i] {
				t.Fatalf("row %d became trial %d", i, trial.Number)
			}
		}
		for i, trial := range numbered(append(stated, l.Next()))[:len(trials)] {
			if position, _ := l.Position(trial.Number); position != i {
				t.Fatalf("after a new row, trial %d is %d", trials[i].Number, trial.Number)
			}
		}
	})
}

func TestProgressAfterAnyChangesIsThatOfTheTrialsAsTheyStand(t *testing.T) {
	s, err := spec.New(spec.Space{{Name: "x", Max: 1}}, spec.Options{Objectives: []spec.Objective{{Name: "y"}}, Constraints: []string{"gb <= 1"}})
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var l Ledger
		for range 12 {
			draw := func(name string) float64 { return float64(rapid.IntRange(0, 2).Draw(t, name)) }
			l.Put(Trial{
				Number: rapid.IntRange(0, 5).Draw(t, "number"), State: rapid.SampledFrom(states).Draw(t, "state"), Role: rapid.SampledFrom(roles).Draw(t, "role"),
				Params: spec.Params{"x": spec.Number(draw("x"))}, Results: spec.Results{"y": draw("y"), "gb": draw("gb")},
			})
			var want Counts
			best := math.Inf(1)
			for _, trial := range l.Trials() {
				want.Add(trial, 1)
				if trial.State == Complete && !IsConfirmation(trial) && trial.Params["x"].Float() <= 1 && trial.Results["gb"] <= 1 {
					best = min(best, trial.Results["y"])
				}
			}
			if got := l.Progress(s); got.Counts != want || *cmp.Or(got.Best, new(math.Inf(1))) != best {
				t.Fatalf("got %+v, want %+v with %v", got, want, best)
			}
		}
	})
}

func TestTell(t *testing.T) {
	type results = spec.Results
	rules := Rules{Objectives: []string{"y"}, Vital: []string{"gb"}}
	open, done := Trial{State: Running}, Trial{State: Complete, Results: results{"y": 1, "z": 2}}
	for name, test := range map[string]struct {
		Trial
		report Report
		want   Outcome // zero for no change
		err    error
	}{
		"a result":                {open, Report{State: Complete, Results: results{"y": 1, "z": math.NaN()}}, Outcome{State: Complete, Results: results{"y": 1}}, nil},
		"no objective":            {open, Report{State: Complete, Results: results{"z": 1}}, Outcome{}, spec.ErrInvalid},
		"an infinite limit":       {open, Report{State: Complete, Results: results{"y": 1, "gb": math.Inf(1)}}, Outcome{State: Failed, Results: results{"y": 1}, Reason: "gb is +Inf"}, nil},
		"negative noise":          {open, Report{State: Complete, Results: results{"y": 1, "y_se": -1}}, Outcome{}, spec.ErrInvalid},
		"a part of it again":      {done, Report{State: Complete, Results: results{"y": 1}}, Outcome{}, nil},
		"another value":           {done, Report{State: Complete, Results: results{"y": 3}}, Outcome{}, spec.ErrConflict},
		"a further result":        {done, Report{State: Complete, Results: results{"w": 3}}, Outcome{}, spec.ErrConflict},
		"a correction":            {done, Report{State: Complete, Results: results{"y": 3}, Correct: true}, Outcome{State: Complete, Results: results{"y": 3, "z": 2}}, nil},
		"canceling a result":      {done, Report{State: Canceled}, Outcome{}, spec.ErrConflict},
		"a new objective":         {Trial{State: Complete, Results: results{"z": 2}}, Report{State: Complete, Results: results{"y": 1}}, OutcomeOf(done), nil},
		"a failure in new words":  {Trial{State: Failed, Reason: "a"}, Report{State: Failed, Reason: "b"}, Outcome{}, nil},
		"a lost trial, corrected": {Trial{State: Failed, Lost: true}, Report{State: Failed, Reason: "b", Correct: true}, Outcome{State: Failed, Reason: "b"}, nil},
	} {
		got, changed, err := rules.Tell(test.Trial, test.report)
		if !errors.Is(err, test.err) || errors.Is(err, spec.ErrConflict) != errors.Is(test.err, spec.ErrConflict) ||
			changed != (test.want.State != "") || changed && !reflect.DeepEqual(OutcomeOf(got), test.want) {
			t.Errorf("%s: got %+v, changed %v: %v", name, got, changed, err)
		}
	}
}
