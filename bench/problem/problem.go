// Package problem holds test problems for optimisers. All are minimised.
package problem

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/lode/lode"
)

// Problem is a family of objectives, one for each seed.
type Problem struct {
	Name   string
	Space  lode.Space
	Budget int
	// Regret returns, for a seed, the function that is the objective free of noise, less its minimum.
	Regret func(seed uint64) func(lode.Params) float64
	// Noise gives a measurement's standard deviation. It is nil for exact results.
	Noise func(lode.Params) float64
}

// Box is a formula on a cube. The seed shuffles and mirrors the axes, so that no
// fixed first design suits a problem by luck.
type Box struct {
	F          func(x []float64) float64
	Dimensions int
	Low, High  float64
	Minimum    float64
	// Shift moves the cube by up to that share of its width, off a central minimum.
	Shift float64
	// Rotate turns the formula about the origin, so that its parameters interact.
	Rotate bool
	// Idle adds parameters that do nothing.
	Idle  int
	Noise float64
}

// Problem returns the formula as a problem on the unit cube, with parameters x0, x1 and so on.
func (b Box) Problem(name string, budget int) Problem {
	p := Problem{Name: name, Budget: budget}
	for k := range b.Dimensions + b.Idle {
		p.Space = append(p.Space, lode.Real("x"+strconv.Itoa(k), 0, 1))
	}
	if b.Noise > 0 {
		p.Noise = func(lode.Params) float64 { return b.Noise }
	}
	p.Regret = func(seed uint64) func(lode.Params) float64 {
		rng := rand.New(rand.NewPCG(seed, 1))
		order, shifts, mirrored := rng.Perm(len(p.Space)), make([]float64, b.Dimensions), make([]bool, b.Dimensions)
		for k := range shifts {
			shifts[k], mirrored[k] = b.Shift*(2*rng.Float64()-1), rng.IntN(2) == 0
		}
		turn := func([]float64) {}
		if b.Rotate {
			turn = rotation(b.Dimensions, rng)
		}
		return func(params lode.Params) float64 {
			x := make([]float64, b.Dimensions)
			for k := range x {
				u := params[p.Space[order[k]].Name].Float()
				if mirrored[k] {
					u = 1 - u
				}
				x[k] = b.Low + (b.High-b.Low)*(u+shifts[k])
			}
			turn(x)
			return max(b.F(x)-b.Minimum, 0)
		}
	}
	return p
}

// rotation returns a function that turns a point by a random angle in each plane of two axes.
func rotation(dimensions int, rng *rand.Rand) func(x []float64) {
	angles := make([]float64, dimensions*dimensions)
	for i := range angles {
		angles[i] = 2 * math.Pi * rng.Float64()
	}
	return func(x []float64) {
		for i := range x {
			for j := range i {
				sin, cos := math.Sincos(angles[i*dimensions+j])
				x[i], x[j] = cos*x[i]-sin*x[j], sin*x[i]+cos*x[j]
			}
		}
	}
}
