package linalg

// A triangle is the n x n lower triangle whose element (i, j) is data[i*stride+j].
type triangle struct {
	data      []float64
	n, stride int
}

func lowerTriangle(l *Matrix) triangle { return triangle{l.block(l.Rows, l.Rows), l.Rows, l.Stride} }

// forward returns the tile that starts the solution of L X = panel.
func (l triangle) forward(panel []float64) tile {
	return tile{a: l.data, aRow: l.stride, aStep: 1, b: panel, bStep: panelWidth()}
}

// backward returns the tile that starts the solution of L^T X = panel. Read from its last element
// to its first, L^T is a lower triangle too.
func (l triangle) backward(panel []float64) tile {
	last, width := l.n-1, panelWidth()
	return tile{a: l.data, aAt: last*l.stride + last, aRow: -1, aStep: -l.stride, b: panel, bAt: last * width, bStep: -width}
}

// firstRows is the height of the first tile of a substitution in n > 0 rows. The short tile goes
// first, where it has no product to waste effort on.
func firstRows(n int) int { return (n-1)&(tileRows()-1) + 1 }

// moveDown turns to the next tile of a substitution.
func (t *tile) moveDown() {
	t.depth += t.rows
	t.aAt += t.rows * t.aRow
	t.rows = tileRows()
}

// SolveLower replaces B with L^-1 B. It reads only the lower triangle of L.
func SolveLower(l, b Matrix) { solve(lowerTriangle(&l), &b, false) }

// SolveLowerT replaces B with L^-T B. It reads only the lower triangle of L.
func SolveLowerT(l, b Matrix) { solve(lowerTriangle(&l), &b, true) }

func solve(l triangle, b *Matrix, transposed bool) {
	data := b.block(l.n, b.Cols)
	if data == nil {
		return
	}
	width := panelWidth()
	w := borrowWorkspace(l.n * width)
	defer w.release()
	for j := 0; j < b.Cols; j += width {
		t := l.forward(w.data)
		if transposed {
			t = l.backward(w.data)
		}
		t.cols = min(width, b.Cols-j)
		pack(w.data, data[j:], b.Stride, l.n, t.cols)
		for t.rows = firstRows(l.n); t.depth < l.n; t.moveDown() {
			solveTile(&t)
		}
		copyBlock(data[j:], b.Stride, w.data, width, l.n, t.cols)
	}
}

// SolveLowerVec replaces x with L^-1 x. It reads only the lower triangle of L.
func SolveLowerVec(l Matrix, x []float64) {
	n, stride := l.Rows, l.Stride
	data, x := l.block(n, n), first(x, n)
	i := 0
	for ; i+4 <= n; i += 4 {
		y := (*[4]float64)(x[i:])
		if i > 0 {
			addMulVec(y[:], x[:i], data[i*stride:], stride, -1)
		}
		r0, r1, r2, r3 := diagonalBlock(data[i*stride+i:], stride)
		y0 := y[0] * (1 / r0[0])
		y1 := (y[1] - r1[0]*y0) * (1 / r1[1])
		y2 := (y[2] - r2[0]*y0 - r2[1]*y1) * (1 / r2[2])
		y3 := (y[3] - r3[0]*y0 - r3[1]*y1 - r3[2]*y2) * (1 / r3[3])
		y[0], y[1], y[2], y[3] = y0, y1, y2, y3
	}
	for ; i < n; i++ {
		x[i] = (x[i] - dot(x[:i], data[i*stride:])) / data[i*stride+i]
	}
}

// SolveLowerTVec replaces x with L^-T x. It reads only the lower triangle of L.
func SolveLowerTVec(l Matrix, x []float64) {
	n, stride := l.Rows, l.Stride
	data, x := l.block(n, n), first(x, n)
	for i := n - 1; i >= n&^3; i-- {
		x[i] /= data[i*stride+i]
		axpy(x[:i], data[i*stride:], -x[i])
	}
	for i := n&^3 - 4; i >= 0; i -= 4 {
		y := (*[4]float64)(x[i:])
		r0, r1, r2, r3 := diagonalBlock(data[i*stride+i:], stride)
		y3 := y[3] * (1 / r3[3])
		y2 := (y[2] - r3[2]*y3) * (1 / r2[2])
		y1 := (y[1] - r3[1]*y3 - r2[1]*y2) * (1 / r1[1])
		y0 := (y[0] - r3[0]*y3 - r2[0]*y2 - r1[0]*y1) * (1 / r0[0])
		y[0], y[1], y[2], y[3] = y0, y1, y2, y3
		if i > 0 {
			addMulVecT(x[:i], y[:], data[i*stride:], stride, -1)
		}
	}
}

// diagonalBlock returns the rows of the 4 x 4 block at the start of data.
func diagonalBlock(data []float64, stride int) (r0, r1, r2, r3 *[4]float64) {
	return (*[4]float64)(data), (*[4]float64)(data[stride:]), (*[4]float64)(data[2*stride:]), (*[4]float64)(data[3*stride:])
}
