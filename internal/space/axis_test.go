package space

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func printed(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// typed returns digits × 10^power as a study file would give it.
func typed(digits int64, power int) float64 {
	number, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, power), 64)
	return number
}

// randomAxis returns an axis of any kind, with decimal bounds of any size, near 0 or far from it.
func randomAxis(rng *rand.Rand) Axis {
	digits := func(most int) int64 { return 1 + rng.Int64N(int64(math.Pow10(1+rng.IntN(most)))) }
	power, low, width := rng.IntN(41)-25, digits(11), digits(7)
	signed := low * int64(rng.IntN(3)-1)
	switch rng.IntN(7) {
	case 0:
		return Range(typed(signed, power), typed(signed+width, power), 0, false)
	case 1:
		return Range(typed(low, power), typed(low+width, power+rng.IntN(30)), 0, true)
	case 2:
		return Range(typed(signed, power), typed(signed+width, power), typed(digits(3), power), false)
	case 3:
		return Range(float64(low), float64(low+width), 1, true)
	case 4:
		return Range(typed(low, power), typed(low, power), 0, rng.IntN(2) == 0)
	case 5:
		return Categories(1 + rng.IntN(9))
	default:
		var levels []float64
		for range 1 + rng.IntN(9) {
			low += digits(4)
			levels = append(levels, typed(low, power))
		}
		return Levels(levels, []Scale{Auto, Rank, Linear, Log}[rng.IntN(4)])
	}
}

func TestValuesStayInTheirDomainAndSurviveText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		axis := randomAxis(rng)
		for _, x := range []float64{-3, 0, 1e-300, rng.Float64(), axis.Draw(rng.Float64()), 1 - 0x1p-53, 1, 7} {
			value := axis.Decode(x)
			read, _ := strconv.ParseFloat(printed(value), 64)
			coordinate, placed := axis.Encode(read)
			if !placed || !axis.Contains(read) || axis.Decode(coordinate) != value || !(Space{axis}).Inside([]float64{coordinate}) {
				t.Fatalf("%+v: %v gives %v, which is at %v and gives %v", axis, x, value, coordinate, axis.Decode(coordinate))
			}
			rounded := []float64{x}
			if (Space{axis}).Round(rounded); rounded[0] != coordinate {
				t.Fatalf("%+v: %v rounds to %v, but its value %v reads back at %v", axis, x, rounded[0], value, coordinate)
			}
		}
	}
}

func TestStepsPrintExactly(t *testing.T) {
	for want, axis := range map[string]Axis{
		"0.1 0.3 0.5 0.7":         Range(0.1, 0.7, 0.2, false),
		"-0.3 -0.2 -0.1 0 0.1":    Range(-0.3, 0.1, 0.1, false),
		"0 0.3 0.6 0.9":           Range(0, 1, 0.3, false),
		"1000000 2000000 3000000": Range(1e6, 3e6, 1e6, false),
		"1 2 3":                   Range(1, 3, 1, true),
		"5":                       Range(5, 6, 2, false),
	} {
		var got []string
		for i := range axis.Count() {
			got = append(got, printed(axis.Decode(axis.At(i))+0))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestStepsMatchDecimalArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		size := int64(math.Pow10(rng.IntN(13)))
		power, low, step, steps := rng.IntN(41)-20, rng.Int64N(2*size)-size, 1+rng.Int64N(99), 1+rng.Int64N(int64(math.Pow10(rng.IntN(11))))
		spare := rng.Int64N(2) * rng.Int64N(step)
		axis := Range(typed(low, power), typed(low+steps*step+spare, power), typed(step, power), false)
		if axis.Count() != int(steps)+1 {
			t.Fatalf("%+v should have %d values", axis, steps+1)
		}
		for _, i := range []int64{0, rng.Int64N(steps), steps} {
			want := typed(low+i*step, power)
			if got := axis.Decode(axis.At(int(i))); got != want || !axis.Contains(want) || axis.Contains(want+axis.step/2) {
				t.Fatalf("%+v: value %d is %v, want %v with nothing half a step on", axis, i, got, want)
			}
		}
	}
}

func TestEndsAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	ranges := [][2]float64{{1e-4, 0.1}, {1e-300, 1e300}}
	for range 500 {
		low := math.Exp(10 * rng.NormFloat64())
		ranges = append(ranges, [2]float64{low, low * math.Exp(5*rng.ExpFloat64())})
	}
	for _, ends := range ranges {
		for _, log := range []bool{false, true} {
			axis := Range(ends[0], ends[1], 0, log)
			for x, want := range ends {
				if coordinate, _ := axis.Encode(want); coordinate != float64(x) || axis.Decode(coordinate) != want {
					t.Fatalf("%+v: %v is at %v, which gives %v", axis, want, coordinate, axis.Decode(coordinate))
				}
			}
		}
	}
}

func TestCoordinatesOfAnyValue(t *testing.T) {
	for _, c := range []struct {
		axis        Axis
		value, want float64
	}{
		{Range(10, 20, 0, false), 25, 1.5},
		{Range(10, 20, 5, false), 11, 0.1},
		{Range(0, 1, 0, false), 1e300, farthest},
		{Range(1, 100, 0, true), 10, 0.5},
		{Range(1, 100, 0, true), 0.1, -0.5},
		{Levels([]float64{100, 1, 2}, Rank), 51, 0.75},
		{Levels([]float64{100, 1, 2}, Rank), 0, -0.5},
		{Levels([]float64{1, 10, 100}, Log), 1000, 1.5},
		{Levels([]float64{1, 10, 100}, Log), -8, -0.5},
		{Levels([]float64{0, 1, 4}, Linear), 3, 0.75},
		{Categories(3), 5, 5},
	} {
		if got, placed := c.axis.Encode(c.value); !placed || math.Abs(got-c.want) > 1e-15 {
			t.Errorf("%+v: %v is at %v, want %v", c.axis, c.value, got, c.want)
		}
	}
	logarithmic := Range(1, 100, 0, true)
	if x, placed := logarithmic.Encode(0); placed {
		t.Errorf("0 is at %v on a log range", x)
	}
}

func TestRealValuesKeepAMillionthOfTheRange(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, axis := range []Axis{Range(0, 1, 0, false), Range(-3e-9, 5e-9, 0, false), Range(1e6, 1e6+1, 0, false), Range(1e-8, 1e3, 0, true)} {
		for range 200 {
			x := rng.Float64()
			if got, _ := axis.Encode(axis.Decode(x)); math.Abs(got-x) > 0.51e-6 {
				t.Fatalf("%+v: %v moved to %v", axis, x, got)
			}
		}
	}
	if unit := Range(0, 1, 0, false); printed(unit.Decode(1/math.Pi)) != "0.31831" {
		t.Errorf("1/π is printed as %v", unit.Decode(1/math.Pi))
	}
}

func TestLevelsChooseTheirScale(t *testing.T) {
	for want, lists := range map[Scale][][]float64{
		Linear: {{10, 20, 30}, {-1, 0, 1.2}, {90, 105, 120}},
		Log:    {{16, 32, 64, 128}, {1, 2, 5, 10, 20, 50}},
		Rank:   {{0, 1, 10, 100}, {1, 2, 3, 1e6}},
	} {
		for _, levels := range lists {
			if got := Levels(levels, Auto).positions; !slices.Equal(got, Levels(levels, want).positions) {
				t.Errorf("%v are at %v, which is not the %s scale", levels, got, want)
			}
		}
	}
}

func TestDrawsHaveTheirShares(t *testing.T) {
	const draws = 6000
	whole := math.Log(3.5 / 0.5)
	for _, c := range []struct {
		axis Axis
		want []float64
	}{
		{Range(1, 3, 1, false), []float64{1. / 3, 1. / 3, 1. / 3}},
		{Levels([]float64{1, 2, 100}, Linear), []float64{1. / 3, 1. / 3, 1. / 3}},
		{Categories(2), []float64{0.5, 0.5}},
		{Range(1, 3, 1, true), []float64{math.Log(1.5/0.5) / whole, math.Log(2.5/1.5) / whole, math.Log(3.5/2.5) / whole}},
	} {
		shares := make([]float64, c.axis.Count())
		for i := range draws {
			shares[c.axis.Index(c.axis.Draw((float64(i)+0.5)/draws))] += 1.0 / draws
		}
		if !slices.EqualFunc(shares, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
			t.Errorf("%+v: the shares are %v, want %v", c.axis, shares, c.want)
		}
	}
}

func TestWholeRangesUpToTheLimit(t *testing.T) {
	for _, ends := range [][2]float64{{0, 1e15}, {1e15 - 3, 1e15}, {-5e14, 5e14}} {
		axis := Range(ends[0], ends[1], 1, false)
		if float64(axis.Count()) != ends[1]-ends[0]+1 || axis.Decode(1) != ends[1] || axis.Contains(ends[1]-0.5) {
			t.Errorf("%+v ends at %v", axis, axis.Decode(1))
		}
	}
}
