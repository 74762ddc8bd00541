package encode

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/space"
)

// Levels is the Encoder of what sets the levels of a table's numeric parameters apart, besides their order.
// Its features are each coordinate of Stretched with its ends stretched, and then one for each axis that mixes powers of two with other integers.
//
// The end of a range is often a case of its own: none of an ingredient, no regularisation, one thread.
// And hardware works in powers of two, so that 64 is more like 128 than like 80.
type Levels struct {
	Stretched []int
	powers    []powers
}

// powers says which levels of an axis are powers of two.
type powers struct {
	k    int
	axis space.Axis
	is   []bool
	// sizes says that they go high enough to be sizes of tiles, blocks or buffers, and not counts.
	sizes bool
}

// NewLevels returns nil if no axis has anything to add.
func NewLevels(s space.Space) *Levels {
	const fewest, most = 4, 64 // levels: three have nothing between the ends and the middle, and more are as a range
	l := new(Levels)
	for k := range s {
		count := s[k].Count()
		if s[k].Categorical() || count > 0 && count < fewest {
			continue
		}
		if l.Stretched = append(l.Stretched, k); count > 0 && count <= most {
			if p, mixed := powersOf(s[k]); mixed {
				p.k = k
				l.powers = append(l.powers, p)
			}
		}
	}
	if l.Width() == 0 {
		return nil
	}
	return l
}

// powersOf also reports whether the levels are integers, with three or more powers of two that have others between them.
func powersOf(axis space.Axis) (p powers, mixed bool) {
	const fewest, leastSize = 3, 64
	p.axis = axis
	var at []int
	for i := range axis.Count() {
		value := axis.Decode(axis.At(i))
		if value != math.Trunc(value) {
			return p, false
		}
		fraction, _ := math.Frexp(value)
		if p.is, p.sizes = append(p.is, fraction == 0.5), value >= leastSize; fraction == 0.5 {
			at = append(at, i)
		}
	}
	return p, len(at) >= fewest && slices.Contains(p.is[at[0]:at[len(at)-1]], false)
}

func (p *powers) holds(x []float64) bool { return p.is[p.axis.Index(x[p.k])] }

// Aligned returns how many sizes at a point are powers of two, less how many are not.
func (l *Levels) Aligned(x []float64) (count float64) {
	for j := range l.powers {
		switch p := &l.powers[j]; {
		case !p.sizes:
		case p.holds(x):
			count++
		default:
			count--
		}
	}
	return count
}

// Width implements Encoder.
func (l *Levels) Width() int { return len(l.Stretched) + len(l.powers) }

// Derive implements Encoder.
func (l *Levels) Derive(features, x []float64) {
	const apart = 0.8 // of a range
	for j, k := range l.Stretched {
		features[j], _ = stretch(x[k])
	}
	for j := range l.powers {
		if features[len(l.Stretched)+j] = 0; l.powers[j].holds(x) {
			features[len(l.Stretched)+j] = apart
		}
	}
}

// AddSlope implements Encoder.
func (l *Levels) AddSlope(gradient, x, weights []float64) {
	for j, k := range l.Stretched {
		_, slope := stretch(x[k])
		gradient[k] += weights[j] * slope
	}
}

// stretch is ½ + asin(c(2x - 1))/(2 asin c), which keeps 0, ½ and 1, and is five times as steep at the ends as in the middle. Beyond them its slope is 1.
func stretch(x float64) (stretched, slope float64) {
	const c = 0.98
	if x < 0 || x > 1 {
		return x, 1
	}
	u, whole := c*(2*x-1), math.Asin(c)
	return 0.5 + math.Asin(u)/(2*whole), c / whole / math.Sqrt(1-u*u)
}
