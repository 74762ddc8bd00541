package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile has as many rows as a vector has lanes, and up to tileVectors vectors in a row. With one
// row of B and one element of A, that is 28 of the 32 registers of AVX-512 and all 16 of AVX2.
const tileVectors = 3

// prefetchSteps is how many columns ahead A is fetched. The processor does not foresee the walk
// through a transposed matrix, where each column is in another page.
const prefetchSteps = 24

// field addresses a field of the tile that t points to.
func field(t reg.Register, name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: "tile_" + name}, Base: t}
}

// A sweep holds -A B, with a just past the last column of A and b just past the last row of B.
type sweep struct {
	sums               []batch
	a, aStep, b, bStep reg.Register
	rowOffsets         []reg.Register
}

// inA addresses the given row of the current column of A.
func (s sweep) inA(row int) operand.Mem {
	if row == 0 {
		return at(s.a)
	}
	return element(s.a, s.rowOffsets[row])
}

// sweepTile emits the product for each width of tile, and finish after it. Rows beyond the last
// repeat it, so that nothing outside A is read.
func (g *generator) sweepTile(finish func(s sweep, row strip)) {
	t := g.integer("t")
	s := sweep{rowOffsets: make([]reg.Register, g.lanes)}
	rowStep, offset := g.copyOf(field(t, "aRow")), g.copyOf(imm(0))
	rows := g.copyOf(field(t, "rows"))
	for row := 1; row < g.lanes; row++ {
		next := g.GP64()
		g.LEAQ(operand.Mem{Base: offset, Index: rowStep, Scale: 1}, next)
		g.CMPQ(rows, imm(row))
		g.CMOVQLE(offset, next)
		s.rowOffsets[row], offset = next, next
	}
	start := func(name string) (pointer, step reg.Register) {
		pointer = g.copyOf(field(t, name))
		g.advance(pointer, g.copyOf(field(t, name+"At")))
		return pointer, g.copyOf(field(t, name+"Step"))
	}
	s.a, s.aStep = start("a")
	s.b, s.bStep = start("b")

	g.byVectors(field(t, "cols"), tileVectors, func(vectors int) {
		row := strip{generator: g, vectors: vectors}
		s.sums = make([]batch, g.lanes)
		for i := range s.sums {
			s.sums[i] = g.zeros(vectors)
		}
		depth, ahead := g.copyOf(field(t, "depth")), g.GP64()
		g.IMUL3Q(operand.U8(prefetchSteps), s.aStep, ahead)
		g.ADDQ(offset, ahead)
		g.repeat(depth, func() {
			g.PREFETCHT0(element(s.a, ahead))
			b := row.load(s.b)
			for i, sum := range s.sums {
				g.subtractProduct(sum, batch{g.broadcast(s.inA(i))}, b)
			}
			g.advance(s.a, s.aStep)
			g.advance(s.b, s.bStep)
		})
		finish(s, row)
	})
}

// eachRow runs body for the rows that the tile has.
func (g *generator) eachRow(body func(i int)) {
	rows, done := g.copyOf(field(g.integer("t"), "rows")), g.newLabel("done")
	for i := range g.lanes {
		body(i)
		g.leaveAfter(i, rows, done)
	}
	g.mark(done)
}

func (g *generator) multiplyTile() {
	t := g.integer("t")
	c, stride := g.copyOf(field(t, "c")), g.copyOf(field(t, "cStride"))
	for range g.lanes {
		for line := range tileVectors * g.lanes / 8 {
			g.PREFETCHT0(at(c).Offset(64*line + 56))
		}
		g.advance(c, stride)
	}
	g.sweepTile(func(s sweep, row strip) {
		t := g.integer("t")
		c, stride := g.copyOf(field(t, "c")), g.copyOf(field(t, "cStride"))
		alpha := g.broadcast(field(t, "alpha"))
		row.mask = g.lastMask(field(t, "cols"))
		g.eachRow(func(i int) {
			for v, sum := range s.sums[i] {
				g.VFNMADD213PD(row.loadVector(c, v), alpha, sum)
				row.storeVector(c, v, sum)
			}
			g.advance(c, stride)
		})
	})
}

// residual adds the current row of the panel to row i of the sums.
func (s sweep) residual(row strip, i int) batch {
	for v, sum := range s.sums[i] {
		row.VADDPD(row.address(s.b, v), sum, sum)
	}
	return s.sums[i]
}

// storeScaled scales x in place and makes it the current row of the panel, then moves to the next.
func (s sweep) storeScaled(row strip, x batch, by reg.VecVirtual) {
	for _, v := range x {
		row.VMULPD(by, v, v)
	}
	row.store(s.b, x)
	row.advance(s.b, s.bStep)
}

func (g *generator) reciprocal(x operand.Op) reg.VecVirtual {
	r := g.XMM()
	g.VMOVSD(g.constantAddress(1), r)
	g.VDIVSD(x, r, r)
	return g.broadcast(r)
}

func (g *generator) solveTile() {
	g.sweepTile(func(s sweep, row strip) {
		g.eachRow(func(i int) {
			x := s.residual(row, i)
			s.storeScaled(row, x, g.reciprocal(s.inA(i)))
			for below := i + 1; below < g.lanes; below++ {
				g.subtractProduct(s.sums[below], batch{g.broadcast(s.inA(below))}, x)
			}
			g.advance(s.a, s.aStep)
		})
	})
}

// factorTile eliminates with the unscaled row, so the next pivot does not wait for a square root.
func (g *generator) factorTile() {
	g.sweepTile(func(s sweep, row strip) {
		g.eachRow(func(i int) {
			x := s.residual(row, i)
			row.storeVector(s.b, 0, x[0])
			pivot := g.lane(x[0], i)
			inverse := g.reciprocal(pivot)
			for below := i + 1; below < g.lanes; below++ {
				multiplier := g.result(g.VMULPD, inverse, g.broadcast(at(s.b).Offset(8*below)))
				g.subtractProduct(s.sums[below], batch{multiplier}, x)
			}
			g.VSQRTSD(pivot, pivot, pivot)
			s.storeScaled(row, x, g.reciprocal(pivot))
		})
	})
}

// lane returns a register whose first lane is lane i of v.
func (g *generator) lane(v reg.VecVirtual, i int) reg.Register {
	if g.wide() {
		return g.result(g.VALIGNQ, operand.U8(i), v, v).AsX()
	}
	return g.result(g.VPERMPD, operand.U8(i), v).AsX()
}

// peak does, in each round, the multiply-adds of one step of a full tile, and touches no memory.
func (g *generator) peak() {
	sums, x, y := g.zeros(tileVectors*g.lanes), g.constant(1.0/3), g.constant(0.1)
	g.repeat(g.integer("rounds"), func() { g.addProduct(sums, x, y) })
}
