package linalg

// Cholesky replaces the lower triangle of A with L, where A = L L^T. It returns false, with A partly
// overwritten, unless A is finite and positive definite. The strict upper triangle is scratch:
// what it holds before does not matter, and what it holds after is unspecified.
//
// L grows by a band of rows at a time. With the band [A21 A22] transposed into a panel,
// L21^T = L11^-1 A21^T, and L22^T is the upper factor of A22 - L21 L21^T.
func Cholesky(a Matrix) bool {
	l, height, width := lowerTriangle(&a), tileRows(), panelWidth()
	w := borrowWorkspace(l.n * width)
	defer w.release()
	for top := 0; top < l.n; top += width {
		bottom := min(top+width, l.n)
		band, panel := l.data[top*l.stride:], w.data[:bottom*width]
		clearPadding(panel, bottom-top)
		transposeBlock(panel, width, band, l.stride, bottom-top, bottom)

		t := l.forward(panel)
		for t.rows, t.cols = height, bottom-top; t.depth < top; t.moveDown() {
			solveTile(&t)
		}
		t.a, t.aRow, t.aStep = panel, 1, width
		for i := top; i < bottom; i += height {
			t.aAt, t.bAt = i-top, i-top
			t.rows, t.cols, t.depth = min(height, bottom-i), bottom-i, i
			factorTile(&t)
		}
		for i := top; i < bottom; i++ {
			if !(panel[i*width+i-top] > 0) {
				return false
			}
		}
		transposeBlock(band, l.stride, panel, width, bottom, bottom-top)
	}
	return true
}

// Inverse replaces the lower triangle of L with that of (L L^T)^-1, in 2/3 n^3 operations. The
// strict upper triangle is scratch, as in Cholesky.
//
// From row and column j on, the inverse is (M M^T)^-1, where M is L from row and column j on. So
// each panel takes two substitutions with M, and replaces columns that no later panel needs.
func Inverse(l Matrix) {
	whole, width := lowerTriangle(&l), panelWidth()
	w := borrowWorkspace(whole.n * width)
	defer w.release()
	for j := 0; j < whole.n; j += width {
		m := triangle{whole.data[j*l.Stride+j:], whole.n - j, l.Stride}
		cols, panel := min(width, m.n), w.data[:m.n*width]
		clear(panel)
		for i := range cols {
			panel[i*width+i] = 1
		}
		// Above the diagonal, the first solution is zero and the second is not wanted.
		t := m.forward(panel)
		for t.rows = firstRows(m.n); t.depth < m.n; t.moveDown() {
			t.cols = min(cols, t.depth+t.rows)
			solveTile(&t)
		}
		t = m.backward(panel)
		for t.rows = firstRows(m.n); t.depth < m.n; t.moveDown() {
			t.cols = min(cols, m.n-t.depth)
			solveTile(&t)
		}
		copyBlock(m.data, m.stride, panel, width, m.n, cols)
	}
}
