package linalg

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// applied calls f with one slice as both operands.
func applied(f func(dst, x []float64), x ...float64) []float64 {
	y := slices.Clone(x)
	f(y, y)
	return y
}

func mapped(f func(float64) float64, x []float64) []float64 {
	y := make([]float64, len(x))
	for j, v := range x {
		y[j] = f(v)
	}
	return y
}

func (s source) between(low, high float64) []float64 {
	return mapped(func(u float64) float64 { return low + (high-low)*u/2 }, s.positive(5003))
}

func TestExp(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		x := slices.Concat(s.between(-300, 709), s.between(-2, 2), []float64{-300, 709, 1e-300})
		for j, got := range applied(Exp, x...) {
			// The reference is itself off by a unit or two in the last place.
			if want := math.Exp(x[j]); !near(got/want, 1, 3*0x1p-52) {
				t.Fatalf("exp(%v) = %v, want %v", x[j], got, want)
			}
		}
		inf, nan := math.Inf(1), math.NaN()
		checkNear(t, "special values",
			applied(Exp, 0, -300.001, -720, -1e300, -inf, 709.8, 1e300, inf, nan),
			[]float64{1, 0, 0, 0, 0, inf, inf, inf, nan}, 0)
	})
}

func TestSqrt(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		x := append(s.between(0, 100), 0, 5e-324, -1, math.Inf(1), math.NaN())
		checkNear(t, "Sqrt", applied(Sqrt, x...), mapped(math.Sqrt, x), 0)
	})
}

func TestSinAndCos(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		x := slices.Concat(s.between(-7, 7), s.between(-1e6, 1e6), s.between(-1e9, 1e9),
			[]float64{0, math.Pi / 2, math.Pi, math.Inf(1), math.Inf(-1), math.NaN()})
		checkNear(t, "Sin", applied(Sin, x...), mapped(math.Sin, x), 1e-14)
		checkNear(t, "Cos", applied(Cos, x...), mapped(math.Cos, x), 1e-14)

		huge := append(mapped(math.Exp, s.between(20, 709)), math.MaxFloat64)
		huge = append(huge, mapped(func(v float64) float64 { return -v }, huge)...)
		for j, y := range slices.Concat(applied(Sin, huge...), applied(Cos, huge...)) {
			if !(math.Abs(y) <= 1) {
				t.Fatalf("got %v at %v", y, huge[j%len(huge)])
			}
		}
	})
}

// covariances are the textbook forms, in the distance r.
var covariances = map[int]func(r float64) float64{
	0: func(r float64) float64 { return math.Exp(-r * r / 2) },
	1: func(r float64) float64 { return math.Exp(-r) },
	3: func(r float64) float64 { return (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r) },
	5: func(r float64) float64 { return (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r) },
}

func TestMaternMatchesTextbookAndFiniteDifferences(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		r2 := mapped(math.Exp, s.between(-5, 6))
		for order, covariance := range covariances {
			f := func(r2 float64) float64 { return covariance(math.Sqrt(r2)) }
			k, slope := slices.Clone(r2), make([]float64, len(r2))
			Matern(k, slope, k, order)
			for j, v := range r2 {
				const h = 1e-6
				want, wantSlope := f(v), (f(v+h)-f(v-h))/(2*h)
				if !near(k[j]/want, 1, 1e-12) || !near(slope[j]/wantSlope, 1, 1e-6) {
					t.Fatalf("order %d at %v: got %v and %v, want %v and %v", order, v, k[j], slope[j], want, wantSlope)
				}
			}
			checkNear(t, "without slope", applied(func(k, r2 []float64) { Matern(k, nil, r2, order) }, r2...), k, 0)
		}
	})
}

func TestMaternAtTheEnds(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		for order, slopeAtZero := range map[int]float64{0: -0.5, 1: 0, 3: -1.5, 5: -5.0 / 6} {
			what, nan := fmt.Sprintf("order %d", order), math.NaN()
			k, slope := []float64{0, 1e5, math.MaxFloat64, math.Inf(1), nan}, make([]float64, 5)
			Matern(k, slope, k, order)
			checkNear(t, what, k, []float64{1, 0, 0, 0, nan}, 0)
			checkNear(t, what, slope, []float64{slopeAtZero, 0, 0, 0, nan}, 0)

			k = slices.Concat(mapped(math.Exp, s.between(5, 14)), mapped(math.Exp, s.between(-745, 5)))
			slope = make([]float64, len(k))
			Matern(k, slope, k, order)
			for _, v := range slices.Concat(k, slope) {
				if v != 0 && !(math.Abs(v) >= 0x1p-1022 && v <= 1+0x1p-52) {
					t.Fatalf("%s: got %v", what, v)
				}
			}
		}
	})
}
