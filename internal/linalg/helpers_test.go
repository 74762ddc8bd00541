package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// awkwardSizes lie on both sides of the edges of vectors, tiles and panels.
var awkwardSizes = []int{1, 2, 3, 4, 5, 7, 8, 9, 11, 12, 13, 16, 17, 23, 24, 25, 31, 32, 33, 47, 48, 49, 70, 101}

// onEveryPath runs test on each path that the processor has, with the same random numbers.
func onEveryPath(t *testing.T, test func(*testing.T, source)) {
	t.Helper()
	defer func() { active = bestPath() }()
	for _, active = range paths {
		t.Run(Path(), func(t *testing.T) { test(t, newSource()) })
	}
}

// A source makes random operands in memory from allocate.
type source struct {
	*rand.Rand
	allocate func(n int) []float64
}

func newSource() source {
	return source{rand.New(rand.NewPCG(1, 2)), func(n int) []float64 { return make([]float64, n) }}
}

func (s source) vector(n int) []float64 {
	x := s.allocate(n)
	for j := range x {
		x[j] = 2*s.Float64() - 1
	}
	return x
}

func (s source) positive(n int) []float64 {
	x := s.vector(n)
	for j := range x {
		x[j]++
	}
	return x
}

// matrix has a random stride, and no data after its last element.
func (s source) matrix(rows, cols int) Matrix {
	m := Matrix{Rows: rows, Cols: cols, Stride: cols + s.IntN(3)*s.IntN(6)}
	if rows > 0 && cols > 0 {
		m.Data = s.vector((rows-1)*m.Stride + cols)
	}
	return m
}

// lower is well conditioned both as a triangle and as the lower half of a positive definite
// matrix. Its strict upper triangle is NaN.
func (s source) lower(n int) Matrix {
	m := s.matrix(n, n)
	for i := range n {
		m.Set(i, i, 2*math.Sqrt(float64(n))+1+s.Float64())
		for j := i + 1; j < n; j++ {
			m.Set(i, j, math.NaN())
		}
	}
	return m
}

func dense(m Matrix) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, m.Clone().Data) }

func denseLower(m Matrix) *mat.Dense {
	d := dense(m)
	for i := range m.Rows {
		clear(d.RawRowView(i)[i+1:])
	}
	return d
}

// gaps returns the data between the rows of m.
func gaps(m Matrix) []float64 {
	var between []float64
	for i := 1; i < m.Rows; i++ {
		between = append(between, m.Data[(i-1)*m.Stride+m.Cols:i*m.Stride]...)
	}
	return between
}

// near allows an error of tolerance, relative to want where that exceeds 1. NaN is near only NaN.
func near(got, want, tolerance float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || math.IsNaN(want) && math.IsNaN(got)
	}
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func checkNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d elements, want %d", what, len(got), len(want))
	}
	for j := range want {
		if !near(got[j], want[j], tolerance) {
			t.Fatalf("%s: element %d of %d is %v, want %v", what, j, len(want), got[j], want[j])
		}
	}
}
