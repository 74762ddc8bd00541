package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lode/lode/internal/space"
)

// estimated is a Scorer with one function for At and another for Block.
type estimated struct {
	at       func(x, gradient []float64) float64
	estimate func(x []float64) float64
}

func (e estimated) At(x, gradient []float64) float64 { return e.at(x, gradient) }

func (e estimated) Block(scores []float64, points [][]float64) {
	for j, x := range points {
		scores[j] = e.estimate(x)
	}
}

// kinkedTask has a score with no gradient, whose peak is at (0.3, 1, 0.62, category 2).
func kinkedTask(t *testing.T, seed uint64, cores int) Task {
	t.Helper()
	s := space.Space{space.Range(0, 1, 0, false), space.Range(0, 1, 0, false), space.Range(0, 100, 1, false), space.Categories(5)}
	f := func(x []float64) float64 {
		return x[1] - math.Abs(x[0]-0.3) - math.Abs(x[2]-0.62) - 0.2*min(math.Abs(x[3]-2), 1)
	}
	at := func(x, gradient []float64) float64 {
		if gradient != nil {
			t.Error("the swarm asked for a gradient")
		}
		return f(x)
	}
	score := func() Scorer { return estimated{at, f} }
	return Task{Domain: NewDomain(s, nil, nil, 0), Score: score, Candidates: 200, Climbs: 8, Cores: cores, Rand: rand.New(rand.NewPCG(seed, 1))}
}

func TestSwarmFindsAKinkedPeakOnAnyNumberOfCores(t *testing.T) {
	for seed := range uint64(10) {
		found := Swarm(t.Context(), kinkedTask(t, seed, 1))
		if x := found.X; math.Abs(x[0]-0.3) > 2e-3 || x[1] != 1 || x[2] != 0.62 || x[3] != 2 {
			t.Errorf("seed %d ends at %v", seed, x)
		}
		if again := Swarm(t.Context(), kinkedTask(t, seed, 4)); !slices.Equal(again.X, found.X) {
			t.Errorf("four cores end at %v, and one at %v", again.X, found.X)
		}
	}
}

func TestSwarmKeepsToWhatIsAllowed(t *testing.T) {
	task := kinkedTask(t, 1, 1)
	task.High[0], task.Allowed = 0.2, func(x []float64) bool { return x[3] != 2 }
	if x := Swarm(t.Context(), task).X; x == nil || x[0] > 0.2 || x[3] == 2 {
		t.Errorf("the swarm ends at %v", x)
	}
	task.Allowed = func([]float64) bool { return false }
	if x := Swarm(t.Context(), task).X; x != nil {
		t.Errorf("with nothing allowed, the swarm ends at %v", x)
	}
}

func TestSwarmAndTwoStageStopWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if a, b := Swarm(ctx, kinkedTask(t, 1, 1)), TwoStage(ctx, kinkedTask(t, 1, 1)); a.X != nil || b.X != nil {
		t.Errorf("they end at %v and %v", a.X, b.X)
	}
}

func TestTwoStageClimbsTheFullScoreInFewCalls(t *testing.T) {
	var calls atomic.Int64
	scorer := estimated{
		at: func(x, gradient []float64) float64 {
			if calls.Add(1); gradient != nil {
				gradient[0], gradient[1] = -20*(x[0]-0.3), -20*(x[1]-0.7)
			}
			return -10 * ((x[0]-0.3)*(x[0]-0.3) + (x[1]-0.7)*(x[1]-0.7))
		},
		estimate: func(x []float64) float64 { return -math.Hypot(x[0]-0.5, x[1]-0.5) },
	}
	square := space.Space{space.Range(0, 1, 0, false), space.Range(0, 1, 0, false)}
	task := Task{Domain: NewDomain(square, nil, nil, 0), Score: func() Scorer { return scorer }, Candidates: 500, Climbs: 8, Cores: 2, Rand: rand.New(rand.NewPCG(1, 1))}
	if x := TwoStage(t.Context(), task).X; math.Hypot(x[0]-0.3, x[1]-0.7) > 1e-3 || calls.Load() > 43 {
		t.Errorf("it ends at %v after %d full scores", x, calls.Load())
	}
}
