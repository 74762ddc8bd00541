package main

import (
	"github.com/mmcloughlin/avo/reg"
)

// stripVectors is how many vectors, or rows, the simple kernels work on side by side.
const stripVectors = 4

func (g *generator) dot() {
	x, y, sums := g.base("x"), g.base("y"), g.zeros(stripVectors)
	g.strips(g.length("x"), stripVectors, func(s strip) {
		g.addProduct(sums[:s.vectors], s.load(x), s.load(y))
	})
	halves := g.add(sums[:2], sums[2:])
	total := g.sumLanes(g.add(halves[:1], halves[1:])[0])
	g.VZEROUPPER() // Store emits an SSE move.
	g.Store(total, g.ReturnIndex(0))
}

func (g *generator) axpy() {
	dst, x, alpha := g.base("dst"), g.base("x"), batch{g.alpha()}
	g.strips(g.length("dst"), stripVectors, func(s strip) {
		s.store(dst, g.addProduct(s.load(dst), s.load(x), alpha))
	})
}

func (g *generator) addProducts() {
	dst, x, y := g.base("dst"), g.base("x"), g.base("y")
	g.strips(g.length("dst"), stripVectors, func(s strip) {
		s.store(dst, g.addProduct(s.load(dst), s.load(x), s.load(y)))
	})
}

func (g *generator) scale() {
	alpha := batch{g.alpha()}
	g.elementwise(stripVectors, func(x batch) batch { return g.mul(x, alpha) })
}

func (g *generator) elementwise(vectors int, f func(batch) batch) {
	dst, x := g.base("dst"), g.base("x")
	g.strips(g.length("dst"), vectors, func(s strip) { s.store(dst, f(s.load(x))) })
}

// sumColumns returns what addRow makes of zeros after seeing the strip in each row k of a.
// There is a row for each element of x.
func (s strip) sumColumns(addRow func(sums, row batch, k reg.Register)) batch {
	row, stride := s.base("a"), s.integer("stride")
	sums, k := s.zeros(s.vectors), s.copyOf(imm(0))
	s.repeat(s.length("x"), func() {
		addRow(sums, s.load(row), k)
		s.advance(row, stride)
		s.INCQ(k)
	})
	return sums
}

func (g *generator) addMulVecT() {
	dst, x := g.base("dst"), g.base("x")
	g.strips(g.length("dst"), stripVectors, func(s strip) {
		sums := s.sumColumns(func(sums, row batch, k reg.Register) {
			g.addProduct(sums, row, batch{g.broadcast(element(x, k))})
		})
		s.store(dst, g.addProduct(s.load(dst), sums, batch{g.alpha()}))
	})
}

func (g *generator) distances() {
	dst, x, weights, caps := g.base("dst"), g.base("x"), g.base("weights"), g.base("caps")
	g.strips(g.length("dst"), stripVectors, func(s strip) {
		s.store(dst, s.sumColumns(func(sums, row batch, k reg.Register) {
			squares := g.formulas().cappedSquare(row, batch{g.broadcast(element(x, k))}, batch{g.broadcast(element(caps, k))})
			g.addProduct(sums, squares, batch{g.broadcast(element(weights, k))})
		}))
	})
}

// sumRows computes dst[k] += alpha sum_j weights[j] f(a[k][j]). The function f of row k is
// prepare(k, i), where k is a register plus the constant i.
func (g *generator) sumRows(weights string, alpha func() reg.VecVirtual, prepare func(k reg.Register, i int) func(batch) batch) {
	dst, v, a, stride := g.base("dst"), g.base(weights), g.base("a"), g.integer("stride")
	left, k := g.length("dst"), g.copyOf(imm(0))
	for _, group := range []int{stripVectors, 1} {
		g.whileAtLeast(left, group, group, func() {
			rows, terms := make([]reg.Register, group), make([]func(batch) batch, group)
			for i := range group {
				rows[i], terms[i] = g.copyOf(a), prepare(k, i)
				g.advance(a, stride)
			}
			sums := g.zeros(group)
			g.strips(g.length(weights), 1, func(s strip) {
				weight := s.load(v)
				for i, term := range terms {
					g.addProduct(sums[i:i+1], term(s.load(rows[i])), weight)
				}
			})
			if group == 1 {
				total := g.sumLanes(sums[0])
				g.VFMADD213SD(element(dst, k), alpha().AsX(), total)
				g.VMOVSD(total, element(dst, k))
			} else {
				totals := g.sumLanesOfFour(sums)
				g.VFMADD213PD(element(dst, k), alpha().AsY(), totals)
				g.VMOVUPD(totals, element(dst, k))
			}
			g.ADDQ(imm(group), k)
		})
	}
}

func (g *generator) addMulVec() {
	g.sumRows("x", g.alpha, func(reg.Register, int) func(batch) batch {
		return func(row batch) batch { return row }
	})
}

func (g *generator) addDistanceSums() {
	g.sumRows("v", func() reg.VecVirtual { return g.constant(1)[0] }, func(k reg.Register, i int) func(batch) batch {
		x := g.broadcast(element(g.base("x"), k).Offset(8 * i))
		limit := g.broadcast(element(g.base("caps"), k).Offset(8 * i))
		return func(row batch) batch { return g.formulas().cappedSquare(row, batch{x}, batch{limit}) }
	})
}
