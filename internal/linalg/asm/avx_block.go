package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (g *generator) copyBlock() {
	dst, src := g.base("dst"), g.base("src")
	dstStride, srcStride := g.integer("dstStride"), g.integer("srcStride")
	rows := g.integer("rows")
	g.strips(g.integer("cols"), tileVectors, func(s strip) {
		to, from := g.copyOf(dst), g.copyOf(src)
		g.repeat(g.copyOf(rows), func() {
			s.store(to, s.load(from))
			g.advance(to, dstStride)
			g.advance(from, srcStride)
		})
	})
}

func (g *generator) transposeBlock() {
	dst, src := g.base("dst"), g.base("src")
	dstStride, srcStride := g.integer("dstStride"), g.integer("srcStride")
	rows := g.integer("rows")
	g.whileAtLeast(rows, 1, g.lanes, func() {
		to, from, cols := g.copyOf(dst), g.copyOf(src), g.integer("cols")
		whole := strip{generator: g, vectors: 1}
		edge := g.newLabel("edge")
		g.CMPQ(rows, imm(g.lanes))
		g.JLT(edge)
		g.whileAtLeast(cols, g.lanes, g.lanes, func() {
			row := g.copyOf(from)
			square := each(g.lanes, func(int) reg.VecVirtual {
				defer g.advance(row, srcStride)
				return whole.loadVector(row, 0)
			})
			for _, column := range g.transpose(square) {
				whole.storeVector(to, 0, column)
				g.advance(to, dstStride)
			}
			g.ADDQ(imm(8*g.lanes), from)
		})
		g.mark(edge)
		g.whileAtLeast(cols, 1, g.lanes, func() {
			square := g.loadEdge(from, srcStride, rows, cols)
			out, done := g.firstLanes(rows), g.newLabel("done")
			for i, column := range g.transpose(square) {
				out.storeVector(to, 0, column)
				g.advance(to, dstStride)
				g.leaveAfter(i, cols, done)
			}
			g.mark(done)
			g.ADDQ(imm(8*g.lanes), from)
		})
		g.ADDQ(imm(8*g.lanes), dst)
		for range g.lanes {
			g.advance(src, srcStride)
		}
	})
}

// firstLanes returns a strip of one vector that is cut short if count is less than a vector.
func (g *generator) firstLanes(count reg.Register) strip {
	used := g.copyOf(imm(g.lanes))
	g.CMPQ(count, used)
	g.CMOVQLT(count, used)
	return strip{generator: g, vectors: 1, mask: g.lastMask(used)}
}

// loadEdge loads a square that may lack rows or columns.
func (g *generator) loadEdge(from, stride, rows, cols reg.Register) batch {
	in, square := g.firstLanes(cols), g.zeros(g.lanes)
	row, done := g.copyOf(from), g.newLabel("done")
	for i := range square {
		g.VMOVAPD(in.loadVector(row, 0), square[i])
		g.advance(row, stride)
		g.leaveAfter(i, rows, done)
	}
	g.mark(done)
	return square
}

// transpose interleaves rows 1 apart by elements, then rows 2 and 4 apart by pairs of elements.
func (g *generator) transpose(square batch) batch {
	for apart := 1; apart < g.lanes; apart *= 2 {
		for i := range square {
			if i&apart != 0 {
				continue
			}
			x, y := square[i], square[i+apart]
			even, odd := g.vector(), g.vector()
			switch {
			case apart == 1:
				g.VUNPCKLPD(y, x, even)
				g.VUNPCKHPD(y, x, odd)
			case g.wide():
				g.VSHUFF64X2(operand.U8(0x88), y, x, even)
				g.VSHUFF64X2(operand.U8(0xdd), y, x, odd)
			default:
				g.VPERM2F128(operand.U8(0x20), y, x, even)
				g.VPERM2F128(operand.U8(0x31), y, x, odd)
			}
			square[i], square[i+apart] = even, odd
		}
	}
	return square
}
