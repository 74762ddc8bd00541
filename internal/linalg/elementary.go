package linalg

import "math"

// expFloor is the argument below which exp is taken as 0. The product of two results is then
// never denormal.
const expFloor = -300

// Exp computes dst[j] = exp(x[j]) to about one unit in the last place, and 0 below -300.
// Here and in Sqrt, Sin and Cos, dst and x may be the same slice.
func Exp(dst, x []float64) { exp(dst, first(x, len(dst))) }

// Sqrt computes dst[j] = sqrt(x[j]).
func Sqrt(dst, x []float64) { sqrt(dst, first(x, len(dst))) }

// Sin computes dst[j] = sin(x[j]), to within 1e-14 for |x[j]| <= 1e9. Any finite argument gives a
// value in [-1, 1].
func Sin(dst, x []float64) { sin(dst, first(x, len(dst))) }

// Cos computes dst[j] = cos(x[j]), as accurately as Sin.
func Cos(dst, x []float64) { cos(dst, first(x, len(dst))) }

// Matern computes the unit-variance covariance k[j] at the squared distance r2[j] >= 0 and, unless
// slope is nil, slope[j] = dk/d(r2). The slices k and r2 may be the same.
//
//	order  s           k                        slope
//	0      r2/2        exp(-s)                  -exp(-s)/2
//	1      sqrt(r2)    exp(-s)                  -exp(-s)/(2s), and 0 at s = 0
//	3      sqrt(3 r2)  (1 + s) exp(-s)          -3/2 exp(-s)
//	5      sqrt(5 r2)  (1 + s + s^2/3) exp(-s)  -5/6 (1 + s) exp(-s)
//
// Both are 0 for s > 300.
func Matern(k, slope, r2 []float64, order int) {
	if order != 0 && order != 1 && order != 3 && order != 5 {
		panic("linalg: unknown Matérn order")
	}
	if slope != nil {
		slope = first(slope, len(k))
	}
	matern(k, slope, first(r2, len(k)), order)
}

func expGo(dst, x []float64) {
	for j, v := range x[:len(dst)] {
		switch {
		case v < expFloor:
			dst[j] = 0
		case v < -expFloor:
			dst[j] = moderateExp(v)
		default:
			dst[j] = math.Exp(v)
		}
	}
}

// rootsOfTwo holds 2^(i/64).
var rootsOfTwo = func() (roots [64]float64) {
	for i := range roots {
		roots[i] = math.Exp2(float64(i) / 64)
	}
	return roots
}()

// moderateExp is exp for |x| <= 700, at a fraction of the cost of math.Exp. It splits x into
// n ln(2)/64 + r, and cuts off the series for exp(r) at 4e-17.
func moderateExp(x float64) float64 {
	const (
		rounder = 3 << 51         // a sum with it is an integer, held in the lowest bits
		step    = 0x1.62e42feep-7 // ln(2)/64, short enough for n step to be exact
	)
	rounded := x*(64/math.Ln2) + rounder
	n, bits := rounded-rounder, math.Float64bits(rounded)
	r := x - n*step - n*(math.Ln2/64-step)
	power := rootsOfTwo[bits%64] * math.Float64frombits((bits/64+1023)<<52)
	r2 := r * r
	return power + power*(r+r2*(0.5+r*(1.0/6)+r2*(1.0/24+r*(1.0/120))))
}

func sqrtGo(dst, x []float64) {
	for j, v := range x[:len(dst)] {
		dst[j] = math.Sqrt(v)
	}
}

func sinGo(dst, x []float64) {
	for j, v := range x[:len(dst)] {
		dst[j] = math.Sin(v)
	}
}

func cosGo(dst, x []float64) {
	for j, v := range x[:len(dst)] {
		dst[j] = math.Cos(v)
	}
}

func maternGo(k, slope, r2 []float64, order int) {
	for j, v := range r2[:len(k)] {
		value, derivative := maternAt(v, order)
		k[j] = value
		if len(slope) > 0 {
			slope[j] = derivative
		}
	}
}

func maternAt(r2 float64, order int) (k, slope float64) {
	s := r2 / 2
	if order != 0 {
		s = math.Sqrt(float64(order) * r2)
	}
	if -s < expFloor {
		return 0, 0
	}
	switch e := moderateExp(-s); {
	case order == 5:
		return (1 + s*(1+s*(1.0/3))) * e, -5.0 / 6 * (1 + s) * e
	case order == 3:
		return (1 + s) * e, -1.5 * e
	case order == 0:
		return e, -e / 2
	case s == 0:
		return 1, 0
	default:
		return e, -e / (2 * s)
	}
}
