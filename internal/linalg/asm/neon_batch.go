package main

import (
	"math"
	"slices"
)

// vectors are the operand of [arithmetic].
type vectors []*register

func (v vectors) at(i int) *register { return v[i%len(v)] }

func produce(count int, vector func(i int) *register) vectors {
	v := make(vectors, count)
	for i := range v {
		v[i] = vector(i)
	}
	return v
}

// vector emits an instruction whose last operand is a new vector register, and returns that.
func (n *neon) vector(format string, sources ...any) *register {
	dst := n.newRegister(true)
	n.emit(format, append(sources, dst)...)
	return dst
}

// An opcode is an instruction that Go's assembler lacks.
type opcode struct {
	format string
	word   uint32
}

const threeVectors = " v%d.2d, v%d.2d, v%d.2d"

var (
	fadd  = opcode{"fadd" + threeVectors, 0x4e60d400}
	faddp = opcode{"faddp" + threeVectors, 0x6e60d400}
	fsub  = opcode{"fsub" + threeVectors, 0x4ee0d400}
	fmul  = opcode{"fmul" + threeVectors, 0x6e60dc00}
	fdiv  = opcode{"fdiv" + threeVectors, 0x6e60fc00}
	fmin  = opcode{"fmin" + threeVectors, 0x4ee0f400}
	fmax  = opcode{"fmax" + threeVectors, 0x4e60f400}
	fcmeq = opcode{"fcmeq" + threeVectors, 0x4e60e400}
	fcmgt = opcode{"fcmgt" + threeVectors, 0x6ee0e400}
	fsqrt = opcode{"fsqrt v%d.2d, v%d.2d", 0x6ee1f800}
	bic   = opcode{"bic v%d.16b, v%d.16b, v%d.16b", 0x4e601c00}

	ldrIndexed = opcode{"ldr q%d, [x%d, x%d]", 0x3ce06800}

	// These multiply by one lane of their last operand.
	fmulByLane       = opcode{"fmul v%d.2d, v%d.2d, v%d.d[0]", 0x4fc09000}
	fmlaByLane       = opcode{"fmla v%d.2d, v%d.2d, v%d.d[0]", 0x4fc01000}
	fmlsByLane       = opcode{"fmls v%d.2d, v%d.2d, v%d.d[0]", 0x4fc05000}
	fmlsBySecondLane = opcode{"fmls v%d.2d, v%d.2d, v%d.d[1]", 0x4fc05800}
)

// encode emits op with the result in dst, which it returns.
func (n *neon) encode(op opcode, dst *register, sources ...any) *register {
	n.record(instruction{op.format, append([]any{dst}, sources...), op.word})
	return dst
}

// apply returns x op y.
func (n *neon) apply(op opcode, x, y vectors) vectors {
	return produce(max(len(x), len(y)), func(i int) *register { return n.encode(op, n.newRegister(true), x.at(i), y.at(i)) })
}

// update applies op to each vector of sum in place, with that of x and with factor.
func (n *neon) update(op opcode, sum, x vectors, factor *register) vectors {
	for i := range sum {
		n.encode(op, sum[i], x[i], factor)
	}
	return sum
}

func (n *neon) add(x, y vectors) vectors         { return n.apply(fadd, x, y) }
func (n *neon) sub(x, y vectors) vectors         { return n.apply(fsub, x, y) }
func (n *neon) mul(x, y vectors) vectors         { return n.apply(fmul, x, y) }
func (n *neon) div(x, y vectors) vectors         { return n.apply(fdiv, x, y) }
func (n *neon) atMost(limit, x vectors) vectors  { return n.apply(fmin, limit, x) }
func (n *neon) atLeast(limit, x vectors) vectors { return n.apply(fmax, limit, x) }

func (n *neon) xor(x, y vectors) vectors {
	return produce(len(x), func(i int) *register { return n.vector("VEOR V%d.B16, V%d.B16, V%d.B16", x[i], y.at(i)) })
}

func (n *neon) clone(x vectors) vectors {
	return produce(len(x), func(i int) *register { return n.vector("VMOV V%d.B16, V%d.B16", x[i]) })
}

func (n *neon) root(x vectors) vectors {
	return produce(len(x), func(i int) *register { return n.encode(fsqrt, n.newRegister(true), x[i]) })
}

func (n *neon) shiftLeft(x vectors, bits uint8) vectors {
	return produce(len(x), func(i int) *register { return n.vector("VSHL $%d, V%d.D2, V%d.D2", bits, x[i]) })
}

func (n *neon) zeros(count int) vectors {
	return produce(count, func(int) *register { return n.vector("VMOVI $0, V%d.B16") })
}

func (n *neon) addProduct(sum, x, y vectors) vectors {
	for i := range sum {
		n.emit("VFMLA V%d.D2, V%d.D2, V%d.D2", y.at(i), x.at(i), sum[i])
	}
	return sum
}

// polynomial loads each coefficient once for each vector, because FMLA overwrites what it adds to.
// A copy would take a turn from the arithmetic.
func (n *neon) polynomial(x vectors, coefficients ...float64) vectors {
	degree := len(coefficients) - 1
	p := n.constant(coefficients[degree])
	for _, coefficient := range slices.Backward(coefficients[:degree]) {
		p = produce(len(x), func(i int) *register {
			return n.addProduct(n.constant(coefficient), vectors{p.at(i)}, x[i:i+1])[0]
		})
	}
	return p
}

func (n *neon) keepWhere(value, x vectors, r relation, bound float64) vectors {
	limit := n.constant(bound)
	return produce(len(value), func(i int) *register {
		var drop vectors
		switch r {
		case notEqual:
			drop = n.apply(fcmeq, x[i:i+1], limit)
		case notLess:
			drop = n.apply(fcmgt, limit, x[i:i+1])
		case notGreater:
			drop = n.apply(fcmgt, x[i:i+1], limit)
		}
		return n.apply(bic, value[i:i+1], drop)[0]
	})
}

// formulas prepares a kernel for [neon.constant]. No branch may lead round it.
func (n *neon) formulas() formulas[vectors] {
	n.table = n.general("MOVD $constants<>(SB)")
	return formulas[vectors]{n}
}

func (n *neon) constant(value float64) vectors {
	bits := math.Float64bits(value)
	if !slices.Contains(n.constants, bits) {
		n.constants = append(n.constants, bits)
	}
	return vectors{n.vector("FMOVQ %d(R%d), F%d", 16*slices.Index(n.constants, bits), n.table)}
}

// next returns the element at pointer in both lanes, and moves past it.
func (n *neon) next(pointer *register) vectors {
	return vectors{n.vector("VLD1R.P 8(R%d), [V%d.D2]", pointer)}
}

// total adds vectors in pairs, until one is left.
func (n *neon) total(x vectors) vectors {
	for len(x) > 1 {
		x = n.add(x[:len(x)/2], x[len(x)/2:])
	}
	return x
}
