package propose

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLeastAgreesWithSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		keys, count := make([]float64, rng.IntN(300)), 1+rng.IntN(40)
		for i := range keys {
			keys[i] = float64(rng.IntN(50))
		}
		want := upTo(len(keys))
		slices.SortStableFunc(want, func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
		if got := least(count, len(keys), func(i int) float64 { return keys[i] }); !slices.Equal(got, want[:min(count, len(want))]) {
			t.Fatalf("the least %d of %v are %v", count, keys, got)
		}
	}
}
