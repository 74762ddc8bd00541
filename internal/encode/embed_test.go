package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// factored returns rows whose columns mix a few hidden factors of falling size, and a little noise.
func factored(count, width int, rng *rand.Rand) [][]float64 {
	loadings, rows := make([][3]float64, width), make([][]float64, count)
	for j := range loadings {
		loadings[j] = [3]float64{4 * rng.NormFloat64(), 2 * rng.NormFloat64(), rng.NormFloat64()}
	}
	for i := range rows {
		factors := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		for _, loading := range loadings {
			rows[i] = append(rows[i], floats.Dot(factors, loading[:])+0.01*rng.NormFloat64())
		}
	}
	return rows
}

func TestPrincipalComponentsAreThoseOfTheSVD(t *testing.T) {
	columns := standardized(factored(40, 60, rand.New(rand.NewPCG(1, 1))), 40)
	scores := principal(columns, 40, 8)
	var svd mat.SVD
	var right mat.Dense
	svd.Factorize(mat.NewDense(60, 40, columns.Data[:60*40]), mat.SVDThin)
	svd.VTo(&right)
	for c, size := range svd.Values(nil)[:3] {
		if along := math.Abs(floats.Dot(scores.Row(c), mat.Col(nil, c, &right))); math.Abs(along/size-1) > 1e-3 {
			t.Errorf("component %d has %v along a singular vector of %v", c, along, size)
		}
	}
}

func TestUnitsRepeatsAndConstantsChangeNoDistance(t *testing.T) {
	for _, width := range []int{1, 3, 50} {
		rows := factored(12, width, rand.New(rand.NewPCG(2, uint64(width))))
		rows[4][0] = math.NaN()
		messy := make([][]float64, len(rows))
		for i, row := range rows {
			messy[i] = slices.Concat([]float64{7, math.NaN(), 1e300 * row[0]}, row[1:], []float64{3 - 2*row[0], row[0]})
		}
		want, got, mean := embedding(rows, 12), embedding(messy, 12), 0.0
		for i := range rows {
			for j := range i {
				distance := floats.Distance(want[i], want[j], 2)
				if mean += distance * distance / 66; !(math.Abs(floats.Distance(got[i], got[j], 2)-distance) < 1e-6) {
					t.Fatalf("%d columns: rows %d and %d are %v apart, and were %v", width, i, j, floats.Distance(got[i], got[j], 2), distance)
				}
			}
		}
		if math.Abs(mean-1) > 1e-9 {
			t.Errorf("%d columns: the mean squared distance is %v", width, mean)
		}
	}
}

func TestOneDescriptorKeepsItsOrderAndUnlistedRowsDecideNothing(t *testing.T) {
	rows := [][]float64{{1}, {2}, {3}, {5}, {9}, {1e308}}
	all := slices.Concat(embedding(rows, 5)...)
	if listed := slices.Concat(embedding(rows[:5], 5)...); !slices.IsSorted(all) || len(slices.Compact(slices.Clone(all))) != 6 || !slices.Equal(all[:5], listed) {
		t.Errorf("all %v, the listed alone %v", all, listed)
	}
	if got := embedding([][]float64{{1, 2}, {1, math.NaN()}, {4, 5}}, 2); got != nil {
		t.Errorf("columns that tell nothing apart gave %v", got)
	}
}

func embedding(rows [][]float64, listed int) [][]float64 {
	embedding, _ := Embed(rows, listed)
	return embedding
}

func TestOddnessIsTheLogarithmOfAnUnusualDistance(t *testing.T) {
	values := []float64{-9, 1, 2, 3, 5, 19}
	_, oddness := Embed(slices.Collect(slices.Chunk(values, 1)), len(values))
	distances := make([]float64, len(values))
	for i, v := range values {
		for _, other := range values {
			distances[i] += (v - other) * (v - other)
		}
	}
	usual := floats.Sum(distances) / float64(len(values))
	for i, v := range values {
		if want := 5 * math.Log(max(distances[i]/usual, 1)) / 21; math.Abs(oddness[i]-oddness[2]-want) > 1e-9 || math.Abs(floats.Sum(oddness)) > 1e-9 {
			t.Errorf("%v has an oddness of %v above a usual one's, want %v", v, oddness[i]-oddness[2], want)
		}
	}
}
