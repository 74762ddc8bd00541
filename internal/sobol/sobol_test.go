package sobol

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// zeros makes the scrambling the identity.
type zeros struct{}

func (zeros) Uint64() uint64 { return 0 }

func points(dimensions, count int, seed uint64) [][]float64 {
	sequence := New(dimensions, rand.New(rand.NewPCG(seed, 0)))
	all := make([][]float64, count)
	for i := range all {
		all[i] = make([]float64, dimensions)
		sequence.Point(all[i], i)
	}
	return all
}

// The figures are scipy.stats.qmc.Sobol(1000, scramble=False)'s, times 1024. It counts in Gray code.
func TestUnscrambledPointsAreSciPys(t *testing.T) {
	sequence, x := New(1000, rand.New(zeros{})), make([]float64, 1000)
	for index, want := range map[int][]int{700: {287, 101, 141, 429, 249, 219}, 1023: {1, 771, 627, 695, 391, 877}} {
		sequence.Point(x, index^index>>1)
		for i, k := range []int{0, 1, 2, 10, 500, 999} {
			if got := 1024 * x[k]; math.Abs(got-float64(want[i])) > 1e-6 {
				t.Errorf("point %d, dimension %d: %v, want %d", index, k, got, want[i])
			}
		}
	}
}

func TestEveryDimensionIsStratified(t *testing.T) {
	const dimensions, count = 1003, 128 // past the table's end
	all := points(dimensions, count, 1)
	for k := range dimensions {
		var taken [count]bool
		for _, x := range all {
			stratum := int(x[k] * count)
			if x[k] <= 0 || x[k] >= 1 || taken[stratum] {
				t.Fatalf("dimension %d: %v is at an end, or the second in its stratum", k, x[k])
			}
			taken[stratum] = true
		}
	}
	if all[0][0] == all[0][1000] {
		t.Error("dimension 1000 repeats dimension 0")
	}
}

// The first two dimensions form a (0, m, 2)-net: every dyadic box of area 2⁻ᵐ holds one point.
func TestScramblingKeepsTheNet(t *testing.T) {
	const m = 8
	for seed := range uint64(5) {
		all := points(2, 1<<m, seed)
		for across := range m + 1 {
			boxes := map[[2]int]bool{}
			for _, x := range all {
				boxes[[2]int{int(math.Ldexp(x[0], across)), int(math.Ldexp(x[1], m-across))}] = true
			}
			if len(boxes) != len(all) {
				t.Errorf("seed %d: %d of %d boxes of width 2^-%d hold a point", seed, len(boxes), len(all), across)
			}
		}
	}
}

// The product of 0.5 + xₖ has mean 1 and variance (13/12)ᵈ - 1.
func TestIntegralsBeatRandomPoints(t *testing.T) {
	const dimensions, count, seeds = 6, 1024, 20
	squares := 0.0
	for seed := range uint64(seeds) {
		mean := 0.0
		for _, x := range points(dimensions, count, seed) {
			product := 1.0
			for _, coordinate := range x {
				product *= 0.5 + coordinate
			}
			mean += product / count
		}
		squares += (mean - 1) * (mean - 1) / seeds
	}
	random := math.Sqrt((math.Pow(13.0/12, dimensions) - 1) / count)
	if got := math.Sqrt(squares); got > random/8 {
		t.Errorf("the error is %.2g, and that of random points %.2g", got, random)
	}
}

func TestTheSeedDecides(t *testing.T) {
	first := func(seed uint64) []float64 { return points(3, 1, seed)[0] }
	if same, other := first(1), first(2); !slices.Equal(first(1), same) || slices.Equal(same, other) {
		t.Errorf("seeds 1, 1 and 2 give %v, %v and %v", first(1), same, other)
	}
}
