package encode

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/space"
)

// mostComponents bounds what one parameter's descriptors add to the model's inputs. More columns are reduced to
// one component for every four categories, and no fewer than fewestComponents: results cannot tell more directions apart.
const fewestComponents, mostComponents = 3, 8

// Embed reduces descriptors, a row for each category with NaN for a gap, to a few coordinates. The first listed rows decide
// the reduction, and their mean squared distance comes to 1. It returns nil if no column tells those apart. It also gives each row's [oddnessOf].
func Embed(rows [][]float64, listed int) (embedding [][]float64, oddness []float64) {
	columns := standardized(rows, listed)
	if columns.Rows == 0 {
		return nil, nil
	}
	if oddness = oddnessOf(columns, listed); columns.Rows > mostComponents {
		columns = principal(columns, listed, min(max(listed/4, fewestComponents), mostComponents, listed-1))
	}
	embedding = slices.Collect(slices.Chunk(make([]float64, len(rows)*columns.Rows), columns.Rows))
	for i, row := range embedding {
		for j := range row {
			row[j] = columns.At(j, i)
		}
	}
	// x/√(|x|² + c²) draws the far ones in. The model knows least of those, and would otherwise try every oddity first.
	core := 0.1 * spread(embedding[:listed]) / 2 // c², as a share of the mean of |x|²
	for _, row := range embedding {
		linalg.Scale(row, 1/math.Sqrt(linalg.Dot(row, row)+core), row)
	}
	unit := math.Sqrt(spread(embedding[:listed]))
	for _, row := range embedding {
		linalg.Scale(row, 1/unit, row)
	}
	return embedding, oddness
}

// oddnessOf returns 5 times the logarithm by which each category's mean squared distance from the listed ones exceeds the usual, less the mean of that.
// Those within the usual distance are all alike, so that the search tries them for their variety.
// Among many columns of noise all distances are alike, and it is near 0. A few columns were chosen because they matter,
// and the best may well be at an extreme of them, so m columns count for m/(m + few) of it.
func oddnessOf(standardized linalg.Matrix, listed int) []float64 {
	const few, weight = 20, 5
	oddness, mean, m := make([]float64, standardized.Cols), 0.0, float64(standardized.Rows)
	for j := range standardized.Rows {
		for i, v := range standardized.Row(j) {
			oddness[i] += v * v / m
		}
	}
	for i, square := range oddness {
		if oddness[i] = math.Log1p(max(square, 1)); i < listed {
			mean += oddness[i] / float64(listed)
		}
	}
	for i := range oddness {
		oddness[i] = weight * (oddness[i] - mean) * m / (m + few)
	}
	return oddness
}

// spread returns the mean squared distance between two of the rows.
func spread(rows [][]float64) float64 {
	n, mean, squares := float64(len(rows)), make([]float64, len(rows[0])), 0.0
	for _, row := range rows {
		linalg.Axpy(mean, 1/n, row)
		squares += linalg.Dot(row, row)
	}
	return 2 * (squares - n*linalg.Dot(mean, mean)) / (n - 1)
}

// standardized returns, each as a row, the columns that vary. One that repeats another in other units is left out.
func standardized(rows [][]float64, listed int) linalg.Matrix {
	const batch = 16 // columns gathered in one pass, which then reads whole cache lines
	n, width := len(rows), len(rows[0])
	kept, seen := linalg.NewMatrix(width, n), map[string]bool{}
	for from := 0; from < width; from += batch {
		for i, row := range rows {
			for j := from; j < min(from+batch, width); j++ {
				kept.Data[j*n+i] = row[j]
			}
		}
	}
	count, rounded := 0, make([]float64, listed)
	for j := range width {
		column := kept.Row(j)
		if !standardize(column, listed) {
			continue
		}
		sign := math.Copysign(1, column[slices.IndexFunc(column, func(v float64) bool { return math.Abs(v) > 0.5 })])
		for i := range rounded {
			rounded[i] = math.Round(sign * column[i] * 1e6)
		}
		if key := space.Key(rounded); !seen[key] {
			copy(kept.Row(count), column)
			seen[key], count = true, count+1
		}
	}
	return kept.View(0, 0, count, n)
}

// standardize gives the first listed values mean 0 and deviation 1, and puts each gap at that mean. It reports whether they vary.
func standardize(column []float64, listed int) bool {
	const farthest = 1e6 // in ranges: where an unlisted value is cut off, so that its square is finite
	low, high, count := math.Inf(1), math.Inf(-1), 0.0
	for _, v := range column[:listed] {
		if !math.IsNaN(v) {
			low, high, count = min(low, v/2), max(high, v/2), count+1 // halves cannot overflow
		}
	}
	if !(low < high) {
		return false
	}
	mean := 0.0
	for i, v := range column {
		if column[i] = min(max((v/2-low)/(high-low), -farthest), farthest); i < listed && !math.IsNaN(v) {
			mean += column[i] / count
		}
	}
	for i, v := range column {
		if column[i] = v - mean; math.IsNaN(v) {
			column[i] = 0
		}
	}
	linalg.Scale(column, math.Sqrt(count/linalg.Dot(column[:listed], column[:listed])), column)
	return true
}

// principal returns the scores on up to count principal components, by subspace iteration. Only components of
// about equal variance stay mixed after so few steps, and it does not matter which of those are kept.
func principal(columns linalg.Matrix, listed, count int) linalg.Matrix {
	const steps = 12
	own, rng := columns.View(0, 0, columns.Rows, listed), rand.New(rand.NewPCG(1, 1))
	scores, loadings := linalg.NewMatrix(count, listed), linalg.NewMatrix(count, columns.Rows)
	for i := range scores.Data {
		scores.Data[i] = rng.NormFloat64()
	}
	for range steps {
		clear(loadings.Data)
		for j := range columns.Rows { // a column at a time, while it is in the cache
			for c := range count {
				loadings.Set(c, j, linalg.Dot(own.Row(j), scores.Row(c)))
			}
		}
		count = orthonormalize(loadings)
		scores, loadings = scores.View(0, 0, count, listed), loadings.View(0, 0, count, columns.Rows)
		clear(scores.Data)
		linalg.MulAdd(scores, 1, loadings, own)
	}
	all := linalg.NewMatrix(count, columns.Cols)
	linalg.MulAdd(all, 1, loadings, columns)
	return all
}

// orthonormalize works on the rows by Gram–Schmidt, and returns how many come before the first that adds no direction.
func orthonormalize(m linalg.Matrix) int {
	for c := range m.Rows {
		row := m.Row(c)
		before := linalg.Dot(row, row)
		for other := range c {
			linalg.Axpy(row, -linalg.Dot(row, m.Row(other)), m.Row(other))
		}
		left := linalg.Dot(row, row)
		if left <= 1e-16*before {
			return c
		}
		linalg.Scale(row, 1/math.Sqrt(left), row)
	}
	return m.Rows
}
