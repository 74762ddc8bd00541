package gp

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lode/lode/internal/normal"
)

func TestClassifyTellsACliffFromAccidents(t *testing.T) {
	for name, c := range map[string]struct{ edge, accidents float64 }{"cliff": {0.6, 0}, "accidents": {1, 0.3}, "both": {0.6, 0.2}} {
		data, rng := sampleData(1, 120, 3, false, 0, wavy), rand.New(rand.NewPCG(1, 2))
		succeeded := make([]bool, len(data.X))
		for i, x := range data.X {
			succeeded[i] = x[0] < c.edge && rng.Float64() > c.accidents
		}
		post, err := Classify(t.Context(), data.X, succeeded, data.Categorical)
		if err != nil {
			t.Fatal(err)
		}
		missed := 0.0
		for _, x := range sampleData(2, 200, 3, false, 0, wavy).X {
			at := post.Probe(CrossCovariances{}).At(x)
			missed += normal.CDF(math.Copysign(1, x[0]-c.edge)*at.Mean/math.Sqrt(at.Variance)) / 200
		}
		assertNear(t, name+": the mean chance given to the wrong side", missed, 0, 0.08)
	}
}
