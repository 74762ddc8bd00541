package curve

import "math"

// scale is the map z = asinh(value/unit), on which curves are compared. Where all values have one sign, the unit is
// below them all, and z is their logarithm: a loss falls by ratios. Otherwise only wild values are drawn in.
type scale struct{ unit float64 }

func newScale(curves []curve) scale {
	var sizes []float64
	var positive, negative, zero bool
	least := math.Inf(1)
	for _, c := range curves {
		for _, p := range c.points {
			positive, negative, zero = positive || p.Value > 0, negative || p.Value < 0, zero || p.Value == 0
			least = min(least, math.Abs(p.Value))
		}
		if len(c.points) == 0 {
			continue
		}
		if size := max(math.Abs(c.points[0].Value), math.Abs(c.points[len(c.points)-1].Value)); size > 0 {
			sizes = append(sizes, size)
		}
	}
	switch {
	case len(sizes) == 0:
		return scale{1}
	case zero || positive && negative:
		return scale{median(sizes)}
	default:
		return scale{max(least/4, math.SmallestNonzeroFloat64)}
	}
}

func (s scale) apply(value float64) float64 {
	if math.IsInf(value, 0) {
		return value
	}
	return math.Asinh(finite(value / s.unit))
}

func (s scale) invert(z float64) float64 { return finite(s.unit * math.Sinh(z)) }

func finite(x float64) float64 { return min(max(x, -math.MaxFloat64), math.MaxFloat64) }
