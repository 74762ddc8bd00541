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
