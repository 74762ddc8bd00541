package linalg

// MulAdd packs blocks of B of this size, 480 KiB, which stay in the second-level cache while the
// rows of A that meet them, a tile at a time, stay in the first.
const (
	productDepth = 256
	productCols  = 240
)

// MulAdd computes C += alpha A B. C must not overlap A or B.
func MulAdd(c Matrix, alpha float64, a, b Matrix) {
	rows, depth, cols := a.Rows, a.Cols, c.Cols
	if rows == 0 || depth == 0 || cols == 0 {
		return
	}
	cData, bData := c.block(rows, cols), b.block(depth, cols)
	height, width := tileRows(), panelWidth()
	w := borrowWorkspace(min(depth, productDepth) * min(cols+width-1, productCols))
	defer w.release()
	t := tile{a: a.block(rows, depth), aRow: a.Stride, aStep: 1, b: w.data, bStep: width, cStride: c.Stride, alpha: alpha}
	for k := 0; k < depth; k += productDepth {
		t.depth = min(productDepth, depth-k)
		for left := 0; left < cols; left += productCols {
			right := min(left+productCols, cols)
			for j := left; j < right; j += width {
				pack(w.data[(j-left)*t.depth:], bData[k*b.Stride+j:], b.Stride, t.depth, min(width, right-j))
			}
			for i := 0; i < rows; i += height {
				t.rows, t.aAt = min(height, rows-i), i*a.Stride+k
				for j := left; j < right; j += width {
					t.cols, t.bAt, t.c = min(width, right-j), (j-left)*t.depth, cData[i*c.Stride+j:]
					multiplyTile(&t)
				}
			}
		}
	}
}

// MulVec computes dst = A x.
func MulVec(dst []float64, a Matrix, x []float64) {
	dst = first(dst, a.Rows)
	clear(dst)
	if a.Cols > 0 {
		addMulVec(dst, first(x, a.Cols), a.block(a.Rows, a.Cols), a.Stride, 1)
	}
}

// MulVecT computes dst = A^T x.
func MulVecT(dst []float64, a Matrix, x []float64) {
	clear(dst)
	if len(dst) > 0 {
		addMulVecT(dst, first(x, a.Rows), a.block(a.Rows, len(dst)), a.Stride, 1)
	}
}

// addMulVecGo computes dst += alpha A x, where A is len(dst) x len(x).
func addMulVecGo(dst, x, a []float64, stride int, alpha float64) {
	for i := range dst {
		dst[i] += alpha * dotGo(x, a[i*stride:])
	}
}

// addMulVecTGo computes dst += alpha A^T x, where A is len(x) x len(dst).
func addMulVecTGo(dst, x, a []float64, stride int, alpha float64) {
	for i, v := range x {
		axpyGo(dst, a[i*stride:], alpha*v)
	}
}
