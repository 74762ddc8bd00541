package propose

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/space"
)

// onCube is the default search of d ranges from 0 to 1.
func onCube(d int) Problem {
	return Problem{
		Space: slices.Repeat(space.Space{space.Range(0, 1, 0, false)}, d), Policy: policy.EI(), Initial: 4, Cores: 1,
		Outcome: Outcome{Objective: true, Model: gp.Config{Families: gp.DefaultFamilies(), Warp: true}},
	}
}

// scattered has n results of f at random points of the square.
func scattered(seed uint64, n int, f func(x []float64) float64) (h History) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range n {
		x := []float64{rng.Float64(), rng.Float64()}
		h.Complete.X, h.Complete.Y = append(h.Complete.X, x), append(h.Complete.Y, f(x))
	}
	h.Count = n
	return h
}

func hill(x []float64) float64 { return -(x[0]-0.3)*(x[0]-0.3) - (x[1]-0.6)*(x[1]-0.6) }

func next(t *testing.T, p *Proposer) Suggestion {
	t.Helper()
	suggestion, err := p.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return suggestion
}

func TestTheFirstRuleThatAppliesChooses(t *testing.T) {
	for name, c := range map[string]struct {
		history History
		policy  string
		notes   int
	}{
		"no results":    {History{}, Sobol, 0},
		"first design":  {scattered(1, 3, hill), Sobol, 0},
		"equal results": {scattered(1, 6, func([]float64) float64 { return 1 }), Sobol, 1},
		"a model":       {scattered(1, 6, hill), "ei", 0},
	} {
		if got := next(t, New(onCube(2), c.history)); got.Policy != c.policy || len(got.Notes) != c.notes {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestEveryNamedPolicyHasRulesAndGivesAPoint(t *testing.T) {
	for _, named := range policy.Named(policy.Options{}) {
		problem := onCube(2)
		problem.Policy = named
		if got := next(t, New(problem, scattered(1, 8, hill))); got.Policy != named.Name || !problem.Space.Inside(got.X) {
			t.Errorf("%s: got %+v", named.Name, got)
		}
	}
}

func TestABatchIsWhatSingleCallsGive(t *testing.T) {
	history := scattered(2, 10, hill)
	batch := New(onCube(2), history)
	for range 4 {
		got, want := next(t, batch).X, next(t, New(onCube(2), history)).X
		if space := onCube(2).Space; space.Distance(got, want) > 1e-4 || space.Clearance(got, history.Pending) < 0.04 {
			t.Fatalf("after %v the batch gives %v, and a new proposer %v", history.Pending, got, want)
		}
		history.Pending, history.Count = append(history.Pending, got), history.Count+1
	}
}

func TestAFiniteSpaceRunsOut(t *testing.T) {
	problem := onCube(1)
	problem.Space = space.Space{space.Categories(3)}
	p := New(problem, History{Complete: gp.Data{X: [][]float64{{0}}, Y: []float64{1}}, Failed: [][]float64{{2}}, Count: 2})
	if got := next(t, p).X; got[0] != 1 {
		t.Errorf("the one untried point is 1, not %v", got)
	}
	if _, err := p.Next(t.Context()); !errors.Is(err, ErrExhausted) {
		t.Errorf("got %v", err)
	}
}

func TestBestPassesOverWhatCannotBeRecommended(t *testing.T) {
	history := History{Complete: gp.Data{X: [][]float64{{0.1}, {0.4}, {0.7}, {1.5}}, Y: []float64{1, 2, 3, 4}}, Pruned: map[int]bool{2: true}}
	if best, err := New(onCube(1), history).Best(t.Context()); err != nil || best.Index != 1 {
		t.Errorf("got trial %d, %v", best.Index, err)
	}
}

// spiral derives a feature that no smooth function of the coordinates could stand for with few results.
type spiral struct{}

func (spiral) Width() int                   { return 1 }
func (spiral) Derive(features, x []float64) { features[0] = math.Sin(23*x[0]+11*x[1]) / 2 }
func (spiral) AddSlope(gradient, x, weights []float64) {
	slope := weights[0] * math.Cos(23*x[0]+11*x[1]) / 2
	gradient[0], gradient[1] = gradient[0]+23*slope, gradient[1]+11*slope
}

func TestEveryPolicySearchesThroughAnEncoder(t *testing.T) {
	f := func(x []float64) float64 { return math.Sin(23*x[0] + 11*x[1]) }
	for _, named := range policy.Named(policy.Options{}) {
		problem := onCube(2)
		if problem.Policy, problem.Model.Encoder = named, (spiral{}); named.Build == nil && named.Draws == nil {
			continue
		}
		got := next(t, New(problem, scattered(3, 15, f)))
		if got.Policy != named.Name || len(got.X) != 2 || math.Abs(got.Prediction.Estimates[0].Mean-f(got.X)) > 0.1 || named.Name == "mean" && f(got.X) < 0.99 {
			t.Errorf("%s: got %+v, where the function is %.3f", named.Name, got, f(got.X))
		}
	}
}
