package pareto

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomPoints lie on a coarse grid, so that many tie.
func randomPoints(rng *rand.Rand, count, objectives int) (points [][]float64) {
	for range count {
		point := make([]float64, objectives)
		for j := range point {
			point[j] = float64(rng.IntN(7) - 1)
		}
		points = append(points, point)
	}
	return points
}

func TestFrontHoldsEachUnbeatenPointOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		points := randomPoints(rng, rng.IntN(30), 1+rng.IntN(4))
		front := Front(points)
		for i, p := range points {
			beaten := slices.ContainsFunc(points, func(q []float64) bool { return covers(q, p) && !slices.Equal(p, q) })
			first := i == slices.IndexFunc(points, func(q []float64) bool { return slices.Equal(p, q) })
			if slices.Contains(front, i) != (first && !beaten) {
				t.Fatalf("the front of %v is %v", points, front)
			}
		}
	}
}

func holding(boxes []Box, cell []float64) (count int) {
	for _, box := range boxes {
		if covers(cell, box.Low) && covers(box.High, cell) {
			count++
		}
	}
	return count
}

// Each cell of the grid is either part of the hypervolume or in exactly one box.
func TestUnclaimedIsWhatTheHypervolumeLeaves(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		objectives := 2 + rng.IntN(3)
		points, reference := randomPoints(rng, rng.IntN(12), objectives), make([]float64, objectives)
		boxes, corners := Unclaimed(points, reference, 10_000), Corners(points, reference, slices.Repeat([]float64{2}, objectives), 5, rng)
		for _, cell := range randomPoints(rng, 500, objectives) {
			for j := range cell {
				cell[j] += 0.5
			}
			want := 0
			if covers(cell, reference) && !slices.ContainsFunc(points, func(p []float64) bool { return covers(p, cell) }) {
				want = 1
			}
			if holding(boxes, cell) != want || want == 0 && holding(corners, cell) > 0 {
				t.Fatalf("beside %v, %v is in %d boxes and %d corners", points, cell, holding(boxes, cell), holding(corners, cell))
			}
		}
	}
}
