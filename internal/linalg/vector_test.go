package linalg

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestVectorsMatchGonum(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		for _, n := range append(awkwardSizes, 0) {
			x, y, z := s.vector(n), s.vector(n), s.vector(n)
			checkNear(t, "Dot", []float64{Dot(x, y)}, []float64{floats.Dot(x, y)}, 1e-14)

			want := floats.AddScaledTo(make([]float64, n), z, 0.3, x)
			Axpy(z, 0.3, x)
			checkNear(t, "Axpy", z, want, 1e-15)

			floats.Add(want, floats.MulTo(make([]float64, n), x, y))
			AddProducts(z, x, y)
			checkNear(t, "AddProducts", z, want, 1e-15)

			floats.ScaleTo(want, -3, z)
			Scale(z, -3, z)
			checkNear(t, "Scale", z, want, 0)
		}
	})
}

func TestDistancesMatchTheirFormula(t *testing.T) {
	onEveryPath(t, func(t *testing.T, s source) {
		for _, n := range awkwardSizes {
			d := 1 + s.IntN(14)
			points, x, weights, caps, v := s.matrix(d, n+s.IntN(3)), s.vector(d), s.positive(d), s.positive(d), s.vector(n)
			caps[s.IntN(d)] = math.Inf(1)
			got, gotSums := s.vector(n), s.vector(d)
			want, wantSums := make([]float64, n), slices.Clone(gotSums)
			for k := range d {
				for j := range n {
					square := math.Min(math.Pow(x[k]-points.At(k, j), 2), caps[k])
					want[j] += weights[k] * square
					wantSums[k] += v[j] * square
				}
			}
			Distances(got, x, weights, caps, points)
			checkNear(t, fmt.Sprintf("Distances, d = %d", d), got, want, 1e-14)
			AddDistanceSums(gotSums, x, caps, v, points)
			checkNear(t, fmt.Sprintf("AddDistanceSums, n = %d", n), gotSums, wantSums, 1e-13)
		}
	})
}
