package main

// A full tile keeps 24 sums in registers, which leaves eight for A and B.
const (
	neonRows    = 4
	neonVectors = 6
)

func (n *neon) field(t *register, name string) *register {
	return n.general("MOVD tile_%s(R%d)", name, t)
}

// one returns 1 in a first lane.
func (n *neon) one() *register { return n.vector("FMOVD $(1.0), F%d") }

func (n *neon) reciprocal(x *register) *register { return n.vector("FDIVD F%d, F%d, F%d", x, n.one()) }

// lane returns a register whose first lane is element i of x.
func (n *neon) lane(x vectors, i int) *register {
	if i%2 == 0 {
		return x[i/2]
	}
	return n.vector("VDUP V%d.D[1], V%d.D2", x[i/2])
}

// A neonSweep holds -A B, with a just past the last column of A and b just past the last row of B.
// Its run is a row of the tile, in whole vectors.
type neonSweep struct {
	run
	sums                        []vectors
	t, rows, a, aStep, b, bStep *register
	rowOffsets                  [neonRows]*register
}

// inA loads the given row of the current column of A.
func (s neonSweep) inA(row int) *register {
	if row == 0 {
		return s.vector("FMOVD (R%d), F%d", s.a)
	}
	return s.vector("FMOVD (R%d)(R%d), F%d", s.a, s.rowOffsets[row])
}

// pairInA also loads the element after that.
func (s neonSweep) pairInA(row int) *register {
	if row == 0 {
		return s.vector("FMOVQ (R%d), F%d", s.a)
	}
	return s.encode(ldrIndexed, s.newRegister(true), s.a, s.rowOffsets[row])
}

// sweepTile emits the product for each width of tile, and finish after it. Rows beyond the last
// repeat it, so that nothing outside A is read.
func (n *neon) sweepTile(finish func(neonSweep)) {
	s := neonSweep{t: n.integer("t")}
	s.rows = n.field(s.t, "rows")
	rowStep, offset := n.inBytes(n.field(s.t, "aRow")), n.general("MOVD $0")
	for row := 1; row < neonRows; row++ {
		next := n.general("ADD R%d, R%d", rowStep, offset)
		n.emit("CMP $%d, R%d", row, s.rows)
		offset = n.general("CSEL GT, R%d, R%d", next, offset)
		s.rowOffsets[row] = offset
	}
	start := func(name string) (pointer, step *register) {
		pointer = n.general("ADD R%d<<3, R%d", n.field(s.t, name+"At"), n.field(s.t, name))
		return pointer, n.inBytes(n.field(s.t, name+"Step"))
	}
	s.a, s.aStep = start("a")
	s.b, s.bStep = start("b")

	cols, depth := n.field(s.t, "cols"), n.field(s.t, "depth")
	for width := neonVectors; width > 0; width-- {
		narrower := n.newLabel("narrower")
		n.branch(cols, "LE", 2*width-2, narrower)
		s.run, s.sums = run{n, 2 * width}, nil
		for range neonRows {
			s.sums = append(s.sums, n.zeros(width))
		}
		if width == neonVectors {
			s.stepInPairs(depth)
		}
		n.repeat(depth, 1, s.step)
		finish(s)
		n.mark(narrower)
	}
}

// step subtracts the product of a column of A and a row of B.
func (s neonSweep) step() {
	b := s.load(s.b)
	for i, sum := range s.sums {
		s.update(fmlsByLane, sum, b, s.inA(i))
	}
	s.advance(s.a, s.aStep)
	s.advance(s.b, s.bStep)
}

// stepInPairs takes all the steps but an odd one from depth, if the columns of A are adjacent. One
// load then serves two steps, which matters on cores that issue few instructions at a time.
func (s neonSweep) stepInPairs(depth *register) {
	apart := s.newLabel("apart")
	s.branch(s.aStep, "NE", 8, apart)
	s.repeat(depth, 2, func() {
		a := produce(neonRows, s.pairInA)
		for _, op := range []opcode{fmlsByLane, fmlsBySecondLane} {
			for v := 0; v < neonVectors; v += 2 {
				b := s.loadPair(s.b, v)
				for i, sum := range s.sums {
					s.update(op, sum[v:v+2], b, a[i])
				}
			}
			s.advance(s.b, s.bStep)
		}
		s.skip(s.a, 2)
	})
	s.emit("AND $1, R%d", depth)
	s.mark(apart)
}

// eachRow runs body for the rows that the tile has, of which there are at most so many, and returns from the kernel.
func (s neonSweep) eachRow(most int, body func(i int)) {
	done := s.newLabel("done")
	for i := range most {
		if i > 0 {
			s.branch(s.rows, "EQ", i, done)
		}
		body(i)
	}
	s.mark(done)
	s.emit("RET")
}

func (n *neon) multiplyTile() {
	n.sweepTile(func(s neonSweep) {
		c, stride := n.field(s.t, "c"), n.inBytes(n.field(s.t, "cStride"))
		alpha := n.vector("FMOVD tile_alpha(R%d), F%d", s.t)
		addTo := func(row run) {
			s.eachRow(neonRows, func(i int) {
				row.store(c, n.update(fmlsByLane, row.load(c), s.sums[i], alpha))
				n.advance(c, stride)
			})
		}
		odd := n.newLabel("odd")
		n.emit("TBNZ $0, R%d, %s", n.field(s.t, "cols"), odd)
		addTo(s.run)
		n.mark(odd)
		addTo(run{n, s.size - 1})
	})
}

// residual returns the current row of the panel plus row i of the sums.
func (s neonSweep) residual(i int) vectors { return s.add(s.load(s.b), s.sums[i]) }

// storeScaled makes x times a first lane the current row of the panel, moves to the next, and returns that product.
func (s neonSweep) storeScaled(x vectors, by *register) vectors {
	x = s.apply(fmulByLane, x, vectors{by})
	s.store(s.b, x)
	s.advance(s.b, s.bStep)
	return x
}

func (n *neon) solveTile() {
	n.sweepTile(func(s neonSweep) {
		s.eachRow(neonRows, func(i int) {
			x := s.storeScaled(s.residual(i), n.reciprocal(s.inA(i)))
			for below := i + 1; below < neonRows; below++ {
				n.update(fmlsByLane, s.sums[below], x, s.inA(below))
			}
			n.advance(s.a, s.aStep)
		})
	})
}

// factorTile eliminates with the unscaled row, so the next pivot does not wait for a square root.
func (n *neon) factorTile() {
	n.sweepTile(func(s neonSweep) {
		rows := min(neonRows, s.size)
		s.eachRow(rows, func(i int) {
			x := s.residual(i)
			pivot := n.lane(x, i)
			if i+1 < rows {
				inverse := n.reciprocal(pivot)
				for below := i + 1; below < rows; below++ {
					n.update(fmlsByLane, s.sums[below], x, n.vector("FMULD F%d, F%d, F%d", inverse, n.lane(x, below)))
				}
			}
			s.storeScaled(x, n.reciprocal(n.vector("FSQRTD F%d, F%d", pivot)))
		})
	})
}

// peak does, in each round, the multiply-adds of one step of a full tile, and touches no memory.
func (n *neon) peak() {
	sums, x := n.zeros(neonRows*neonVectors), vectors{n.one()}
	n.repeat(n.integer("rounds"), 1, func() { n.addProduct(sums, x, x) })
}
