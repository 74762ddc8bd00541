package pareto

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestArchiveAgreesWithComparingEveryPair(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for objectives := 1; objectives <= 5; objectives++ {
		var archive Archive
		var kept [][]float64
		for i := range 1500 {
			p := make([]float64, objectives)
			p[0] = float64(i/100 + rng.IntN(3)) // near a plane that rises, with ties
			for j := 1; j < objectives; j++ {
				p[j] = math.Round(rng.Float64() * 600 / float64(objectives*objectives))
				p[0] -= p[j]
			}
			want := !slices.ContainsFunc(kept, func(q []float64) bool { return covers(q, p) })
			if want {
				kept = append(slices.DeleteFunc(kept, func(q []float64) bool { return covers(p, q) }), p)
			}
			if got := archive.Add(p); got != want || archive.Len() != len(kept) {
				t.Fatalf("point %d, %v: added is %v and the size %d; want %v and %d", i, p, got, archive.Len(), want, len(kept))
			}
		}
	}
}
