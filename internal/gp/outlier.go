package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/linalg"
)

// Near is the distance, in coordinates, within which a second reading speaks for a wild one.
const Near = 0.1

// logOutlierDensity returns the log probability that one more of n readings is an outlier, after j are, and
// reads y. An outlier is Cauchy about the others' average. Their share has a beta prior, with a mean of 3%.
// Far more can go wrong with a run than right, so an objective's reading for the worse is more readily one.
func (t *task) logOutlierDensity(y float64, j, n int) float64 {
	const priorOutliers, priorReadings = 0.3, 10 // the beta prior, as if it were counts
	width := 2.0                                 // in deviations of the others
	if t.config.Rough {
		width = 12 // A table has real cliffs, so only a reading far beyond the others is likely to be a slip.
	}
	z := t.warp.Apply(y) / width
	count := float64(j) + priorOutliers
	const fewest, enough = 10, 24 // among few readings, a poor one is more often just a poor setting
	if z < 0 && n >= fewest && t.config.Maximized && !t.config.Rough {
		const priorWorse, worseFactor = 1.5, 4.5
		count = max(count, worseFactor*(float64(j)+priorWorse)*math.Pow(min(float64(n)/enough, 1), 2))
	}
	return math.Log(t.warp.slope(y)/width/math.Pi) - 2*math.Log(math.Hypot(1, z)) + math.Log(count/float64(n+priorReadings))
}

// likelyOutliers returns the reading that the others miss by the most, if that is worth a fit,
// and then any that are wild beyond doubt without it. It uses up the residuals.
func (x explanation) likelyOutliers(r residuals) (rows []int) {
	const worthAFit, beyondDoubt, usualCount = 2.2, 6, 40 // deviations; the bar rises past that many readings, which hide a wild one less
	bar := worthAFit + 1.2*max(math.Log(float64(len(r.z))/usualCount), 0)
	for len(x.troubles.Outliers)+len(rows) < len(r.z)/4 {
		i := x.wildest(r, bar)
		if i < 0 {
			break
		}
		rows, bar = append(rows, x.rows[i]), beyondDoubt
		r.drop(i)
	}
	return rows
}

// wildest returns the observation that is the most surprising, if it passes the bar, or else -1.
// A miss must also be large beside the spread of all results: a small one misleads nobody.
func (x explanation) wildest(r residuals, bar float64) (wildest int) {
	const leastMiss = 0.4 // in deviations of all results
	plain, fitted := &x.task.warp, x.task.warp
	if x.warped {
		fitted = x.underWarp(x.fit.warp).warp
	}
	wildest = -1
	for i, alpha := range r.alpha {
		precision := r.precision.At(i, i)
		if !(precision > 0) || x.data.Doubt != nil && x.data.Doubt[i] > 0 {
			continue
		}
		expected := fitted.Invert(r.z[i] - alpha/precision)
		miss := plain.Apply(x.data.Y[i]) - plain.Apply(expected)
		surprise := math.Abs(alpha)/math.Sqrt(precision) + math.Abs(miss)/2
		if surprise > bar && math.Abs(miss) > leastMiss && !x.corroborated(x.rows[i], expected) {
			wildest, bar = i, surprise
		}
	}
	return wildest
}

// drop takes observation i out of the residuals: with p the i-th column of P, P becomes P - ppᵀ/pᵢ, and α becomes α - pαᵢ/pᵢ.
func (r residuals) drop(i int) {
	column := make([]float64, len(r.z))
	for j := range column {
		column[j] = r.precision.At(max(i, j), min(i, j))
	}
	linalg.Axpy(r.alpha, -r.alpha[i]/column[i], column)
	for j, p := range column {
		linalg.Axpy(r.precision.Row(j)[:j+1], -p/column[i], column[:j+1])
	}
	r.precision.Set(i, i, 0)
}

// corroborated reports whether a reading is better than expected, and its nearest neighbour is near and goes over half of the way with it.
// On switches and levels no neighbour can be near, so the nearest has to do.
func (t *task) corroborated(row int, expected float64) bool {
	y := t.all.Y[row]
	if y < expected {
		return false
	}
	neighbour, distance := t.all.nearest(row)
	return (distance <= Near || t.config.Rough) && t.all.Y[neighbour] > y/2+expected/2
}

// nearest returns the observation that is nearest to the i-th, and its distance. Another category is at a distance of 1.
func (d Data) nearest(i int) (nearest int, distance float64) {
	least := math.Inf(1)
	for j, other := range d.X {
		square := 0.0
		for k, v := range d.X[i] {
			if d.Categorical[k] && v != other[k] {
				square++
			} else {
				square += (v - other[k]) * (v - other[k])
			}
		}
		if j != i && square < least {
			nearest, least = j, square
		}
	}
	return nearest, math.Sqrt(least)
}

// withOutliers conditions again on every observation, so that a posterior's indexes are those of the Data.
// An outlier is drawn in to the range of the others, and is so noisy that it only hints.
func (t *task) withOutliers(post *Posterior) *Posterior {
	const outlierNoise = 4 // a variance
	if len(t.troubles.Outliers) == 0 || post == nil {
		return post
	}
	z, noise := make([]float64, len(t.all.Y)), make([]float64, len(t.all.Y))
	for g, i := range t.rows {
		z[i], noise[i] = post.Y[g], post.N[g]
	}
	for _, i := range t.troubles.Outliers {
		z[i], noise[i] = min(max(t.warp.Apply(t.all.Y[i]), slices.Min(post.Y)), slices.Max(post.Y)), outlierNoise
	}
	whole, _ := post.Condition(NewPoints(encode.All(t.config.Encoder, t.all.X)), z, noise)
	return whole
}
