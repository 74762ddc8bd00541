// Package lbfgs climbs to a local maximum inside a box, by limited-memory BFGS on the
// coordinates that are not held at a bound, with a projected backtracking line search.
package lbfgs

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// Func returns its value at x and writes its gradient. NaN and -Inf mean "not here".
type Func func(x, gradient []float64) float64

// Settings bound a climb.
type Settings struct {
	Low, High []float64 // equal for a coordinate that is held
	// FirstStep and LongestStep limit how far any coordinate moves in one step.
	FirstStep, LongestStep float64
	// Tolerance ends the climb once two steps in a row each gain less.
	Tolerance   float64
	Evaluations int
	// Curvature, unless nil, is what the climb knows at its start. It is replaced by what it knows at its end.
	Curvature *Curvature
}

// Curvature is what a climb has learned of its function's second derivatives. The zero value is nothing.
type Curvature struct {
	pairs []pair
	scale float64
}

// Times returns the curvature of that multiple of the function.
func (c Curvature) Times(factor float64) Curvature {
	scaled := Curvature{slices.Clone(c.pairs), c.scale / factor}
	for i, p := range c.pairs {
		scaled.pairs[i].change, scaled.pairs[i].curvature = make([]float64, len(p.change)), factor*p.curvature
		linalg.Scale(scaled.pairs[i].change, factor, p.change)
	}
	return scaled
}

const (
	remembered = 12   // pairs of step and gradient change
	sufficient = 1e-4 // share of the linear gain that a step must reach (Armijo)
)

type pair struct {
	step, change []float64
	curvature    float64 // step · change
	weight       float64
}

type climb struct {
	Settings
	f                                        Func
	x, gradient, next, nextGradient, heading []float64
	value                                    float64
	pairs                                    []pair
	scale                                    float64 // of the first guess at the inverse Hessian
}

// Maximize moves x, in place, to the best point that it finds, and returns the value there.
func Maximize(f Func, x []float64, settings Settings) float64 {
	n := len(x)
	cells := make([]float64, (4+2*remembered+2)*n)
	take := func() (vector []float64) {
		vector, cells = cells[:n:n], cells[n:]
		return vector
	}
	c := climb{Settings: settings, f: f, x: x, gradient: take(), next: take(), nextGradient: take(), heading: take()}
	for k := range x {
		x[k] = min(max(x[k], c.Low[k]), c.High[k])
	}
	if c.value = f(x, c.gradient); math.IsNaN(c.value) || math.IsInf(c.value, 0) {
		return math.Inf(-1)
	}
	c.Evaluations--
	store := make([]pair, remembered+1) // c.pairs is its start, and the next one is spare
	for i := range store {
		store[i] = pair{step: take(), change: take()}
	}
	if known := settings.Curvature; known != nil {
		for i, p := range known.pairs {
			copy(store[i].step, p.step)
			copy(store[i].change, p.change)
			store[i].curvature = p.curvature
		}
		c.pairs, c.scale = store[:len(known.pairs)], known.scale
		defer func() { *known = Curvature{c.pairs, c.scale} }()
	}
	for stalls := 0; stalls < 2 && c.Evaluations > 0; {
		before := c.value
		if !c.aim() || !c.advance() {
			if len(c.pairs) == 0 {
				break
			}
			c.pairs, c.scale = c.pairs[:0], 0 // the curvature misled: go straight uphill
			stalls++
			continue
		}
		if c.learn(&store[len(c.pairs)]) {
			if c.pairs = store[:len(c.pairs)+1]; len(c.pairs) > remembered {
				oldest := store[0]
				c.pairs = store[:copy(store, store[1:])]
				store[remembered] = oldest
			}
		}
		copy(c.x, c.next)
		copy(c.gradient, c.nextGradient)
		if stalls++; c.value-before > c.Tolerance {
			stalls = 0
		}
	}
	return c.value
}

// blocked reports whether a bound stops coordinate k from moving in the given direction.
func (c *climb) blocked(k int, direction float64) bool {
	return direction <= 0 && c.x[k] <= c.Low[k] || direction >= 0 && c.x[k] >= c.High[k]
}

// aim sets the heading by the two-loop recursion, and reports whether it leads uphill.
func (c *climb) aim() bool {
	for k, g := range c.gradient {
		if c.heading[k] = g; c.blocked(k, g) {
			c.heading[k] = 0
		}
	}
	if c.scale == 0 {
		c.scale = c.FirstStep / longest(c.heading)
	}
	for i := range slices.Backward(c.pairs) {
		p := &c.pairs[i]
		p.weight = linalg.Dot(p.step, c.heading) / p.curvature
		linalg.Axpy(c.heading, -p.weight, p.change)
	}
	linalg.Scale(c.heading, c.scale, c.heading)
	for _, p := range c.pairs {
		linalg.Axpy(c.heading, p.weight-linalg.Dot(p.change, c.heading)/p.curvature, p.step)
	}
	for k, h := range c.heading {
		if c.blocked(k, h) || c.blocked(k, c.gradient[k]) {
			c.heading[k] = 0
		}
	}
	slope := linalg.Dot(c.heading, c.gradient)
	return slope > 0 && !math.IsInf(slope, 0)
}

// advance looks along the heading for a better point, and leaves it in next.
func (c *climb) advance() bool {
	length := min(1, c.LongestStep/longest(c.heading))
	for tries := 0; tries < 12 && c.Evaluations > 0; tries++ {
		promised := 0.0
		for k, h := range c.heading {
			c.next[k] = min(max(c.x[k]+length*h, c.Low[k]), c.High[k])
			promised += (c.next[k] - c.x[k]) * c.gradient[k]
		}
		value := c.f(c.next, c.nextGradient)
		c.Evaluations--
		gain := value - c.value
		if gain > 0 && gain >= sufficient*promised {
			c.value = value
			return true
		}
		// The top of the parabola through both values and the first slope.
		if top := promised / (2 * (promised - gain)); top > 0.1 {
			length *= min(top, 0.5)
		} else {
			length *= 0.1
		}
	}
	return false
}

// learn fills p from the step just taken, and reports whether the function was concave along it.
func (c *climb) learn(p *pair) bool {
	for k := range c.x {
		p.step[k], p.change[k] = c.next[k]-c.x[k], c.gradient[k]-c.nextGradient[k]
		if p.step[k] == 0 {
			p.change[k] = 0
		}
	}
	p.curvature = linalg.Dot(p.step, p.change)
	change := linalg.Dot(p.change, p.change)
	if !(p.curvature > 1e-10*math.Sqrt(change*linalg.Dot(p.step, p.step))) {
		c.scale *= 3 // the slope is steepening, so longer steps will pay
		return false
	}
	c.scale = p.curvature / change
	return true
}

func longest(vector []float64) (length float64) {
	for _, v := range vector {
		length = max(length, math.Abs(v))
	}
	return length
}
