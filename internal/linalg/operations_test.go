package linalg

import (
	"fmt"
	"slices"
	"sync"
	"testing"
)

// An operation makes operands of size n, with m as any second dimension. It returns a call on them,
// and the memory in which the call leaves its result.
type operation func(s source, n, m int) (call func(), result []float64)

func elementwise(f func(dst, x []float64)) operation {
	return func(s source, n, _ int) (func(), []float64) {
		dst, x := s.vector(n), s.positive(n)
		return func() { f(dst, x) }, dst
	}
}

func withMatrix(f func(l, b Matrix)) operation {
	return func(s source, n, m int) (func(), []float64) {
		l, b := s.lower(n), s.matrix(n, m)
		return func() { f(l, b) }, b.Data
	}
}

func withVector(f func(Matrix, []float64)) operation {
	return func(s source, n, _ int) (func(), []float64) {
		l, x := s.lower(n), s.vector(n)
		return func() { f(l, x) }, x
	}
}

// inPlace restores the matrix before each call. The result is the last row, which depends on
// all the others.
func inPlace(f func(Matrix)) operation {
	return func(s source, n, _ int) (func(), []float64) {
		a := s.lower(n)
		original := slices.Clone(a.Data)
		return func() { copy(a.Data, original); f(a) }, a.Row(n - 1)
	}
}

func maternSlopes(order int) operation {
	return func(s source, n, _ int) (func(), []float64) {
		k, slope, r2 := s.vector(n), s.vector(n), s.positive(n)
		return func() { Matern(k, slope, r2, order) }, slope
	}
}

var operations = map[string]operation{
	"Exp":            elementwise(Exp),
	"Sqrt":           elementwise(Sqrt),
	"Sin":            elementwise(Sin),
	"Cos":            elementwise(Cos),
	"Axpy":           elementwise(func(dst, x []float64) { Axpy(dst, 0.3, x) }),
	"Scale":          elementwise(func(dst, x []float64) { Scale(dst, 0.3, x) }),
	"Matern":         elementwise(func(k, r2 []float64) { Matern(k, nil, r2, 5) }),
	"MaternSlope0":   maternSlopes(0),
	"MaternSlope1":   maternSlopes(1),
	"MaternSlope3":   maternSlopes(3),
	"MaternSlope5":   maternSlopes(5),
	"SolveLower":     withMatrix(SolveLower),
	"SolveLowerT":    withMatrix(SolveLowerT),
	"SolveLowerVec":  withVector(SolveLowerVec),
	"SolveLowerTVec": withVector(SolveLowerTVec),
	"Cholesky":       inPlace(func(a Matrix) { Cholesky(a) }),
	"Inverse":        inPlace(Inverse),
	"Dot": func(s source, n, _ int) (func(), []float64) {
		x, y, sum := s.vector(n), s.vector(n), []float64{0}
		return func() { sum[0] = Dot(x, y) }, sum
	},
	"AddProducts": func(s source, n, _ int) (func(), []float64) {
		dst, x, y := s.vector(n), s.vector(n), s.vector(n)
		return func() { AddProducts(dst, x, y) }, dst
	},
	"MulAdd": func(s source, n, m int) (func(), []float64) {
		c, a, b := s.matrix(m, n), s.matrix(m, n), s.matrix(n, n)
		return func() { MulAdd(c, 0.3, a, b) }, c.Data
	},
	"MulVec": func(s source, n, m int) (func(), []float64) {
		dst, a, x := s.vector(m), s.matrix(m, n), s.vector(n)
		return func() { MulVec(dst, a, x) }, dst
	},
	"MulVecT": func(s source, n, m int) (func(), []float64) {
		dst, a, x := s.vector(n), s.matrix(m, n), s.vector(m)
		return func() { MulVecT(dst, a, x) }, dst
	},
	"Distances": func(s source, n, m int) (func(), []float64) {
		dst, x, weights, caps, points := s.vector(n), s.vector(m), s.positive(m), s.positive(m), s.matrix(m, n)
		return func() { Distances(dst, x, weights, caps, points) }, dst
	},
	"AddDistanceSums": func(s source, n, m int) (func(), []float64) {
		dst, x, caps, v, points := s.vector(m), s.vector(m), s.positive(m), s.vector(n), s.matrix(m, n)
		return func() { AddDistanceSums(dst, x, caps, v, points) }, dst
	},
}

func (op operation) run(s source, n, m int) []float64 {
	call, result := op(s, n, m)
	call()
	return result
}

// checkAgainstGo runs every operation on the active path, in memory from allocate, and on the twins.
func checkAgainstGo(t *testing.T, allocate func(int) []float64, reuse func()) {
	t.Helper()
	tested := active
	for name, op := range operations {
		s, twin := newSource(), newSource()
		s.allocate = allocate
		for n := 1; n <= 67; n++ {
			m := 1 + 7*n%27
			active = pathGo
			want := op.run(twin, n, m)
			active = tested
			checkNear(t, fmt.Sprintf("%s, n = %d, m = %d", name, n, m), op.run(s, n, m), want, 1e-13)
			reuse()
		}
	}
}

func TestPathsAgreeAndWriteOnlyTheirOperands(t *testing.T) {
	const margin = 8
	fence := slices.Repeat([]float64{12345}, margin)
	onEveryPath(t, func(t *testing.T, _ source) {
		var blocks [][]float64
		checkAgainstGo(t, func(n int) []float64 {
			block := slices.Concat(fence, make([]float64, n), fence)
			blocks = append(blocks, block)
			return block[margin:][:n]
		}, func() {
			for _, block := range blocks {
				checkNear(t, "before an operand", block[:margin], fence, 0)
				checkNear(t, "after an operand", block[len(block)-margin:], fence, 0)
			}
			blocks = nil
		})
	})
}

func TestShortOperandsPanic(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		x, short := s.vector(9), s.vector(9)[:8]
		a, cut := s.lower(9), s.lower(9)
		cut.Data = cut.Data[:len(cut.Data)-1]
		for name, call := range map[string]func(){
			"Dot":             func() { Dot(x, short) },
			"Axpy":            func() { Axpy(x, 1, short) },
			"AddProducts":     func() { AddProducts(x, x, short) },
			"Exp":             func() { Exp(x, short) },
			"Matern":          func() { Matern(x, short, x, 5) },
			"Matern order":    func() { Matern(x, nil, x, 2) },
			"MulVec":          func() { MulVec(short, a, x) },
			"MulVecT":         func() { MulVecT(x, a, short) },
			"Distances":       func() { Distances(x, x, x, short, a) },
			"AddDistanceSums": func() { AddDistanceSums(x, x, x, x, cut) },
			"MulAdd":          func() { MulAdd(a, 1, a, s.matrix(8, 9)) },
			"Cholesky":        func() { Cholesky(cut) },
			"Inverse":         func() { Inverse(s.matrix(9, 8)) },
			"SolveLower":      func() { SolveLower(a, cut) },
			"SolveLowerVec":   func() { SolveLowerVec(a, short) },
		} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("%s did not panic", name)
					}
				}()
				call()
			}()
		}
	})
}

func TestNothingIsAllocated(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		for name, op := range operations {
			// The mean is rounded down, which allows for the workspaces that the race detector drops.
			call, _ := op(s, 30, 9)
			if count := testing.AllocsPerRun(100, call); count != 0 {
				t.Errorf("%s allocates %v times", name, count)
			}
		}
	})
}

func TestConcurrentCallsGiveTheSameBits(t *testing.T) {
	onEveryPath(t, func(t *testing.T, _ source) {
		var group sync.WaitGroup
		for name, op := range operations {
			want := op.run(newSource(), 61, 29)
			group.Go(func() {
				for range 5 {
					if !slices.Equal(op.run(newSource(), 61, 29), want) {
						t.Errorf("%s changed its result", name)
					}
				}
			})
		}
		group.Wait()
	})
}
