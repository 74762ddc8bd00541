package main

import (
	"math"

	"github.com/mmcloughlin/avo/reg"
)

const (
	// Adding rounder to a number below 2^51 rounds it to an integer, held in the lowest bits.
	rounder = 3 << 51
	// expFloor is the argument below which exp is taken as 0, as in package linalg.
	expFloor = -300
	// What the nearest float64 lacks of each constant.
	ln2Rest = math.Ln2 - 0x1.62e42fefa39efp-1
	piRest  = math.Pi - 0x1.921fb54442d18p+1
)

// longVectors is how many vectors the registers hold through a long formula.
func (g *generator) longVectors() int { return g.lanes / 2 }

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
func (g *generator) reduce(x batch, period, rest, bias float64) (r, bits batch) {
	bits = g.polynomial(x, rounder+bias, 1/period)
	n := g.sub(bits, g.constant(rounder+bias))
	r = each(len(x), func(i int) reg.VecVirtual { return g.result(g.VMOVAPD, x[i]) })
	g.addProduct(r, n, g.constant(-period))
	return g.addProduct(r, n, g.constant(-rest)), bits
}

// exponential holds for x in [-700, 710]. It multiplies 2 exp(r) by 2^(n-1), which is finite even
// for n = 1024. With |r| <= ln(2)/2, the series is cut off at 4e-18.
func (g *generator) exponential(x batch) batch {
	r, bits := g.reduce(x, math.Ln2, ln2Rest, 1022)
	return g.mul(g.polynomial(r, taylor(2, 1, 0, 1, 13)...), g.shiftLeft(bits, 52))
}

func (g *generator) exp() {
	g.elementwise(g.longVectors(), func(x batch) batch {
		x = g.apply(g.VMINPD, g.constant(710), x)
		return g.keepWhere(g.exponential(x), x, notLess, expFloor)
	})
}

func (g *generator) sqrt() { g.elementwise(1, g.root) }

// periodic emits f(n pi + r) = (-1)^n f(r). With |r| <= pi/2, both series are cut off below 3e-16.
// The result is clamped because the reduction fails beyond 2^51 pi.
func (g *generator) periodic(f func(r batch) batch) {
	g.elementwise(g.longVectors(), func(x batch) batch {
		r, bits := g.reduce(x, math.Pi, piRest, 0)
		y := g.apply(g.VXORPD, f(r), g.shiftLeft(bits, 63))
		return g.apply(g.VMAXPD, g.constant(-1), g.apply(g.VMINPD, g.constant(1), y))
	})
}

func (g *generator) sin() {
	g.periodic(func(r batch) batch { return g.mul(r, g.polynomial(g.mul(r, r), taylor(1, -1, 1, 2, 19)...)) })
}

func (g *generator) cos() {
	g.periodic(func(r batch) batch { return g.polynomial(g.mul(r, r), taylor(1, -1, 0, 2, 20)...) })
}

func (g *generator) matern() {
	k, slope, r2 := g.base("k"), g.base("slope"), g.base("r2")
	wanted, chosen := g.length("slope"), g.integer("order")
	for _, order := range []int{0, 1, 3, 5} {
		other := g.newLabel("other")
		g.CMPQ(chosen, imm(order))
		g.JNE(other)
		g.strips(g.length("k"), g.longVectors(), func(st strip) {
			s := g.maternArgument(st.load(r2), order)
			e := g.exponential(g.mul(s, g.constant(-1)))
			st.store(k, g.keepWhere(g.maternValue(s, e, order), s, notGreater, -expFloor))
			skip := g.newLabel("skip")
			g.TESTQ(wanted, wanted)
			g.JEQ(skip)
			st.store(slope, g.keepWhere(g.maternSlope(s, e, order), s, notGreater, -expFloor))
			g.mark(skip)
		})
		g.mark(other)
	}
}

// maternArgument returns the s for which the covariance is a polynomial in s times e = exp(-s).
func (g *generator) maternArgument(r2 batch, order int) batch {
	if order == 0 {
		return g.mul(r2, g.constant(0.5))
	}
	return g.root(g.mul(r2, g.constant(float64(order))))
}

func (g *generator) maternValue(s, e batch, order int) batch {
	switch order {
	case 3:
		return g.mul(e, g.polynomial(s, 1, 1))
	case 5:
		return g.mul(e, g.polynomial(s, 1, 1, 1.0/3))
	default:
		return e
	}
}

func (g *generator) maternSlope(s, e batch, order int) batch {
	switch order {
	case 1:
		return g.keepWhere(g.apply(g.VDIVPD, e, g.mul(s, g.constant(-2))), s, notEqual, 0)
	case 3:
		return g.mul(e, g.constant(-1.5))
	case 5:
		return g.mul(e, g.polynomial(s, -5.0/6, -5.0/6))
	default:
		return g.mul(e, g.constant(-0.5))
	}
}
