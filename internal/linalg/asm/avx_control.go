package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A generator emits kernels for amd64, on vectors of the given number of float64 lanes.
type generator struct {
	*build.Context
	lanes     int
	labels    int
	constants []uint64
}

func (g *generator) wide() bool { return g.lanes == 8 }

func imm(n int) operand.Constant { return operand.I32(n) }

// element addresses base[index].
func element(base, index reg.Register) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 8}
}

func at(base reg.Register) operand.Mem { return operand.Mem{Base: base} }

func (g *generator) integer(param string) reg.Register { return g.Load(g.Param(param), g.GP64()) }

func (g *generator) base(slice string) reg.Register {
	return g.Load(g.Param(slice).Base(), g.GP64())
}

func (g *generator) length(slice string) reg.Register {
	return g.Load(g.Param(slice).Len(), g.GP64())
}

// alpha broadcasts the parameter of that name.
func (g *generator) alpha() reg.VecVirtual {
	resolved, err := g.Param("alpha").Resolve()
	if err != nil {
		panic(err)
	}
	return g.broadcast(resolved.Addr)
}

func (g *generator) copyOf(src operand.Op) reg.GPVirtual {
	dst := g.GP64()
	g.MOVQ(src, dst)
	return dst
}

func (g *generator) advance(pointer, elements reg.Register) {
	g.LEAQ(element(pointer, elements), pointer)
}

func (g *generator) newLabel(name string) operand.LabelRef {
	g.labels++
	return operand.LabelRef(fmt.Sprintf("%s%d", name, g.labels))
}

func (g *generator) mark(label operand.LabelRef) { g.Label(string(label)) }

// whileAtLeast runs body and takes step from count for as long as count >= least.
func (g *generator) whileAtLeast(count reg.Register, least, step int, body func()) {
	loop, done := g.newLabel("loop"), g.newLabel("done")
	g.CMPQ(count, imm(least))
	g.JLT(done)
	g.mark(loop)
	body()
	g.SUBQ(imm(step), count)
	g.CMPQ(count, imm(least))
	g.JGE(loop)
	g.mark(done)
}

// repeat runs body count times, counting count down.
func (g *generator) repeat(count reg.Register, body func()) { g.whileAtLeast(count, 1, 1, body) }

// leaveAfter jumps to done if row is the last of rows.
func (g *generator) leaveAfter(row int, rows operand.Op, done operand.LabelRef) {
	if row+1 < g.lanes {
		g.CMPQ(rows, imm(row+1))
		g.JEQ(done)
	}
}

// byVectors runs the body for the fewest vectors, up to most, that hold count > 0 elements.
func (g *generator) byVectors(count operand.Op, most int, body func(vectors int)) {
	done := g.newLabel("done")
	for vectors := 1; vectors < most; vectors++ {
		wider := g.newLabel("wider")
		g.CMPQ(count, imm(vectors*g.lanes))
		g.JGT(wider)
		body(vectors)
		g.JMP(done)
		g.mark(wider)
	}
	body(most)
	g.mark(done)
}

// A strip is a run of adjacent vectors. Unless mask is nil, it selects the lanes of the last.
type strip struct {
	*generator
	vectors int
	mask    reg.Register
	index   reg.Register // of the first element; nil for 0
}

// strips covers count elements with strips of the given size and one shorter, masked strip.
func (g *generator) strips(count reg.Register, vectors int, body func(strip)) {
	left, index := g.copyOf(count), g.copyOf(imm(0))
	size := vectors * g.lanes
	g.whileAtLeast(left, size, size, func() {
		body(strip{g, vectors, nil, index})
		g.ADDQ(imm(size), index)
	})
	done := g.newLabel("done")
	g.TESTQ(left, left)
	g.JEQ(done)
	mask := g.lastMask(left)
	g.byVectors(left, vectors, func(vectors int) { body(strip{g, vectors, mask, index}) })
	g.mark(done)
}

// lastMask selects the lanes in use in the last vector of count > 0 elements.
func (g *generator) lastMask(count operand.Op) reg.Register {
	unused, table := g.copyOf(count), g.GP64()
	g.NEGQ(unused)
	g.ANDQ(imm(g.lanes-1), unused)
	g.LEAQ(masks, table)
	if g.wide() {
		mask := g.K()
		g.KMOVB(element(table, unused), mask)
		return mask
	}
	mask := g.vector()
	g.VMOVUPD(element(table, unused), mask)
	return mask
}

func (s strip) address(base reg.Register, vector int) operand.Mem {
	if s.index == nil {
		return at(base).Offset(8 * s.lanes * vector)
	}
	return element(base, s.index).Offset(8 * s.lanes * vector)
}

// loadVector leaves zeros in the lanes that are masked off.
func (s strip) loadVector(base reg.Register, vector int) reg.VecVirtual {
	dst := s.vector()
	switch address := s.address(base, vector); {
	case s.mask == nil || vector < s.vectors-1:
		s.VMOVUPD(address, dst)
	case s.wide():
		s.VMOVUPD_Z(address, s.mask, dst)
	default:
		s.VMASKMOVPD(address, s.mask, dst)
	}
	return dst
}

func (s strip) storeVector(base reg.Register, vector int, src reg.VecVirtual) {
	switch address := s.address(base, vector); {
	case s.mask == nil || vector < s.vectors-1:
		s.VMOVUPD(src, address)
	case s.wide():
		s.VMOVUPD(src, s.mask, address)
	default:
		s.VMASKMOVPD(src, s.mask, address)
	}
}

func (s strip) load(base reg.Register) batch {
	return each(s.vectors, func(i int) reg.VecVirtual { return s.loadVector(base, i) })
}

func (s strip) store(base reg.Register, src batch) {
	for i, v := range src {
		s.storeVector(base, i, v)
	}
}
