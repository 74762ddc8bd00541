// Package linalg is the dense linear algebra under the Gaussian process.
package linalg

import "math"

// Path names the kernels in use.
func Path() string { return "go" }

// Cholesky replaces the lower triangle of A with L, where A = L L^T.
func Cholesky(a Matrix) bool {
	for i := range a.Rows {
		row := a.Row(i)
		SolveLowerVec(a.View(0, 0, i, i), row[:i])
		pivot := row[i] - Dot(row[:i], row[:i])
		if !(pivot > 0 && pivot <= math.MaxFloat64) {
			return false
		}
		row[i] = math.Sqrt(pivot)
	}
	return true
}

// SolveLower replaces B with L^-1 B.
func SolveLower(l, b Matrix) {
	for i := range l.Rows {
		for k := range i {
			Axpy(b.Row(i), -l.At(i, k), b.Row(k))
		}
		divide(b.Row(i), l.At(i, i))
	}
}

// SolveLowerT replaces B with L^-T B.
func SolveLowerT(l, b Matrix) {
	for i := l.Rows - 1; i >= 0; i-- {
		divide(b.Row(i), l.At(i, i))
		for k := range i {
			Axpy(b.Row(k), -l.At(i, k), b.Row(i))
		}
	}
}

func divide(x []float64, by float64) {
	for j := range x {
		x[j] /= by
	}
}

// SolveLowerVec replaces x with L^-1 x.
func SolveLowerVec(l Matrix, x []float64) {
	for i := range l.Rows {
		x[i] = (x[i] - Dot(l.Row(i)[:i], x[:i])) / l.At(i, i)
	}
}

// SolveLowerTVec replaces x with L^-T x.
func SolveLowerTVec(l Matrix, x []float64) {
	for i := l.Rows - 1; i >= 0; i-- {
		x[i] /= l.At(i, i)
		Axpy(x[:i], -x[i], l.Row(i)[:i])
	}
}

// Inverse replaces the lower triangle of L with that of (L L^T)^-1.
func Inverse(l Matrix) {
	x := NewMatrix(l.Rows, l.Rows)
	for i := range l.Rows {
		x.Set(i, i, 1)
	}
	SolveLower(l, x)
	SolveLowerT(l, x)
	for i := range l.Rows {
		copy(l.Row(i), x.Row(i)[:i+1])
	}
}

// MulAdd computes C += alpha A B.
func MulAdd(c Matrix, alpha float64, a, b Matrix) {
	for i := range a.Rows {
		for k, v := range a.Row(i) {
			Axpy(c.Row(i), alpha*v, b.Row(k))
		}
	}
}

// MulVec computes dst = A x.
func MulVec(dst []float64, a Matrix, x []float64) {
	for i := range a.Rows {
		dst[i] = Dot(a.Row(i), x)
	}
}

// MulVecT computes dst = A^T x.
func MulVecT(dst []float64, a Matrix, x []float64) {
	clear(dst)
	for i := range a.Rows {
		Axpy(dst, x[i], a.Row(i))
	}
}

// Dot returns the sum of x[j] y[j].
func Dot(x, y []float64) float64 {
	sum := 0.0
	for j, v := range x {
		sum += v * y[j]
	}
	return sum
}

// Axpy computes dst += alpha x.
func Axpy(dst []float64, alpha float64, x []float64) {
	for j := range dst {
		dst[j] += alpha * x[j]
	}
}

// AddProducts computes dst[j] += x[j] y[j].
func AddProducts(dst, x, y []float64) {
	for j := range dst {
		dst[j] += x[j] * y[j]
	}
}

// Exp computes dst[j] = exp(x[j]), and 0 below -300.
func Exp(dst, x []float64) {
	for j := range dst {
		if x[j] < -300 {
			dst[j] = 0
		} else {
			dst[j] = math.Exp(x[j])
		}
	}
}

// Sqrt computes dst[j] = sqrt(x[j]).
func Sqrt(dst, x []float64) {
	for j := range dst {
		dst[j] = math.Sqrt(x[j])
	}
}

// Distances computes dst[j] = sum_k weights[k] min((x[k]-points[k][j])^2, caps[k]).
func Distances(dst, x, weights, caps []float64, points Matrix) {
	clear(dst)
	for k := range points.Rows {
		for j, p := range points.Row(k)[:len(dst)] {
			dst[j] += weights[k] * min((x[k]-p)*(x[k]-p), caps[k])
		}
	}
}

// AddDistanceSums computes dst[k] += sum_j v[j] min((x[k]-points[k][j])^2, caps[k]).
func AddDistanceSums(dst, x, caps, v []float64, points Matrix) {
	for k := range points.Rows {
		for j, p := range points.Row(k)[:len(v)] {
			dst[k] += v[j] * min((x[k]-p)*(x[k]-p), caps[k])
		}
	}
}
