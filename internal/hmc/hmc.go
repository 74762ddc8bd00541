// Package hmc samples a density inside a box by Hamiltonian Monte Carlo.
package hmc

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Settings describe a chain.
type Settings struct {
	Low, High []float64
	// Scales guesses each coordinate's standard deviation. It is 0 for one that is held.
	Scales  []float64
	Samples int
	// WarmUp trajectories tune the step, and are thrown away. Each sample then takes Thinning more, and each has Leaps steps.
	WarmUp, Thinning, Leaps int
}

// acceptance is the share of trajectories that the step is tuned to keep.
const acceptance = 0.7

// state is a point with the log density and its gradient there.
type state struct {
	x, gradient []float64
	logDensity  float64
}

type chain struct {
	Settings
	f         func(x, gradient []float64) float64
	rng       *rand.Rand
	now, next state
	momentum  []float64
}

// Sample returns points from a chain that starts at start. The function f returns the
// log density and writes its gradient; NaN and -Inf mean "not here". If ctx ends, the chain stands still.
func Sample(ctx context.Context, f func(x, gradient []float64) float64, start []float64, settings Settings, rng *rand.Rand) (samples [][]float64) {
	vector := func() []float64 { return make([]float64, len(start)) }
	c := chain{Settings: settings, f: f, rng: rng, momentum: vector()}
	c.now, c.next = state{x: slices.Clone(start), gradient: vector()}, state{x: vector(), gradient: vector()}
	c.now.logDensity = f(c.now.x, c.now.gradient)
	step := 0.3
	for t := 0; t < c.WarmUp && ctx.Err() == nil; t++ {
		step *= math.Exp(2 * (c.move(step) - acceptance) / math.Sqrt(float64(t+1)))
	}
	for range settings.Samples {
		for t := 0; t < c.Thinning && ctx.Err() == nil; t++ {
			c.move(step)
		}
		samples = append(samples, slices.Clone(c.now.x))
	}
	return samples
}

// move follows one leapfrog trajectory, goes to its end with the Metropolis probability, and returns that.
func (c *chain) move(step float64) (chance float64) {
	step *= 0.5 + c.rng.Float64() // so that no trajectory keeps coming full circle
	copy(c.next.x, c.now.x)
	copy(c.next.gradient, c.now.gradient)
	logRatio := -c.now.logDensity
	for k := range c.momentum {
		c.momentum[k] = c.rng.NormFloat64()
		logRatio += c.momentum[k] * c.momentum[k] / 2
	}
	for range c.Leaps {
		c.kick(step / 2)
		c.drift(step)
		if c.next.logDensity = c.f(c.next.x, c.next.gradient); !(c.next.logDensity > math.Inf(-1)) {
			return 0
		}
		c.kick(step / 2)
	}
	for _, p := range c.momentum {
		logRatio -= p * p / 2
	}
	if chance = math.Exp(min(logRatio+c.next.logDensity, 0)); math.IsNaN(chance) {
		return 0
	}
	if c.rng.Float64() < chance {
		c.now, c.next = c.next, c.now
	}
	return chance
}

func (c *chain) kick(step float64) {
	for k, scale := range c.Scales {
		c.momentum[k] += step * scale * c.next.gradient[k]
	}
}

// drift moves along the momentum, and bounces off the walls of the box.
func (c *chain) drift(step float64) {
	for k, scale := range c.Scales {
		x, width := c.next.x[k]+step*scale*c.momentum[k], c.High[k]-c.Low[k]
		if x < c.Low[k] || x > c.High[k] {
			folded := math.Remainder(x-c.Low[k], 2*width)
			if x = c.Low[k] + math.Abs(folded); folded < 0 {
				c.momentum[k] = -c.momentum[k]
			}
		}
		c.next.x[k] = x
	}
}
