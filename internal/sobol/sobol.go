// Package sobol generates scrambled Sobol points, which cover the unit cube more evenly than random ones.
package sobol

import (
	_ "embed" // for the direction numbers
	"math/bits"
	"math/rand/v2"
	"strconv"
	"strings"
)

// table has a line for each dimension after the first: a primitive polynomial over GF(2), as
// its bits, and its first direction numbers. They are Joe and Kuo's; see NOTICE.
//
//go:embed directions.txt
var table string

const precision = 32

// Sequence is one scrambling of the Sobol sequence.
type Sequence struct {
	directions [][precision]uint32
	shifts     []uint32
}

// New scrambles the sequence by a random triangular matrix and a digital shift in each dimension
// (Matoušek 1998). Past the table's 1,000 dimensions it starts over, with other scramblings.
func New(dimensions int, rng *rand.Rand) *Sequence {
	s := &Sequence{directions: make([][precision]uint32, dimensions), shifts: make([]uint32, dimensions)}
	rest := ""
	for k := range dimensions {
		var line string
		if rest == "" {
			rest = table
		} else {
			line, rest, _ = strings.Cut(rest, "\n")
		}
		s.directions[k] = scramble(directions(line), rng)
		s.shifts[k] = rng.Uint32()
	}
	return s
}

// directions extends a line of the table by its polynomial's recurrence. An empty line
// stands for the first dimension, which is van der Corput's sequence.
func directions(line string) (v [precision]uint32) {
	var numbers []uint32
	for field := range strings.FieldsSeq(line) {
		number, _ := strconv.ParseUint(field, 10, 32)
		numbers = append(numbers, uint32(number))
	}
	degree := len(numbers) - 1
	for i := range v {
		switch {
		case degree < 0:
			v[i] = 1 << (precision - 1 - i)
		case i < degree:
			v[i] = numbers[1+i] << (precision - 1 - i)
		default:
			v[i] = v[i-degree] >> degree
			for back := 1; back <= degree; back++ {
				v[i] ^= v[i-back] * (numbers[0] >> (degree - back) & 1)
			}
		}
	}
	return v
}

func scramble(v [precision]uint32, rng *rand.Rand) (scrambled [precision]uint32) {
	for bit := range precision {
		column := 1<<bit | rng.Uint32()&(1<<bit-1) // a digit changes only less significant ones
		for i := range v {
			scrambled[i] ^= column * (v[i] >> bit & 1)
		}
	}
	return scrambled
}

// Point writes the point with the given index, counted from 0. No coordinate is 0 or 1.
func (s *Sequence) Point(dst []float64, index int) {
	for k := range dst {
		digits := s.shifts[k]
		for rest := uint32(index); rest != 0; rest &= rest - 1 {
			digits ^= s.directions[k][bits.TrailingZeros32(rest)]
		}
		dst[k] = (float64(digits) + 0.5) / (1 << precision)
	}
}
