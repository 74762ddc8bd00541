package linalg

import "math"

// A tile describes the product of A (rows x depth) and B (depth x cols), small enough to stay in
// registers: 0 < rows <= tileRows and 0 < cols <= panelWidth. Steps may be negative.
type tile struct {
	rows, cols, depth int

	// Element (i, k) of A is a[aAt + i*aRow + k*aStep].
	a                []float64
	aAt, aRow, aStep int

	// Element (k, j) of B is b[bAt + k*bStep + j]. B lies in a panel: columns beyond cols, up to a
	// whole vector, may be read and, in the rows that a kernel writes, overwritten.
	b          []float64
	bAt, bStep int

	// Only multiplyTile uses the rest. Element (i, j) of C is c[i*cStride + j].
	c       []float64
	cStride int
	alpha   float64
}

// multiplyTileGo computes C += alpha A B.
func multiplyTileGo(t *tile) { t.addProduct(t.c, 0, t.cStride, t.alpha) }

// solveTileGo is one step of forward substitution. With T the lower triangle that follows the last
// column of A, it replaces the rows R that follow the last row of B with T^-1 (R - A B).
func solveTileGo(t *tile) {
	triangle := t.aAt + t.depth*t.aStep
	t.subtractFromNextRows()
	for i := range t.rows {
		x := t.nextRow(i)
		for k := range i {
			axpyGo(x, t.nextRow(k), -t.a[triangle+i*t.aRow+k*t.aStep])
		}
		scaleGo(x, x, 1/t.a[triangle+i*t.aRow+i*t.aStep])
	}
}

// factorTileGo is one step of the factorisation U^T U, for rows <= cols. It replaces the rows R that
// follow the last row of B with the leading rows of the upper factor of R - A B. What lies below
// the diagonal is scratch. A pivot that is not positive and finite leaves NaN on the diagonal.
func factorTileGo(t *tile) {
	t.subtractFromNextRows()
	for i := range t.rows {
		x := t.nextRow(i)[i:]
		for k := range i {
			above := t.nextRow(k)[i:]
			axpyGo(x, above, -above[0])
		}
		scaleGo(x, x, 1/math.Sqrt(x[0]))
	}
}

func (t *tile) nextRow(i int) []float64 { return t.b[t.bAt+(t.depth+i)*t.bStep:][:t.cols] }

func (t *tile) subtractFromNextRows() { t.addProduct(t.b, t.bAt+t.depth*t.bStep, t.bStep, -1) }

// addProduct adds alpha A B to the block whose element (i, j) is c[at + i*stride + j].
func (t *tile) addProduct(c []float64, at, stride int, alpha float64) {
	var buffer [64][4]float64
	for i := 0; i < t.rows; i += 4 {
		rows := min(4, t.rows-i)
		for k := 0; k < t.depth; k += len(buffer) {
			columns := buffer[:min(len(buffer), t.depth-k)]
			for r := range rows {
				gather(columns, r, t.a, t.aAt+(i+r)*t.aRow+k*t.aStep, t.aStep)
			}
			for j := 0; j < t.cols; j += 2 {
				var sums [4][2]float64
				product4x2(&sums, columns, t.b, t.bAt+k*t.bStep+j, t.bStep)
				for r := range rows {
					to := at + (i+r)*stride + j
					c[to] += alpha * sums[r][0]
					if j+1 < t.cols {
						c[to+1] += alpha * sums[r][1]
					}
				}
			}
		}
	}
}

// gather and product4x2 are not inlined so that their loops have the registers to themselves.
//
//go:noinline
func gather(columns [][4]float64, row int, a []float64, at, step int) {
	for k := range columns {
		columns[k][row&3] = a[at]
		at += step
	}
}

//go:noinline
func product4x2(sums *[4][2]float64, columns [][4]float64, b []float64, at, step int) {
	var s00, s01, s10, s11, s20, s21, s30, s31 float64
	for k := range columns {
		a := &columns[k]
		b0, b1 := b[at], b[at+1]
		s00 += a[0] * b0
		s01 += a[0] * b1
		s10 += a[1] * b0
		s11 += a[1] * b1
		s20 += a[2] * b0
		s21 += a[2] * b1
		s30 += a[3] * b0
		s31 += a[3] * b1
		at += step
	}
	*sums = [4][2]float64{{s00, s01}, {s10, s11}, {s20, s21}, {s30, s31}}
}
