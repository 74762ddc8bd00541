package region

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode/internal/expr"
	"github.com/lode/lode/internal/space"
)

var scope = expr.Scope{Names: []string{"a", "b", "c"}, Categories: make([][]string, 3), IfInactive: true}

func clause(t *testing.T, text string) expr.Clause {
	t.Helper()
	syntax, err := expr.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := syntax.Compile(scope)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func cube(step float64) (space.Space, Box) {
	axis := space.Range(0, 1, step, false)
	return space.Space{axis, axis, axis}, Box{make([]float64, 3), []float64{1, 1, 1}}
}

func randomPoint(rng *rand.Rand) []float64 {
	return []float64{rng.Float64(), rng.Float64(), rng.Float64()}
}

func TestProjectFindsTheNearestPointOfAHalfSpace(t *testing.T) {
	s, box := cube(0)
	x := []float64{0.9, 0.7, 0.3}
	if !New(s, []expr.Clause{clause(t, "a + b <= 1")}, nil).Project(x, box) {
		t.Fatal("no point was found")
	}
	if want := []float64{0.6, 0.4, 0.3}; s.Distance(x, want) > 1e-9 {
		t.Errorf("got %v, want %v", x, want)
	}
}

func TestProjectKeepsToTheBox(t *testing.T) {
	s, box := cube(0)
	r, x := New(s, []expr.Clause{clause(t, "a + b <= 0.5")}, nil), []float64{0.9, 0.7, 0.3}
	if box.Hold(x, 0); r.Project(x, box) || x[0] != 0.9 {
		t.Errorf("with a held at 0.9, it claims %v", x)
	}
}

func TestRepairedAndRoundedPointsMeetAnEquality(t *testing.T) {
	for text, excess := range map[string]func(x []float64) float64{
		"a + b + c == 1": func(x []float64) float64 { return x[0] + x[1] + x[2] - 1 },
		"a^2 + b^2 == 1": func(x []float64) float64 { return x[0]*x[0] + x[1]*x[1] - 1 },
	} {
		s, box := cube(0)
		r, rng := New(s, []expr.Clause{clause(t, text)}, nil), rand.New(rand.NewPCG(1, 1))
		for range 100 {
			x := randomPoint(rng)
			if !r.Repair(x, box) {
				t.Fatalf("%s: no point near %v", text, x)
			}
			if r.Round(x, box); math.Abs(excess(x)) > 1e-9 || !r.Holds(x) || !s.Inside(x) {
				t.Fatalf("%s: %v is off by %g", text, x, excess(x))
			}
		}
	}
}

func TestRepairKeepsToTheSteps(t *testing.T) {
	s, box := cube(0.125)
	r, rng := New(s, []expr.Clause{clause(t, "a + b + c == 1")}, nil), rand.New(rand.NewPCG(1, 1))
	for range 100 {
		x := randomPoint(rng)
		if s.Round(x); !r.Repair(x, box) || x[0]+x[1]+x[2] != 1 || slices.ContainsFunc(x, func(v float64) bool { return math.Mod(v, 0.125) != 0 }) {
			t.Fatalf("got %v", x)
		}
	}
}

func TestFilterCountsEachDistinctPointOnce(t *testing.T) {
	s, _ := cube(0.5)
	r := New(s, []expr.Clause{clause(t, "a + b <= 1")}, []Condition{{Axis: 2, When: clause(t, "a > 0")}})
	// At a = 0 there are three values of b and c is off. Three more pairs each have three values of c.
	if points := r.Filter(s.List()); len(points) != 3+3*3 {
		t.Errorf("got %d points: %v", len(points), points)
	}
	x := []float64{0, 1, 1}
	if inactive := r.Rest(x); !slices.Equal(inactive, []bool{false, false, true}) || x[2] != 0.5 {
		t.Errorf("inactive: %v, at %v", inactive, x)
	}
}
