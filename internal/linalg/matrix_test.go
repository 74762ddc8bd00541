package linalg

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func checkMatrix(t *testing.T, what string, got *mat.Dense, want mat.Matrix) {
	t.Helper()
	rows, cols := want.Dims()
	checkNear(t, fmt.Sprintf("%s, %d x %d", what, rows, cols), got.RawMatrix().Data, mat.DenseCopyOf(want).RawMatrix().Data, 1e-12)
}

func TestCholeskyAndInverseMatchGonum(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		for _, n := range append(awkwardSizes, 203) {
			a := s.lower(n)
			between := gaps(a)
			var want mat.Cholesky
			if !want.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(denseLower(a).T()).RawMatrix().Data)) {
				t.Fatalf("gonum refuses the matrix of size %d", n)
			}
			if !Cholesky(a) {
				t.Fatalf("Cholesky refuses the matrix of size %d", n)
			}
			checkMatrix(t, "Cholesky", denseLower(a), want.RawU().T())

			var inverse mat.SymDense
			if err := want.InverseTo(&inverse); err != nil {
				t.Fatal(err)
			}
			Inverse(a)
			checkMatrix(t, "Inverse", denseLower(a), denseLower(Matrix{n, n, n, mat.DenseCopyOf(&inverse).RawMatrix().Data}))
			checkNear(t, "between rows", gaps(a), between, 0)
		}
	})
}

func TestCholeskyOfNearlySingularCovariance(t *testing.T) {
	const n = 150
	onEveryPath(t, func(t *testing.T, s source) {
		x, a := s.vector(n), NewMatrix(n, n)
		for i := range n {
			for j := range n {
				a.Set(i, j, math.Exp(-(x[i]-x[j])*(x[i]-x[j])))
			}
			a.Set(i, i, 1+1e-11)
		}
		l := a.Clone()
		if !Cholesky(l) {
			t.Fatal("refused")
		}
		var product mat.Dense
		product.Mul(denseLower(l), denseLower(l).T())
		checkNear(t, "L L^T", product.RawMatrix().Data, a.Data, 1e-14)
	})
}

func TestCholeskyRefusesBadMatrices(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		for _, n := range []int{1, 2, 7, 24, 29} {
			for i := range n {
				for _, j := range []int{0, s.IntN(i + 1), i} {
					for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1e3} {
						a := s.lower(n)
						if a.Set(i, j, bad); Cholesky(a) {
							t.Fatalf("size %d: accepted %v at (%d, %d)", n, bad, i, j)
						}
					}
				}
				singular := s.lower(n)
				if clear(singular.Row(i)); Cholesky(singular) {
					t.Fatalf("size %d: accepted zeros in row %d", n, i)
				}
			}
		}
	})
}

// checkSolves multiplies the solutions back with gonum.
func checkSolves(t *testing.T, s source, n, cols int) {
	t.Helper()
	l := s.lower(n)
	for _, c := range []struct {
		name   string
		matrix mat.Matrix
		block  func(l, b Matrix)
		vector func(Matrix, []float64)
	}{
		{"SolveLower", denseLower(l), SolveLower, SolveLowerVec},
		{"SolveLowerT", denseLower(l).T(), SolveLowerT, SolveLowerTVec},
	} {
		b := s.matrix(n, cols)
		want, between := dense(b), gaps(b)
		x := mat.Col(nil, 0, want)
		c.block(l, b)
		c.vector(l, x)
		var back mat.Dense
		back.Mul(c.matrix, dense(b))
		checkMatrix(t, c.name, &back, want)
		checkNear(t, c.name+"Vec", x, mat.Col(nil, 0, dense(b)), 1e-13)
		checkNear(t, "between rows", gaps(b), between, 0)
	}
}

func TestSolvesMatchGonum(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		for _, n := range awkwardSizes {
			for _, cols := range []int{1, 8, 13, 24, 1 + s.IntN(70)} {
				checkSolves(t, s, n, cols)
			}
		}
		checkSolves(t, s, 301, 130)
	})
}

func TestProductsMatchGonum(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		shapes := [][3]int{{11, 2*productDepth + 3, 30}, {9, productDepth + 1, 2*productCols + 5}, {8, 5, productCols - 1}}
		for range 100 {
			shapes = append(shapes, [3]int{1 + s.IntN(20), 1 + s.IntN(70), 1 + s.IntN(70)})
		}
		for _, shape := range shapes {
			rows, depth, cols := shape[0], shape[1], shape[2]
			a, b, c := s.matrix(rows, depth), s.matrix(depth, cols), s.matrix(rows, cols)
			var product, want mat.Dense
			product.Mul(dense(a), dense(b))
			want.Scale(-0.7, &product)
			want.Add(&want, dense(c))
			between := gaps(c)
			MulAdd(c, -0.7, a, b)
			checkMatrix(t, "MulAdd", dense(c), &want)
			checkNear(t, "between rows", gaps(c), between, 0)

			column, row := s.vector(rows), s.vector(cols)
			MulVec(column, a, mat.Col(nil, 0, dense(b)))
			checkNear(t, "MulVec", column, mat.Col(nil, 0, &product), 1e-12)
			MulVecT(row, b, a.Row(0))
			checkNear(t, "MulVecT", row, product.RawRowView(0), 1e-12)
		}
	})
}

func TestEmptyOperands(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		if !Cholesky(Matrix{}) {
			t.Error("Cholesky refuses the empty matrix")
		}
		Inverse(Matrix{})
		SolveLower(Matrix{}, s.matrix(0, 3))
		SolveLowerT(s.lower(3), s.matrix(3, 0))
		SolveLowerVec(Matrix{}, nil)
		SolveLowerTVec(Matrix{}, nil)
		c := s.matrix(3, 3)
		before := slices.Clone(c.Data)
		MulAdd(c, 1, s.matrix(3, 0), s.matrix(0, 3))
		AddDistanceSums(c.Row(0), s.vector(3), s.vector(3), nil, s.matrix(3, 0))
		checkNear(t, "after adding nothing", c.Data, before, 0)
		MulVec(c.Row(0), s.matrix(3, 0), nil)
		MulVecT(c.Row(1), s.matrix(0, 3), nil)
		Distances(c.Row(2), nil, nil, nil, s.matrix(0, 3))
		checkNear(t, "empty sums", c.Clone().Data, make([]float64, 9), 0)
	})
}
