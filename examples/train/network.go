package main

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	epochs    = 50
	examples  = 600
	batchSize = 30
)

type settings struct {
	rate, momentum, decay, scale float64
	hidden                       int
}

// example is a point of the plane, and its spiral: 0 or 1.
type example struct{ x, y, label float64 }

// spirals draws noisy points from two arms that wind one and a half times round each other.
func spirals(random *rand.Rand) []example {
	data := make([]example, examples)
	for i := range data {
		radius, label := math.Sqrt(random.Float64()), float64(i%2)
		sin, cos := math.Sincos(math.Pi * (3*radius + label))
		data[i] = example{radius*cos + 0.05*random.NormFloat64(), radius*sin + 0.05*random.NormFloat64(), label}
	}
	return data
}

// unit is a hidden unit's weights: of x, y and 1 on the way in, and its own on the way out.
type unit [4]float64

// network has one hidden layer of softsign units, z/(1+|z|), and a logistic output.
type network []unit

// logit returns the log odds of label 1, and leaves each unit's output in hidden.
func (n network) logit(e example, hidden []float64) (sum float64) {
	for j, u := range n {
		z := u[0]*e.x + u[1]*e.y + u[2]
		hidden[j] = z / (1 + math.Abs(z))
		sum += u[3] * hidden[j]
	}
	return sum
}

// loss is the mean cross-entropy.
func (n network) loss(data []example) (mean float64) {
	hidden := make([]float64, len(n))
	for _, e := range data {
		margin := (2*e.label - 1) * n.logit(e, hidden)
		mean += (max(-margin, 0) + math.Log1p(math.Exp(-math.Abs(margin)))) / float64(len(data))
	}
	return mean
}

// gradient returns that of loss, in the network's own shape.
func (n network) gradient(batch []example) network {
	gradient, hidden := make(network, len(n)), make([]float64, len(n))
	for _, e := range batch {
		miss := (1/(1+math.Exp(-n.logit(e, hidden))) - e.label) / float64(len(batch))
		for j, h := range hidden {
			slope := 1 - math.Abs(h) // its square is the softsign's derivative
			back, g := miss*n[j][3]*slope*slope, &gradient[j]
			g[0], g[1], g[2], g[3] = g[0]+back*e.x, g[1]+back*e.y, g[2]+back, g[3]+miss*h
		}
	}
	return gradient
}

// adam is the optimiser of Kingma and Ba (2015), with decoupled weight decay.
type adam struct {
	settings
	steps        int
	mean, square network // running averages of the gradient
}

func (a *adam) step(n, gradient network) {
	const squareMemory, epsilon = 0.999, 1e-8
	a.steps++
	meanShare, squareShare := 1-math.Pow(a.momentum, float64(a.steps)), 1-math.Pow(squareMemory, float64(a.steps))
	for j := range n {
		for k, g := range gradient[j] {
			a.mean[j][k] += (1 - a.momentum) * (g - a.mean[j][k])
			a.square[j][k] += (1 - squareMemory) * (g*g - a.square[j][k])
			n[j][k] -= a.rate * (a.mean[j][k]/meanShare/(math.Sqrt(a.square[j][k]/squareShare)+epsilon) + a.decay*n[j][k])
		}
	}
}

// train yields each epoch's number, and the loss on unseen points of that epoch's average weights.
func train(s settings) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		seen, unseen := spirals(random), spirals(random)
		n, optimizer := make(network, s.hidden), adam{settings: s, mean: make(network, s.hidden), square: make(network, s.hidden)}
		for j := range n {
			n[j] = unit{s.scale * random.NormFloat64(), s.scale * random.NormFloat64(), s.scale * random.NormFloat64() / 2, 0}
		}
		for epoch := range epochs {
			random.Shuffle(len(seen), func(i, j int) { seen[i], seen[j] = seen[j], seen[i] })
			average := make(network, s.hidden)
			for batch := range slices.Chunk(seen, batchSize) {
				optimizer.step(n, n.gradient(batch))
				for j := range n {
					for k, weight := range n[j] {
						average[j][k] += weight * batchSize / examples
					}
				}
			}
			if !yield(epoch+1, average.loss(unseen)) {
				return
			}
		}
	}
}
