package main

import "math"

const (
	// Adding rounder to a number below 2^51 rounds it to an integer, held in the lowest bits.
	rounder = 3 << 51
	// expFloor is the argument below which exp is taken as 0, as in package linalg.
	expFloor = -300
	// What the nearest float64 lacks of each constant.
	ln2Rest = math.Ln2 - 0x1.62e42fefa39efp-1
	piRest  = math.Pi - 0x1.921fb54442d18p+1
)

var maternOrders = []int{0, 1, 3, 5}

// A relation between two numbers. Each holds where one of them is NaN.
type relation int

const (
	notEqual relation = iota
	notLess
	notGreater
)

// arithmetic emits the instructions of one processor. A batch B is several vectors that go through
// the same instructions side by side, so that the latency of one hides behind the others. As an
// operand, a batch of one stands for any number.
type arithmetic[B any] interface {
	constant(value float64) B
	clone(x B) B
	sub(x, y B) B
	mul(x, y B) B
	div(x, y B) B
	xor(x, y B) B
	// atMost and atLeast keep a NaN in x.
	atMost(limit, x B) B
	atLeast(limit, x B) B
	root(x B) B
	shiftLeft(x B, bits uint8) B
	// addProduct computes sum += x y in place, with one rounding.
	addProduct(sum, x, y B) B
	// polynomial returns the sum of coefficients[i] x^i, of degree 1 or more, by Horner's rule.
	polynomial(x B, coefficients ...float64) B
	// keepWhere returns value where x stands in the given relation to bound, and 0 elsewhere.
	keepWhere(value, x B, r relation, bound float64) B
}

// formulas are the elementary functions, which take the same steps on every processor.
type formulas[B any] struct{ arithmetic[B] }

// taylor returns scale sign^i / (first + step i)! for the powers up to last.
func taylor(scale, sign float64, first, step, last int) []float64 {
	var coefficients []float64
	factorial := 1.0
	for power := 0; power <= last; power++ {
		factorial *= float64(max(power, 1))
		if power >= first && (power-first)%step == 0 {
			coefficients = append(coefficients, scale/factorial)
			scale *= sign
		}
	}
	return coefficients
}

// reduce splits x into n period + r with the nearest integer n, where the true period is
// period + rest. It returns r, and n + bias in the lowest bits of a number.
func (f formulas[B]) reduce(x B, period, rest, bias float64) (r, bits B) {
	bits = f.polynomial(x, rounder+bias, 1/period)
	n := f.sub(bits, f.constant(rounder+bias))
	r = f.addProduct(f.clone(x), n, f.constant(-period))
	return f.addProduct(r, n, f.constant(-rest)), bits
}

// exponential holds for x in [-700, 710]. It multiplies 2 exp(r) by 2^(n-1), which is finite even
// for n = 1024. With |r| <= ln(2)/2, the series is cut off at 4e-18.
func (f formulas[B]) exponential(x B) B {
	r, bits := f.reduce(x, math.Ln2, ln2Rest, 1022)
	return f.mul(f.polynomial(r, taylor(2, 1, 0, 1, 13)...), f.shiftLeft(bits, 52))
}

func (f formulas[B]) exp(x B) B {
	x = f.atMost(f.constant(710), x)
	return f.keepWhere(f.exponential(x), x, notLess, expFloor)
}

// periodic uses g(n pi + r) = (-1)^n g(r). With |r| <= pi/2, both series are cut off below 3e-16.
// The result is clamped because the reduction fails beyond 2^51 pi.
func (f formulas[B]) periodic(x B, g func(r B) B) B {
	r, bits := f.reduce(x, math.Pi, piRest, 0)
	y := f.xor(g(r), f.shiftLeft(bits, 63))
	return f.atLeast(f.constant(-1), f.atMost(f.constant(1), y))
}

func (f formulas[B]) sin(x B) B {
	return f.periodic(x, func(r B) B { return f.mul(r, f.polynomial(f.mul(r, r), taylor(1, -1, 1, 2, 19)...)) })
}

func (f formulas[B]) cos(x B) B {
	return f.periodic(x, func(r B) B { return f.polynomial(f.mul(r, r), taylor(1, -1, 0, 2, 20)...) })
}

// matern returns the covariance, and a function that emits its slope. Both are a factor in s times exp(-s).
func (f formulas[B]) matern(r2 B, order int) (k B, slope func() B) {
	s := f.maternArgument(r2, order)
	e := f.exponential(f.mul(s, f.constant(-1)))
	cut := func(value B) B { return f.keepWhere(value, s, notGreater, -expFloor) }
	return cut(f.maternValue(s, e, order)), func() B { return cut(f.maternSlope(s, e, order)) }
}

func (f formulas[B]) maternArgument(r2 B, order int) B {
	if order == 0 {
		return f.mul(r2, f.constant(0.5))
	}
	return f.root(f.mul(r2, f.constant(float64(order))))
}

func (f formulas[B]) maternValue(s, e B, order int) B {
	switch order {
	case 3:
		return f.mul(e, f.polynomial(s, 1, 1))
	case 5:
		return f.mul(e, f.polynomial(s, 1, 1, 1.0/3))
	default:
		return e
	}
}

func (f formulas[B]) maternSlope(s, e B, order int) B {
	switch order {
	case 1:
		return f.keepWhere(f.div(e, f.mul(s, f.constant(-2))), s, notEqual, 0)
	case 3:
		return f.mul(e, f.constant(-1.5))
	case 5:
		return f.mul(e, f.polynomial(s, -5.0/6, -5.0/6))
	default:
		return f.mul(e, f.constant(-0.5))
	}
}

// cappedSquare returns min((x-points)^2, limit).
func (f formulas[B]) cappedSquare(points, x, limit B) B {
	difference := f.sub(points, x)
	return f.atMost(limit, f.mul(difference, difference))
}
