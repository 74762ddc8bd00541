package space

import (
	"encoding/binary"
	"math"
)

// Space is one Axis for each coordinate of a point.
type Space []Axis

// Size returns the number of points, which is +Inf if an axis is continuous.
func (s Space) Size() float64 {
	size := 1.0
	for k := range s {
		if s[k].count == 0 {
			return math.Inf(1)
		}
		size *= float64(s[k].count)
	}
	return size
}

// Free counts the axes that are not constants.
func (s Space) Free() (count int) {
	for k := range s {
		if s[k].count != 1 {
			count++
		}
	}
	return count
}

// Categorical says, for each axis, whether it is a category.
func (s Space) Categorical() []bool {
	flags := make([]bool, len(s))
	for k := range s {
		flags[k] = s[k].categorical
	}
	return flags
}

// NewPoints returns count points at the origin, in one allocation.
func (s Space) NewPoints(count int) [][]float64 {
	points, cells := make([][]float64, count), make([]float64, count*len(s))
	for i := range points {
		points[i] = cells[i*len(s):][:len(s):len(s)]
	}
	return points
}

// List returns every point. The caller checks Size first.
func (s Space) List() [][]float64 {
	points := s.NewPoints(int(s.Size()))
	for i, x := range points {
		for k := range s {
			x[k] = s[k].At(i % s[k].count)
			i /= s[k].count
		}
	}
	return points
}

// Round moves x to exactly the point that its printed values would be read back as.
func (s Space) Round(x []float64) {
	for k := range s {
		if s[k].count == 0 {
			x[k], _ = s[k].Encode(s[k].Decode(x[k]))
		} else {
			x[k] = s[k].Nearest(x[k])
		}
	}
}

// Inside reports whether x is within every axis's bounds, on the steps or not.
func (s Space) Inside(x []float64) bool {
	for k := range s {
		if low, high := s[k].Bounds(); x[k] < low || x[k] > high {
			return false
		}
	}
	return true
}

// Distance is Euclidean, with two different categories 1 apart.
func (s Space) Distance(a, b []float64) float64 {
	sum := 0.0
	for k := range s {
		square := (a[k] - b[k]) * (a[k] - b[k])
		if s[k].categorical {
			square = min(square, 1)
		}
		sum += square
	}
	return math.Sqrt(sum)
}

// ScaledSquare returns the square of the Distance with each coordinate in units of its length.
func (s Space) ScaledSquare(a, b, lengths []float64) (sum float64) {
	for k := range s {
		square := (a[k] - b[k]) * (a[k] - b[k])
		if s[k].categorical {
			square = min(square, 1)
		}
		sum += square / (lengths[k] * lengths[k])
	}
	return sum
}

// Clearance returns the distance from x to the nearest of the others, or +Inf with none.
func (s Space) Clearance(x []float64, others [][]float64) float64 {
	least := math.Inf(1)
	for _, other := range others {
		least = min(least, s.Distance(x, other))
	}
	return least
}

// Key returns a map key that is equal for equal points.
func Key(x []float64) string {
	key := make([]byte, 0, 8*len(x))
	for _, v := range x {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v+0)) // -0 + 0 is 0
	}
	return string(key)
}
