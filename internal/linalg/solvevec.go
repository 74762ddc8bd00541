package linalg

// With one right-hand side, a substitution is a chain in which each unknown waits for the last.
// So the unknowns are found eight at a time without leaving the registers, the divisions stay off
// the chain, and a vector kernel deals with everything outside the diagonal blocks.

// SolveLowerVec replaces x with L^-1 x. It reads only the lower triangle of L.
func SolveLowerVec(l Matrix, x []float64) {
	n, stride := l.Rows, l.Stride
	data, x := l.block(n, n), first(x, n)
	head := n % 8
	for i := range head {
		row, y := data[i*stride:][:i+1], x[i]
		for k, v := range x[:i] {
			y -= row[k] * v
		}
		x[i] = y * (1 / row[i])
	}
	for i := head; i < n; i += 8 {
		y := (*[8]float64)(x[i:])
		if i > 0 {
			addMulVec(y[:], x[:i], data[i*stride:], stride, -1)
		}
		forward8(y, data[i*stride+i:], stride)
	}
}

// SolveLowerTVec replaces x with L^-T x. It reads only the lower triangle of L.
func SolveLowerTVec(l Matrix, x []float64) {
	n, stride := l.Rows, l.Stride
	data, x := l.block(n, n), first(x, n)
	head := n % 8
	for i := n - 8; i >= head; i -= 8 {
		y := (*[8]float64)(x[i:])
		backward8(y, data[i*stride+i:], stride)
		addMulVecT(x[:i], y[:], data[i*stride:], stride, -1)
	}
	for i := head - 1; i >= 0; i-- {
		y := x[i]
		for k := head - 1; k > i; k-- {
			y -= data[k*stride+i] * x[k]
		}
		x[i] = y * (1 / data[i*stride+i])
	}
}

// forward8 replaces y with L^-1 y, for the 8 x 8 triangle at the start of l.
func forward8(y *[8]float64, l []float64, stride int) {
	r := (*[8]float64)(l)
	y0 := y[0] * (1 / r[0])
	r = (*[8]float64)(l[stride:])
	y1 := (y[1] - r[0]*y0) * (1 / r[1])
	r = (*[8]float64)(l[2*stride:])
	y2 := (y[2] - r[0]*y0 - r[1]*y1) * (1 / r[2])
	r = (*[8]float64)(l[3*stride:])
	y3 := (y[3] - r[0]*y0 - r[1]*y1 - r[2]*y2) * (1 / r[3])
	r = (*[8]float64)(l[4*stride:])
	y4 := (y[4] - r[0]*y0 - r[1]*y1 - r[2]*y2 - r[3]*y3) * (1 / r[4])
	r = (*[8]float64)(l[5*stride:])
	y5 := (y[5] - r[0]*y0 - r[1]*y1 - r[2]*y2 - r[3]*y3 - r[4]*y4) * (1 / r[5])
	r = (*[8]float64)(l[6*stride:])
	y6 := (y[6] - r[0]*y0 - r[1]*y1 - r[2]*y2 - r[3]*y3 - r[4]*y4 - r[5]*y5) * (1 / r[6])
	r = (*[8]float64)(l[7*stride:])
	y7 := (y[7] - r[0]*y0 - r[1]*y1 - r[2]*y2 - r[3]*y3 - r[4]*y4 - r[5]*y5 - r[6]*y6) * (1 / r[7])
	y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7] = y0, y1, y2, y3, y4, y5, y6, y7
}

// backward8 replaces y with L^-T y, for the 8 x 8 triangle at the start of l.
func backward8(y *[8]float64, l []float64, stride int) {
	r7 := (*[8]float64)(l[7*stride:])
	y7 := y[7] * (1 / r7[7])
	r6 := (*[8]float64)(l[6*stride:])
	y6 := (y[6] - r7[6]*y7) * (1 / r6[6])
	r5 := (*[8]float64)(l[5*stride:])
	y5 := (y[5] - r7[5]*y7 - r6[5]*y6) * (1 / r5[5])
	r4 := (*[8]float64)(l[4*stride:])
	y4 := (y[4] - r7[4]*y7 - r6[4]*y6 - r5[4]*y5) * (1 / r4[4])
	r3 := (*[8]float64)(l[3*stride:])
	y3 := (y[3] - r7[3]*y7 - r6[3]*y6 - r5[3]*y5 - r4[3]*y4) * (1 / r3[3])
	r2 := (*[8]float64)(l[2*stride:])
	y2 := (y[2] - r7[2]*y7 - r6[2]*y6 - r5[2]*y5 - r4[2]*y4 - r3[2]*y3) * (1 / r2[2])
	r1 := (*[8]float64)(l[stride:])
	y1 := (y[1] - r7[1]*y7 - r6[1]*y6 - r5[1]*y5 - r4[1]*y4 - r3[1]*y3 - r2[1]*y2) * (1 / r1[1])
	r0 := (*[8]float64)(l)
	y0 := (y[0] - r7[0]*y7 - r6[0]*y6 - r5[0]*y5 - r4[0]*y4 - r3[0]*y3 - r2[0]*y2 - r1[0]*y1) * (1 / r0[0])
	y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7] = y0, y1, y2, y3, y4, y5, y6, y7
}
