package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A batch is the operand of [arithmetic].
type batch []reg.VecVirtual

func (b batch) at(i int) reg.VecVirtual { return b[i%len(b)] }

func each(vectors int, produce func(i int) reg.VecVirtual) batch {
	b := make(batch, vectors)
	for i := range b {
		b[i] = produce(i)
	}
	return b
}

func (g *generator) vector() reg.VecVirtual {
	if g.wide() {
		return g.ZMM()
	}
	return g.YMM()
}

// result emits an instruction whose last operand is a new register, and returns that.
func (g *generator) result(instruction func(...operand.Op), sources ...operand.Op) reg.VecVirtual {
	dst := g.vector()
	instruction(append(sources, dst)...)
	return dst
}

func (g *generator) broadcast(src operand.Op) reg.VecVirtual { return g.result(g.VBROADCASTSD, src) }

func (g *generator) zeros(vectors int) batch {
	return each(vectors, func(int) reg.VecVirtual {
		v := g.vector()
		g.VXORPD(v, v, v)
		return v
	})
}

// apply returns x op y. Where either is NaN, VMINPD and VMAXPD return y.
func (g *generator) apply(op func(...operand.Op), x, y batch) batch {
	return each(max(len(x), len(y)), func(i int) reg.VecVirtual { return g.result(op, y.at(i), x.at(i)) })
}

func (g *generator) add(x, y batch) batch { return g.apply(g.VADDPD, x, y) }
func (g *generator) sub(x, y batch) batch { return g.apply(g.VSUBPD, x, y) }
func (g *generator) mul(x, y batch) batch { return g.apply(g.VMULPD, x, y) }
func (g *generator) div(x, y batch) batch { return g.apply(g.VDIVPD, x, y) }
func (g *generator) xor(x, y batch) batch { return g.apply(g.VXORPD, x, y) }

func (g *generator) atMost(limit, x batch) batch  { return g.apply(g.VMINPD, limit, x) }
func (g *generator) atLeast(limit, x batch) batch { return g.apply(g.VMAXPD, limit, x) }

func (g *generator) clone(x batch) batch {
	return each(len(x), func(i int) reg.VecVirtual { return g.result(g.VMOVAPD, x[i]) })
}

func (g *generator) root(x batch) batch {
	return each(len(x), func(i int) reg.VecVirtual { return g.result(g.VSQRTPD, x[i]) })
}

func (g *generator) shiftLeft(x batch, bits uint8) batch {
	return each(len(x), func(i int) reg.VecVirtual { return g.result(g.VPSLLQ, operand.U8(bits), x[i]) })
}

func (g *generator) addProduct(sum, x, y batch) batch {
	for i := range sum {
		g.VFMADD231PD(y.at(i), x.at(i), sum[i])
	}
	return sum
}

// subtractProduct computes sum -= x y in place.
func (g *generator) subtractProduct(sum, x, y batch) {
	for i := range sum {
		g.VFNMADD231PD(y.at(i), x.at(i), sum[i])
	}
}

func (g *generator) polynomial(x batch, coefficients ...float64) batch {
	degree := len(coefficients) - 1
	p := each(len(x), func(int) reg.VecVirtual { return g.constant(coefficients[degree])[0] })
	for _, coefficient := range slices.Backward(coefficients[:degree]) {
		c := g.constant(coefficient)[0]
		for i := range p {
			g.VFMADD213PD(c, x[i], p[i])
		}
	}
	return p
}

// predicates are those of VCMPPD.
var predicates = map[relation]operand.U8{notEqual: 4, notLess: 5, notGreater: 10}

func (g *generator) keepWhere(value, x batch, r relation, bound float64) batch {
	limit := g.constant(bound)[0]
	return each(len(value), func(i int) reg.VecVirtual {
		if !g.wide() {
			return g.result(g.VANDPD, g.result(g.VCMPPD, predicates[r], limit, x[i]), value[i])
		}
		keep, dst := g.K(), g.vector()
		g.VCMPPD(predicates[r], limit, x[i], keep)
		g.VMOVAPD_Z(value[i], keep, dst)
		return dst
	})
}

// foldToFour returns four lanes with the same sum as v.
func (g *generator) foldToFour(v reg.VecVirtual) reg.Register {
	if !g.wide() {
		return v
	}
	folded := g.YMM()
	g.VEXTRACTF64X4(operand.U8(1), v, folded)
	g.VADDPD(v.AsY(), folded, folded)
	return folded
}

// sumLanes returns a register whose first lane is the sum of the lanes of v.
func (g *generator) sumLanes(v reg.VecVirtual) reg.VecVirtual {
	four, sum := g.foldToFour(v), g.XMM()
	g.VEXTRACTF128(operand.U8(1), four, sum)
	g.VADDPD(four.(reg.Vec).AsX(), sum, sum)
	g.VHADDPD(sum, sum, sum)
	return sum
}

// sumLanesOfFour returns a register whose lane i is the sum of the lanes of b[i].
func (g *generator) sumLanesOfFour(b batch) reg.VecVirtual {
	first, second, sums := g.YMM(), g.YMM(), g.YMM()
	g.VHADDPD(g.foldToFour(b[1]), g.foldToFour(b[0]), first)
	g.VHADDPD(g.foldToFour(b[3]), g.foldToFour(b[2]), second)
	g.VPERM2F128(operand.U8(0x21), second, first, sums)
	g.VBLENDPD(operand.U8(0b1100), second, first, first)
	g.VADDPD(first, sums, sums)
	return sums
}

var (
	constants = operand.NewDataAddr(operand.NewStaticSymbol("constants"), 0)
	masks     = operand.NewDataAddr(operand.NewStaticSymbol("masks"), 0)
)

func (g *generator) constantAddress(value float64) operand.Mem {
	bits := math.Float64bits(value)
	if !slices.Contains(g.constants, bits) {
		g.constants = append(g.constants, bits)
	}
	return constants.Offset(8 * slices.Index(g.constants, bits))
}

func (g *generator) constant(value float64) batch {
	return batch{g.broadcast(g.constantAddress(value))}
}

func (g *generator) emitConstants() {
	table := func(symbol operand.Mem, words []uint64) {
		g.StaticGlobal(symbol.Symbol.Name)
		g.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, word := range words {
			g.AppendDatum(operand.U64(word))
		}
	}
	table(constants, g.constants)
	// The mask that starts at word i leaves out the last i lanes.
	if g.wide() {
		table(masks, []uint64{0xff, 0x7f, 0x3f, 0x1f, 0xf, 7, 3, 1})
	} else {
		table(masks, append(slices.Repeat([]uint64{math.MaxUint64}, 4), 0, 0, 0))
	}
}
