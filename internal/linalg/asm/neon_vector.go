package main

// How many elements the kernels work on side by side. Four pipes with a latency of four cycles take
// many independent sums to fill, and a long formula keeps four values of each element in registers.
const (
	shortRun = 8
	longRun  = 16
)

// alpha returns the parameter of that name, in a first lane.
func (n *neon) alpha() *register { return n.vector("FMOVD %s, F%d", n.argument("alpha", "", 0)) }

func (n *neon) dot() {
	x, y, sums := n.base("x"), n.base("y"), n.zeros(longRun/2)
	n.runs(n.length("x"), longRun, []*register{x, y}, func(r run) {
		n.addProduct(sums[:r.count()], r.load(x), r.load(y))
	})
	total := n.total(sums)
	n.emit("FMOVD F%d, %s", n.apply(faddp, total, total)[0], n.argument("ret", "", 0))
}

func (n *neon) axpy() {
	dst, x, alpha := n.base("dst"), n.base("x"), n.alpha()
	n.runs(n.length("dst"), longRun, []*register{dst, x}, func(r run) {
		r.store(dst, n.update(fmlaByLane, r.load(dst), r.load(x), alpha))
	})
}

func (n *neon) addProducts() {
	dst, x, y := n.base("dst"), n.base("x"), n.base("y")
	n.runs(n.length("dst"), longRun, []*register{dst, x, y}, func(r run) {
		r.store(dst, n.addProduct(r.load(dst), r.load(x), r.load(y)))
	})
}

func (n *neon) elementwise(size int, f func(vectors) vectors) {
	dst, x := n.base("dst"), n.base("x")
	n.runs(n.length("dst"), size, []*register{dst, x}, func(r run) { r.store(dst, f(r.load(x))) })
}

func (n *neon) scale() {
	alpha := vectors{n.alpha()}
	n.elementwise(longRun, func(x vectors) vectors { return n.apply(fmulByLane, x, alpha) })
}

func (n *neon) sqrt() { n.elementwise(shortRun, n.root) }
func (n *neon) exp()  { n.elementwise(shortRun, n.formulas().exp) }
func (n *neon) sin()  { n.elementwise(shortRun, n.formulas().sin) }
func (n *neon) cos()  { n.elementwise(shortRun, n.formulas().cos) }

func (n *neon) matern() {
	f, k, slope, r2 := n.formulas(), n.base("k"), n.base("slope"), n.base("r2")
	wanted, chosen := n.length("slope"), n.integer("order")
	for _, order := range maternOrders {
		other := n.newLabel("other")
		n.branch(chosen, "NE", order, other)
		n.runs(n.length("k"), shortRun, []*register{k, slope, r2}, func(r run) {
			values, slopes := f.matern(r.load(r2), order)
			r.store(k, values)
			skip := n.newLabel("skip")
			n.emit("CBZ R%d, %s", wanted, skip)
			r.store(slope, slopes())
			n.mark(skip)
		})
		n.mark(other)
	}
}

// sumColumns sums over the rows of a, one for each element of x, a run of columns at a time. addRow
// gets the row's element of each of the named slices. finish gets the sums, and their place in dst.
func (n *neon) sumColumns(names []string, addRow func(sums, row vectors, elements []vectors), finish func(r run, dst *register, sums vectors)) {
	dst, a, stride, rows := n.base("dst"), n.base("a"), n.inBytes(n.integer("stride")), n.length("x")
	n.runs(n.length("dst"), longRun, []*register{dst, a}, func(r run) {
		row, sums := n.copyOf(a), n.zeros(r.count())
		var pointers []*register
		for _, name := range names {
			pointers = append(pointers, n.base(name))
		}
		n.repeat(rows, 1, func() {
			var elements []vectors
			for _, pointer := range pointers {
				elements = append(elements, n.next(pointer))
			}
			addRow(sums, r.load(row), elements)
			n.advance(row, stride)
		})
		finish(r, dst, sums)
	})
}

func (n *neon) addMulVecT() {
	alpha := n.alpha()
	n.sumColumns([]string{"x"},
		func(sums, row vectors, e []vectors) { n.addProduct(sums, row, e[0]) },
		func(r run, dst *register, sums vectors) { r.store(dst, n.update(fmlaByLane, r.load(dst), sums, alpha)) })
}

func (n *neon) distances() {
	f := formulas[vectors]{n}
	n.sumColumns([]string{"x", "caps", "weights"},
		func(sums, row vectors, e []vectors) { n.addProduct(sums, f.cappedSquare(row, e[0], e[1]), e[2]) },
		run.store)
}

// sumRows computes dst[k] += alpha sum_j weights[j] f(a[k][j]), four rows at a time. Each call of
// prepare returns the function f of the next row.
func (n *neon) sumRows(weights string, alpha *register, prepare func() func(vectors) vectors) {
	const cols = 4
	dst, a, stride, count := n.base("dst"), n.base("a"), n.inBytes(n.integer("stride")), n.length(weights)
	n.runs(n.length("dst"), 4, []*register{dst}, func(group run) {
		rows, sums, terms := make([]*register, group.size), make([]vectors, group.size), make([]func(vectors) vectors, group.size)
		for i := range rows {
			rows[i], sums[i], terms[i] = n.copyOf(a), n.zeros(cols/2), prepare()
			n.advance(a, stride)
		}
		v := n.base(weights)
		n.runs(count, cols, append(rows, v), func(r run) {
			weight := r.load(v)
			for i, term := range terms {
				n.addProduct(sums[i][:r.count()], term(r.load(rows[i])), weight)
			}
		})
		lanes := produce(group.size, func(i int) *register { return n.total(sums[i])[0] })
		totals := produce(group.count(), func(i int) *register {
			return n.encode(faddp, n.newRegister(true), lanes[2*i], lanes.at(2*i+1))
		})
		group.store(dst, n.update(fmlaByLane, group.load(dst), totals, alpha))
	})
}

func (n *neon) addMulVec() {
	n.sumRows("x", n.alpha(), func() func(vectors) vectors {
		return func(row vectors) vectors { return row }
	})
}

func (n *neon) addDistanceSums() {
	f, x, caps := formulas[vectors]{n}, n.base("x"), n.base("caps")
	n.sumRows("v", n.one(), func() func(vectors) vectors {
		center, limit := n.next(x), n.next(caps)
		return func(row vectors) vectors { return f.cappedSquare(row, center, limit) }
	})
}
