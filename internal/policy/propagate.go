package policy

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/normal"
)

// givenPositive approximates D ~ Normal(e, V), given D ≥ 0, by Normal(e + Vq, V - VWV). Expectation
// propagation replaces each constraint in turn with a normal site, of precision pᵢ and shift νᵢ, that
// gives Dᵢ the mean and variance that the constraint itself would. Then, with P = diag(√p),
//
//	W = P(I + PVP)⁻¹P          q = ν - W(e + Vν)
func givenPositive(e []float64, v linalg.Matrix) (w linalg.Matrix, q []float64) {
	n := len(e)
	precisions, shifts := sites(slices.Clone(e), v.Clone())
	w, q = linalg.NewMatrix(n, n), make([]float64, n)
	for i := range n {
		for j := range i + 1 {
			w.Set(i, j, math.Sqrt(precisions[i]*precisions[j])*v.At(i, j))
		}
		w.Row(i)[i]++
	}
	if !linalg.Cholesky(w) { // V is all rounding error, so the constraints say nothing
		return linalg.NewMatrix(n, n), q
	}
	linalg.Inverse(w)
	for i := range n {
		for j := range i + 1 {
			w.Row(i)[j] *= math.Sqrt(precisions[i] * precisions[j])
			w.Set(j, i, w.At(i, j))
		}
	}
	moved := make([]float64, n)
	linalg.MulVec(moved, v, shifts)
	linalg.Axpy(moved, 1, e)
	linalg.MulVec(q, w, moved)
	linalg.Axpy(shifts, -1, q)
	return w, shifts
}

// sites updates the means and covariance, one site at a time, until they converge.
func sites(means []float64, covariance linalg.Matrix) (precisions, shifts []float64) {
	const mostSweeps, converged = 20, 1e-3 // far below the error of the approximation itself
	const known, deepest = 1e-8, -8        // a variance that leaves nothing to constrain; the most deviations that a site may move
	n := len(means)
	precisions, shifts = make([]float64, n), make([]float64, n)
	column := make([]float64, n)
	for sweep, change := 0, 1.0; sweep < mostSweeps && change > converged; sweep++ {
		change = 0
		for i := range n {
			mean, variance := means[i], covariance.At(i, i)
			cavityVariance := 1 / (1/variance - precisions[i])
			if !(variance > known && cavityVariance > 0) {
				continue
			}
			cavityMean, deviation := cavityVariance*(mean/variance-shifts[i]), math.Sqrt(cavityVariance)
			_, r, v := normal.LogCDF(max(cavityMean/deviation, deepest))
			tiltedMean, tiltedVariance := cavityMean+deviation*r, cavityVariance*(1-v)
			precisions[i], shifts[i] = v/tiltedVariance, (cavityMean*v+deviation*r)/tiltedVariance
			change = max(change, math.Abs(tiltedMean-mean)/math.Sqrt(variance), math.Abs(tiltedVariance/variance-1))
			copy(column, covariance.Row(i))
			linalg.Axpy(means, (tiltedMean-mean)/variance, column)
			for j, entry := range column {
				linalg.Axpy(covariance.Row(j), entry*(tiltedVariance-variance)/(variance*variance), column)
			}
		}
	}
	return precisions, shifts
}
