package main

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestGradientAgreesWithFiniteDifferences(t *testing.T) {
	const step = 1e-6
	batch, n := spirals(rand.New(rand.NewPCG(3, 4)))[:9], network{{1, -2, 0.3, 0.7}, {-0.5, 3, -1, -2}}
	for j, gradient := range n.gradient(batch) {
		for k, got := range gradient {
			before := n.loss(batch)
			n[j][k] += step
			want := (n.loss(batch) - before) / step
			if n[j][k] -= step; math.Abs(got-want) > 1e-5 {
				t.Errorf("weight %d of unit %d: %v, not %v", k, j, got, want)
			}
		}
	}
}
