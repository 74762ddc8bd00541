package problem

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestHypervolumeOfOverlappingBoxes(t *testing.T) {
	// Three boxes of 2, of which any two and all three share the same unit cube. The other points add nothing.
	points := [][]float64{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}, {1.5, 1.5, 1.5}, {-5, 3, 0}}
	if got := hypervolume(points, []float64{2, 2, 2}); math.Abs(got-4) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestManyRandomPointsNearlyReachTheBestVolume(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range TradeOffs() {
		if len(p.Reference) > 1 {
			continue // A front takes too many points to fill.
		}
		points := make([][]float64, 100_000)
		for i := range points {
			points[i] = []float64{random.Float64(), random.Float64(), random.Float64()}[:p.Dimensions]
		}
		if gap := p.Gap(points); gap == 0 || gap > 0.02 {
			t.Errorf("%s has a gap of %v", p.Name, gap)
		}
	}
}
