package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/lode/lode/internal/linalg"
)

// Gonum is given the upper triangle, on which its routines are faster and which its mat package uses.

func BenchmarkCholesky(b *testing.B) {
	forMatrixSizes(b, func(b *testing.B, n int, covariance, _ linalg.Matrix) {
		besideGonum(b, n*n*n/3, covariance,
			func(a linalg.Matrix) { linalg.Cholesky(a) },
			func(a []float64) { lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: a}) })
	})
}

func BenchmarkInverse(b *testing.B) {
	forMatrixSizes(b, func(b *testing.B, n int, _, factor linalg.Matrix) {
		besideGonum(b, 2*n*n*n/3, factor, linalg.Inverse, func(u []float64) { lapack64.Potri(upperTriangle(n, u)) })
	})
}

func BenchmarkSolveLower(b *testing.B)  { benchmarkSolve(b, linalg.SolveLower, blas.Trans) }
func BenchmarkSolveLowerT(b *testing.B) { benchmarkSolve(b, linalg.SolveLowerT, blas.NoTrans) }

func benchmarkSolve(b *testing.B, solve func(l, b linalg.Matrix), ofUpper blas.Transpose) {
	const cols = 256
	forMatrixSizes(b, func(b *testing.B, n int, _, factor linalg.Matrix) {
		besideGonum(b, n*n*cols, uniformMatrix(n, cols),
			func(x linalg.Matrix) { solve(factor, x) },
			func(x []float64) {
				blas64.Trsm(blas.Left, ofUpper, 1, upperTriangle(n, factor.Data), blas64.General{Rows: n, Cols: cols, Stride: cols, Data: x})
			})
	})
}

func upperTriangle(n int, data []float64) blas64.Triangular {
	return blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: n, Data: data}
}

func uniformMatrix(rows, cols int) linalg.Matrix {
	random, m := rand.New(rand.NewPCG(1, 2)), linalg.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = random.Float64()
	}
	return m
}

// forMatrixSizes gives run a covariance matrix, and its factor with L below the diagonal and L^T above.
func forMatrixSizes(b *testing.B, run func(b *testing.B, n int, covariance, factor linalg.Matrix)) {
	const dimensions = 6
	ones := slices.Repeat([]float64{1}, dimensions)
	for _, n := range []int{50, 200, 1000, 2000} {
		b.Run(fmt.Sprintf("n=%d", n), func(b *testing.B) {
			points, x, covariance := uniformMatrix(dimensions, n), make([]float64, dimensions), linalg.NewMatrix(n, n)
			for i := range n {
				for k := range x {
					x[k] = points.At(k, i)
				}
				row := covariance.Row(i)
				linalg.Distances(row, x, ones, ones, points)
				linalg.Matern(row, nil, row, 5)
				row[i] += 1e-4
			}
			factor := covariance.Clone()
			if !linalg.Cholesky(factor) {
				b.Fatal("the covariance is not positive definite")
			}
			for i := range n {
				for j := range i {
					factor.Set(j, i, factor.At(i, j))
				}
			}
			run(b, n, covariance, factor)
		})
	}
}

// besideGonum times both routines in turn on one core, each on a fresh copy of input, and reports
// the best time of each: the one least disturbed by other work.
func besideGonum(b *testing.B, flops int, input linalg.Matrix, ours func(linalg.Matrix), gonum func([]float64)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	work := input.Clone()
	nanoseconds := func(call func()) float64 {
		copy(work.Data, input.Data)
		start := time.Now()
		call()
		return float64(time.Since(start))
	}
	ourBest, gonumBest := math.Inf(1), math.Inf(1)
	for b.Loop() {
		for range 3 {
			ourBest = min(ourBest, nanoseconds(func() { ours(work) }))
			gonumBest = min(gonumBest, nanoseconds(func() { gonum(work.Data) }))
		}
	}
	b.ReportMetric(ourBest, "ns/op")
	b.ReportMetric(float64(flops)/ourBest, "GFLOP/s")
	b.ReportMetric(float64(flops)/gonumBest, "gonum-GFLOP/s")
	b.ReportMetric(gonumBest/ourBest, "x-gonum")
}
