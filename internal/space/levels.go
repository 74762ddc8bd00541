package space

import (
	"math"
	"slices"
)

// Scale says how far apart ordered levels lie.
type Scale string

// The scales. With Auto the levels' own spacing decides.
const (
	Auto   Scale = ""
	Rank   Scale = "rank"
	Linear Scale = "linear"
	Log    Scale = "log"
)

// Levels returns an axis of distinct ordered values.
func Levels(values []float64, scale Scale) Axis {
	levels := slices.Sorted(slices.Values(values))
	last := len(levels) - 1
	if last == 0 {
		return Range(levels[0], levels[0], 0, false)
	}
	if scale == Auto {
		scale = evenestScale(levels)
	}
	a := Axis{
		low: levels[0], high: levels[last], log: scale == Log, ranked: scale == Rank,
		levels: levels, positions: make([]float64, len(levels)), count: len(levels),
	}
	for i, level := range levels {
		a.positions[i] = a.along(level)
		if a.ranked {
			a.positions[i] = float64(i) / float64(last)
		}
	}
	return a
}

// evenestScale returns the scale on which the levels come nearest to even steps. People
// list levels that they expect to differ alike, so if neither comes near, ranks serve.
func evenestScale(levels []float64) Scale {
	unevenness := func(scale Scale) (worst float64) {
		for i, position := range Levels(levels, scale).positions {
			worst = max(worst, math.Abs(position-float64(i)/float64(len(levels)-1)))
		}
		return worst
	}
	const tolerated = 0.15 // of the axis's length
	best, least := Linear, unevenness(Linear)
	if levels[0] > 0 && unevenness(Log) < least {
		best, least = Log, unevenness(Log)
	}
	if least <= tolerated {
		return best
	}
	return Rank
}

// interpolate returns the coordinate of a value that need not be a level.
func (a *Axis) interpolate(value float64) float64 {
	if a.ranked || a.log && value <= 0 {
		return interpolate(a.levels, a.positions, value)
	}
	return a.along(value)
}

// interpolate follows the broken line through (from[i], to[i]), and its end pieces beyond them.
func interpolate(from, to []float64, x float64) float64 {
	i, found := slices.BinarySearch(from, x)
	if found {
		return to[i]
	}
	i = min(max(i, 1), len(from)-1)
	return to[i-1] + (x-from[i-1])/(from[i]-from[i-1])*(to[i]-to[i-1])
}
