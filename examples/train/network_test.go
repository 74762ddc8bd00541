package main

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestGradientAgreesWithFiniteDifferences(t *testing.T) {
	const step = 1e-7
	random := rand.New(rand.NewPCG(3, 4))
	batch, n, gradient := survey(random)[:9], newNetwork(randomWeights(random, [depth]float64{1, 2, 1})), zeroWeights()
	n.addGradient(gradient, batch)
	for l, layer := range gradient {
		for k, got := range layer {
			before := n.loss(batch)
			n.weights[l][k] += step
			want := (n.loss(batch) - before) / step
			if n.weights[l][k] -= step; math.Abs(got-want) > 1e-5 {
				t.Errorf("weight %d of layer %d: %v, not %v", k, l, got, want)
			}
		}
	}
}
