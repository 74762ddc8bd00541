package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode/internal/space"
)

// hills has a broad low hill at 0.2 and a narrow high one at the peak, in every coordinate.
type hills struct{ peak []float64 }

func (h hills) Block(scores []float64, points [][]float64) {
	for j, x := range points {
		scores[j] = h.At(x, nil)
	}
}

func (h hills) At(x, gradient []float64) float64 {
	broad, narrow := 0.0, 1.0
	for k, v := range x {
		broad, narrow = broad-(v-0.2)*(v-0.2), narrow-5*(v-h.peak[k])*(v-h.peak[k])
	}
	for k := range gradient {
		if gradient[k] = -2 * (x[k] - 0.2); narrow > broad {
			gradient[k] = -10 * (x[k] - h.peak[k])
		}
	}
	return max(broad, narrow)
}

func hillsTask(s space.Space, cores int, peak ...float64) Task {
	return Task{
		Domain: NewDomain(s, nil, nil, MostListed), Score: func() Scorer { return hills{peak} },
		Candidates: 500, Climbs: 6, Cores: cores, Rand: rand.New(rand.NewPCG(1, 2)),
	}
}

func mixedSpace() space.Space {
	return space.Space{space.Range(0, 1, 0, false), space.Range(0, 1, 0, false), space.Range(0, 100, 1, false), space.Categories(4)}
}

func assertFound(t *testing.T, found Found, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(found.X, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
		t.Errorf("found %v, want %v", found.X, want)
	}
}

func TestMaximizeFindsTheNarrowPeakOfAMixedSpace(t *testing.T) {
	found := Maximize(t.Context(), hillsTask(mixedSpace(), 2, 0.8, 1.1, 0.637, 2))
	assertFound(t, found, 0.8, 1, 0.64, 2)
	if want := (hills{[]float64{0.8, 1.1, 0.637, 2}}).At(found.X, nil); found.Score != want {
		t.Errorf("the score is %v, and that of the rounded point %v", found.Score, want)
	}
	if alone := Maximize(t.Context(), hillsTask(mixedSpace(), 1, 0.8, 1.1, 0.637, 2)); !slices.Equal(alone.X, found.X) {
		t.Errorf("one core finds %v, and two find %v", alone.X, found.X)
	}
}

func TestMaximizeKeepsToHeldCoordinates(t *testing.T) {
	task := hillsTask(mixedSpace(), 2, 0.8, 0.5, 0.6, 2)
	task.Domain = task.Holding([]float64{0.7, 0, 0, 2}, []int{0, 3})
	assertFound(t, Maximize(t.Context(), task), 0.7, 0.5, 0.6, 2)
}

func TestMaximizeTakesTheBestAllowedOfAList(t *testing.T) {
	task := hillsTask(space.Space{space.Range(0, 50, 1, false), space.Range(0, 50, 1, false)}, 2, 0.8, 0.605)
	task.Allowed = func(x []float64) bool { return x[1] != 0.6 }
	assertFound(t, Maximize(t.Context(), task), 0.8, 0.62)
	task.Allowed = func([]float64) bool { return false }
	assertFound(t, Maximize(t.Context(), task))
}

func TestMaximizeStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assertFound(t, Maximize(ctx, hillsTask(mixedSpace(), 2, 0.8, 0.5, 0.6, 2)))
}
