// Package space maps parameters to and from the coordinates that the engine works in.
// A numeric parameter's range becomes 0 to 1; a category becomes its index.
package space

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Axis is one parameter. "Value" means the user's units and "coordinate" the engine's.
type Axis struct {
	// Fine lets a continuous axis keep twice the digits.
	Fine bool
	// Embedding, unless nil, places categories by their descriptors, at a mean squared distance of 1. It may go on past Count.
	Embedding [][]float64
	// Oddness holds, beside each row of the Embedding, how far its descriptors are from the others': 0 on average.
	Oddness []float64

	low, high   float64
	log         bool
	step        float64   // 0 unless the range is stepped
	levels      []float64 // ascending values; nil unless the axis lists them
	positions   []float64 // the levels' coordinates
	ranked      bool      // the levels are evenly spaced, whatever their values
	categorical bool
	count       int // 0 for a continuous axis
	// fixed, unless nil, is the one coordinate that the axis allows.
	fixed *float64
}

// Resolution is the share of its range to which a continuous value is rounded. It is finer than any model resolves.
const Resolution = 1e-6

// farthest bounds the coordinate of a value far outside its range, so that squares stay finite.
const farthest = 1e6

// Range returns an axis from low to high. With a positive step it keeps to low + i step.
func Range(low, high, step float64, log bool) Axis {
	a := Axis{low: low, high: high, step: step, log: log}
	switch {
	case low == high:
		a.count, a.step = 1, 1
	case step > 0:
		a.count = int((high-low)/step+a.slack()) + 1
	}
	return a
}

// slack is how far, in steps, rounding error can put a value from the step that it is on.
// It grows with the bounds, and must stay under a half.
func (a *Axis) slack() float64 {
	return min(1e-9+1e-15*max(math.Abs(a.low), math.Abs(a.high))/a.step, 0.25)
}

// Categories returns an axis of count unordered values, which are their own indexes.
func Categories(count int) Axis {
	return Axis{high: float64(count - 1), count: count, categorical: true}
}

// Fixed returns the axis with one value, at coordinate x, which may be outside its range or off its steps.
// Coordinates keep their meaning. It is for a search: values are encoded and decoded by the axis that it came from.
func (a Axis) Fixed(x float64) Axis {
	a.count, a.fixed = 1, &x
	return a
}

// Count returns how many values the axis has, or 0 if it is continuous.
func (a *Axis) Count() int { return a.count }

// Step returns the difference between neighbouring values, or 0 unless that is the same throughout. A category's value is its index.
func (a *Axis) Step() float64 {
	if a.categorical {
		return 1
	}
	return a.step
}

// Categorical reports whether the values have no order.
func (a *Axis) Categorical() bool { return a.categorical }

// Span returns the length of a unit coordinate in the units of a length scale: the
// parameter's own, those of its logarithm, or places in the order.
func (a *Axis) Span() float64 {
	switch {
	case a.categorical:
		return 1
	case a.ranked:
		return float64(len(a.levels) - 1)
	case a.low == a.high:
		return max(math.Abs(a.scaled(a.low)), 1)
	default:
		return a.scaled(a.high) - a.scaled(a.low)
	}
}

func (a *Axis) scaled(value float64) float64 {
	if a.log {
		return math.Log(value)
	}
	return value
}

func (a *Axis) along(value float64) float64 { return (a.scaled(value) - a.scaled(a.low)) / a.Span() }

func (a *Axis) valueAlong(x float64) float64 {
	if a.log {
		return math.Exp(math.Log(a.low) + x*a.Span())
	}
	return a.low + x*a.Span()
}

// Encode returns the coordinate of any value, also one outside the range or off the steps.
// It reports false for a value that has none: 0 or less on a log range.
func (a *Axis) Encode(value float64) (float64, bool) {
	switch {
	case a.categorical:
		return value, true
	case a.levels != nil:
		return clamp(a.interpolate(value), -farthest, farthest), true
	case a.log && value <= 0:
		return 0, false
	case a.count > 0 && a.Contains(value):
		return a.At(int(math.Round((value - a.low) / a.step))), true
	default:
		return clamp(a.along(value), -farthest, farthest), true
	}
}

// Contains reports whether value is one that the axis could suggest.
func (a *Axis) Contains(value float64) bool {
	switch {
	case value < a.low || value > a.high:
		return false
	case a.levels != nil:
		_, found := slices.BinarySearch(a.levels, value)
		return found
	case a.step > 0:
		steps := (value - a.low) / a.step
		return math.Abs(steps-math.Round(steps)) <= a.slack()
	default:
		return true
	}
}

// Decode returns the axis's value nearest to coordinate x, with no more digits than it needs.
func (a *Axis) Decode(x float64) float64 {
	switch {
	case a.categorical:
		return float64(a.Index(x))
	case a.levels != nil:
		return a.levels[a.Index(x)]
	case a.count > 0:
		value := a.low + float64(a.Index(x))*a.step
		return clamp(roundTo(value, max(decimals(a.low), decimals(a.step))), a.low, a.high)
	case x <= 0:
		return a.low
	case x >= 1:
		return a.high
	default:
		value, resolution := a.valueAlong(x), Resolution*a.Span()
		if a.Fine {
			resolution *= Resolution
		}
		if a.log {
			resolution = max(resolution, 1e-12) * value // exp(log v) keeps 13 digits of v
		}
		places := clamp(math.Ceil(-math.Log10(resolution)), -mostZeros, 340)
		return clamp(roundTo(value, int(places)), a.low, a.high)
	}
}

// Continuous returns the value at coordinate x with no rounding to steps or levels.
func (a *Axis) Continuous(x float64) float64 {
	switch {
	case a.categorical:
		return x
	case a.levels != nil:
		return interpolate(a.positions, a.levels, x)
	case x == 0:
		return a.low
	case x == 1 && a.low < a.high:
		return a.high
	case a.count > 1 && x == a.Nearest(x):
		return a.onStep(a.Index(x))
	case a.low < 0 && x == a.along(0):
		return 0
	default:
		return a.valueAlong(x)
	}
}

// onStep returns the i-th value but for rounding, and exactly 0 for one that is 0.
func (a *Axis) onStep(i int) float64 {
	if value := a.low + float64(i)*a.step; math.Abs(value) > a.slack()*a.step {
		return value
	}
	return 0
}

// Slope returns the derivative of Continuous.
func (a *Axis) Slope(x float64) float64 {
	const step = 1e-4
	return (a.Continuous(x+step) - a.Continuous(x-step)) / (2 * step)
}

// Coarse returns the coordinate of the nearest value with the usual digits, even if the axis is Fine.
func (a Axis) Coarse(x float64) float64 {
	a.Fine = false
	x, _ = a.Encode(a.Decode(x))
	return x
}

// Middle returns the coordinate of the middle value, or of the first category.
func (a *Axis) Middle() float64 {
	if a.categorical {
		return a.At(0)
	}
	return a.Nearest(0.5)
}

// At returns the coordinate of a finite axis's i-th value.
func (a *Axis) At(i int) float64 {
	switch {
	case a.fixed != nil:
		return *a.fixed
	case a.categorical:
		return float64(i)
	case a.levels != nil:
		return a.positions[i]
	default:
		return min(a.along(a.low+float64(i)*a.step), 1)
	}
}

// Index returns the position, among a finite axis's values, of the one nearest to coordinate x.
func (a *Axis) Index(x float64) int {
	last := a.count - 1
	switch {
	case last == 0:
		return 0
	case a.categorical:
		return int(clamp(math.Round(x), 0, float64(last)))
	case a.levels != nil:
		return sort.Search(last, func(i int) bool { return x <= (a.positions[i]+a.positions[i+1])/2 })
	default:
		return int(clamp(math.Round((a.valueAlong(x)-a.low)/a.step), 0, float64(last)))
	}
}

// Bounds returns the least and greatest coordinate of the axis's values.
func (a *Axis) Bounds() (low, high float64) {
	if a.count == 0 {
		return 0, 1
	}
	return a.At(0), a.At(a.count - 1)
}

// Nearest returns the coordinate nearest to x that the axis allows.
func (a *Axis) Nearest(x float64) float64 {
	if a.count == 0 {
		return clamp(x, 0, 1)
	}
	return a.At(a.Index(x))
}

// Draw turns u, uniform from 0 to 1, into the coordinate of a random value. Finite values
// are equally likely, but on a log range each has the share of the half steps around it.
func (a *Axis) Draw(u float64) float64 {
	switch {
	case a.count == 0:
		return u
	case a.log && a.levels == nil && a.count > 1:
		from, to := a.along(a.low-a.step/2), a.along(a.high+a.step/2)
		return a.Nearest(from + u*(to-from))
	default:
		return a.At(min(int(u*float64(a.count)), a.count-1))
	}
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// mostZeros is the greatest power of ten that is finite.
const mostZeros = 308

// decimals returns the place of the last digit that x needs: 2 for 0.25, and -2 for 300.
func decimals(x float64) int {
	if x == 0 {
		return -mostZeros
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	if fraction != "" {
		return len(fraction)
	}
	return len(strings.TrimRight(whole, "0")) - len(whole)
}

// roundTo rounds in decimal, so that 0.1 + 0.2 becomes the number that prints as 0.3.
func roundTo(x float64, places int) float64 {
	zeros := max(-places, 0)
	digits := strconv.FormatFloat(x/math.Pow10(zeros), 'f', max(places, 0), 64)
	rounded, _ := strconv.ParseFloat(digits+strings.Repeat("0", zeros), 64)
	return rounded
}
