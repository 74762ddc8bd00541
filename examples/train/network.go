package main

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	epochs   = 50
	examples = 400
	depth    = 3
)

// widths counts the inputs, and then the units of each layer.
var widths = [depth + 1]int{2, 12, 12, 1}

type settings struct {
	rates, scales            [depth]float64 // of each layer
	meanWindow, squareWindow float64
	batch                    int
}

// example is a point of the square from -1 to 1, and the surface's height there.
type example struct {
	at     []float64
	height float64
}

// survey draws points of a ripple that spreads from the middle.
func survey(random *rand.Rand) []example {
	data := make([]example, examples)
	for i := range data {
		x, y := 2*random.Float64()-1, 2*random.Float64()-1
		data[i] = example{[]float64{x, y}, math.Cos(2 * math.Pi * math.Hypot(x, y))}
	}
	return data
}

// weights holds for each layer, unit after unit, the weight of each input and then the bias.
type weights [depth][]float64

func zeroWeights() (w weights) {
	for l := range w {
		w[l] = make([]float64, (widths[l]+1)*widths[l+1])
	}
	return w
}

// randomWeights draws each from a normal distribution, whose deviation is its layer's scale over √inputs.
func randomWeights(random *rand.Rand, scales [depth]float64) weights {
	w := zeroWeights()
	for l, layer := range w {
		for k := range layer {
			layer[k] = scales[l] * random.NormFloat64() / math.Sqrt(float64(widths[l]))
		}
	}
	return w
}

// network has hidden layers of softsign units, z/(1+|z|), and a linear output.
type network struct {
	weights
	// For the example in hand, each layer's inputs, and the derivative of the loss by each.
	values, pulls [depth + 1][]float64
}

func newNetwork(w weights) *network {
	n := network{weights: w}
	for l, width := range widths {
		n.values[l], n.pulls[l] = make([]float64, width), make([]float64, width)
	}
	return &n
}

// miss returns the output less the true height.
func (n *network) miss(e example) float64 {
	copy(n.values[0], e.at)
	for l, layer := range &n.weights {
		inputs := n.values[l]
		for j := range n.values[l+1] {
			unit := layer[j*(len(inputs)+1):]
			z := unit[len(inputs)]
			for i, input := range inputs {
				z += unit[i] * input
			}
			if l < depth-1 {
				z /= 1 + math.Abs(z)
			}
			n.values[l+1][j] = z
		}
	}
	return n.values[depth][0] - e.height
}

// loss is the mean squared error.
func (n *network) loss(data []example) (mean float64) {
	for _, e := range data {
		miss := n.miss(e)
		mean += miss * miss / float64(len(data))
	}
	return mean
}

// addGradient adds that of loss to sum.
func (n *network) addGradient(sum weights, batch []example) {
	for _, e := range batch {
		n.pulls[depth][0] = 2 * n.miss(e) / float64(len(batch))
		for l := depth - 1; l >= 0; l-- {
			inputs, back := n.values[l], n.pulls[l]
			clear(back)
			for j, pull := range n.pulls[l+1] {
				if l < depth-1 {
					slope := 1 - math.Abs(n.values[l+1][j]) // its square is the softsign's derivative
					pull *= slope * slope
				}
				unit, gradient := n.weights[l][j*(len(inputs)+1):], sum[l][j*(len(inputs)+1):]
				gradient[len(inputs)] += pull
				for i, input := range inputs {
					gradient[i] += pull * input
					back[i] += pull * unit[i]
				}
			}
		}
	}
}

// adam is the optimiser of Kingma and Ba (2015), with a rate for each layer. A window is 1/(1-β) steps.
type adam struct {
	settings
	steps        float64
	mean, square weights // running averages of the gradient
}

// step moves the weights, and clears the gradient.
func (a *adam) step(w, gradient weights) {
	const epsilon = 1e-8
	a.steps++
	meanShare, squareShare := 1-math.Pow(1-1/a.meanWindow, a.steps), 1-math.Pow(1-1/a.squareWindow, a.steps)
	for l, rate := range a.rates {
		mean, square := a.mean[l], a.square[l]
		for k, g := range gradient[l] {
			mean[k] += (g - mean[k]) / a.meanWindow
			square[k] += (g*g - square[k]) / a.squareWindow
			w[l][k] -= rate * mean[k] / (meanShare * (math.Sqrt(square[k]/squareShare) + epsilon))
		}
		clear(gradient[l])
	}
}

// train yields each epoch's number, and the loss on unseen points of that epoch's average weights.
func train(s settings) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		seen, unseen := survey(random), survey(random)
		n, gradient := newNetwork(randomWeights(random, s.scales)), zeroWeights()
		optimizer := adam{settings: s, mean: zeroWeights(), square: zeroWeights()}
		for epoch := range epochs {
			random.Shuffle(len(seen), func(i, j int) { seen[i], seen[j] = seen[j], seen[i] })
			average := zeroWeights()
			for batch := range slices.Chunk(seen, s.batch) {
				n.addGradient(gradient, batch)
				optimizer.step(n.weights, gradient)
				share := float64(len(batch)) / examples
				for l, layer := range n.weights {
					for k, weight := range layer {
						average[l][k] += share * weight
					}
				}
			}
			if !yield(epoch+1, newNetwork(average).loss(unseen)) {
				return
			}
		}
	}
}
