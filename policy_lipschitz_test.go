package lode

import (
	"math"
	"strings"
	"testing"
)

// underCone returns 40 trials of 3|x - 0.3| + 4|y - 0.6|, whose slope is 5.
func underCone(t *testing.T, p Policy, model Model) []Trial {
	t.Helper()
	o, err := New(Space{Real("x", 0, 1), Real("y", 0, 1)}, Options{Policy: p, Model: model})
	for i := 0; i < 40 && err == nil; i++ {
		var trial Trial
		if trial, err = o.Ask(t.Context()); err == nil {
			err = o.Tell(i, 3*math.Abs(trial.Params["x"].Float()-0.3)+4*math.Abs(trial.Params["y"].Float()-0.6))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return o.Trials()
}

// ruledOut counts the trials at points where a slope of 8 left no room to beat the best before them.
func ruledOut(trials []Trial) (count int) {
	for i, trial := range trials {
		best, least := math.Inf(1), math.Inf(-1)
		for _, before := range trials[:i] {
			distance := math.Hypot(trial.Params["x"].Float()-before.Params["x"].Float(), trial.Params["y"].Float()-before.Params["y"].Float())
			best, least = min(best, before.Results["value"]), max(least, before.Results["value"]-8*distance)
		}
		if trial.Policy == "lipschitz" && least > best+1e-9 {
			count++
		}
	}
	return count
}

func TestLipschitzTriesOnlyWhatCouldBeBetter(t *testing.T) {
	known := Policy{Name: "lipschitz", Constant: new(8.0)}
	if count := ruledOut(underCone(t, known, Model{})[:20]); count > 0 {
		t.Errorf("%d trials could not have been better", count)
	}
	if count := ruledOut(underCone(t, Policy{Name: "lipschitz"}, Model{})[:20]); count > 4 {
		t.Errorf("with the constant estimated, %d trials could not have been better", count)
	}
	if count := ruledOut(underCone(t, known, Model{Noise: new(1.0)})); count < 10 {
		t.Errorf("under large noise little can be ruled out, yet only %d trials went where exact results would forbid", count)
	}
}

func TestLipschitzNotes(t *testing.T) {
	for _, c := range []struct {
		policy Policy
		trial  int
		want   string
	}{
		{Policy{Constant: new(5.0), Epsilon: new(0.1)}, 0, "a grid of 1296 evaluations would guarantee a result within 0.1 of the optimum, if no slope exceeds 5"},
		{Policy{Constant: new(5.0), Epsilon: new(1e-200)}, 39, "a grid of some 10^401 evaluations"},
		{Policy{Epsilon: new(0.1)}, 39, ", the steepest so far"},
		{Policy{Constant: new(1.0)}, 39, "contradicts constant: 1"},
	} {
		c.policy.Name = "lipschitz"
		if note := underCone(t, c.policy, Model{})[c.trial].Note; !strings.Contains(note, c.want) {
			t.Errorf("the note is %q, want %q", note, c.want)
		}
	}
}
