package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/normal"
)

// Warp is an increasing, invertible map from results to the standardised units of the model.
//
// With t running from 0 at the worst result to 1 at the best, it is, up to scale and offset,
//
//	g(t) = log(t + Low) - log(1 - t + High)
//
// and straight beyond the results. A small High takes the logarithm of the gap to the best,
// for a heavy tail of bad results; a small Low suits narrow peaks above a plain. With both 0
// the warp is linear. Before that, a wild jump among the worst results is shortened.
type Warp struct {
	Low, High float64

	// results and winsorized are the corners of the broken line from a result to t.
	results, winsorized []float64
	centre, spread      float64
	// probit makes it Φ⁻¹ of the way from the first of the results to the second: see [Warp.Binary].
	probit bool
}

// Linear reports whether the warp only shifts and scales.
func (w *Warp) Linear() bool { return w.High == 0 && len(w.results) == 2 && !w.probit }

// Unit returns what one standardised unit is in the results' units, under a linear warp.
func (w *Warp) Unit() float64 { return w.spread * (w.results[1] - w.results[0]) }

// Apply returns a result in standardised units.
func (w *Warp) Apply(y float64) float64 {
	if w.probit {
		return probitOf(y - w.results[0])
	}
	return (w.logit(brokenLine(w.results, w.winsorized, y)) - w.centre) / w.spread
}

// Invert returns the result that z stands for.
func (w *Warp) Invert(z float64) float64 {
	if w.probit {
		return w.results[0] + normal.CDF(z)
	}
	y := brokenLine(w.winsorized, w.results, w.unlogit(z*w.spread+w.centre))
	return min(max(y, -math.MaxFloat64), math.MaxFloat64)
}

// slope returns the derivative of Apply, before the logarithms bend it.
func (w *Warp) slope(y float64) float64 {
	i, _ := slices.BinarySearch(w.results, y)
	i = min(max(i, 1), len(w.results)-1)
	return (w.winsorized[i]/2 - w.winsorized[i-1]/2) / (w.results[i]/2 - w.results[i-1]/2) / w.spread
}

func (w *Warp) logit(t float64) float64 {
	if w.High == 0 {
		return t
	}
	inside := min(max(t, 0), 1)
	return math.Log((inside+w.Low)/(1-inside+w.High)) + (t-inside)*w.steepness(inside)
}

func (w *Warp) steepness(t float64) float64 { return 1/(t+w.Low) + 1/(1-t+w.High) }

func (w *Warp) unlogit(g float64) float64 {
	switch {
	case w.High == 0:
		return g
	case g < w.logit(0):
		return (g - w.logit(0)) / w.steepness(0)
	case g > w.logit(1):
		return 1 + (g-w.logit(1))/w.steepness(1)
	default:
		odds := math.Exp(g)
		return (odds*(1+w.High) - w.Low) / (1 + odds)
	}
}

// brokenLine follows the line through (from[i], to[i]), and its end pieces beyond them.
// It measures from a piece's upper end, where the results that matter are, and halves
// differences so that they cannot overflow.
func brokenLine(from, to []float64, x float64) float64 {
	i, _ := slices.BinarySearch(from, x)
	i = min(max(i, 1), len(from)-1)
	back := (from[i]/2 - x/2) / (from[i]/2 - from[i-1]/2)
	return 2 * (to[i]/2 - back*(to[i]/2-to[i-1]/2))
}

// linearWarp standardises y. If its values are all equal, the fallback is the unit.
func linearWarp(y []float64, fallback float64) Warp {
	worst, best := slices.Min(y), slices.Max(y)
	if worst/2 == best/2 {
		worst = best - max(fallback, 1e-9*math.Abs(best))
	}
	w := Warp{results: []float64{worst, best}, winsorized: []float64{0, 1}}
	w.standardize(y)
	return w
}

// winsorizedWarp is linearWarp, but for wild values: those past a jump far longer than the range of all better
// results, if they are at most that share of the distinct ones. Past that range the line goes on half as far again, so that a
// prediction just below it stays sane, and then makes the jump in a short step. A crash reported as 1e30 would
// otherwise flatten every other result.
func winsorizedWarp(y []float64, share float64) Warp {
	const wild = 1000 // times the range of the better results
	sorted := slices.Compact(slices.Sorted(slices.Values(y)))
	best := sorted[len(sorted)-1]
	for i := min(int(share*float64(len(sorted))), len(sorted)-3); i > 0; i-- {
		if tame := best/2 - sorted[i]/2; tame > 0 && sorted[i]/2-sorted[i-1]/2 > wild*tame {
			w := Warp{results: []float64{sorted[i-1], sorted[i] - tame, sorted[i], best}, winsorized: []float64{0, 0.1, 0.4, 1}}
			if i > 1 {
				w = Warp{results: append(sorted[:1:1], w.results...), winsorized: []float64{0, 0.05, 0.1, 0.4, 1}}
			}
			w.standardize(y)
			return w
		}
	}
	return linearWarp(y, 1)
}

// standardize sets the centre and spread so that the warped y have mean 0 and deviation 1.
func (w *Warp) standardize(y []float64) {
	w.centre, w.spread = 0, 1
	if w.centre, w.spread = moments(w.applyAll(y)); w.spread == 0 {
		w.spread = 1
	}
}

func (w *Warp) applyAll(y []float64) []float64 {
	z := make([]float64, len(y))
	for i := range y {
		z[i] = w.Apply(y[i])
	}
	return z
}

func moments(values []float64) (mean, deviation float64) {
	for _, v := range values {
		mean += v
	}
	mean /= float64(len(values))
	for _, v := range values {
		deviation += (v - mean) * (v - mean)
	}
	return mean, math.Sqrt(deviation / float64(len(values)))
}

// warpFamily is the warp as a function of θ = (log Low, log High), for fitting.
type warpFamily struct {
	t []float64
	// inner is t with the extremes moved halfway to their neighbours. The Jacobian is taken there:
	// at an extreme itself it grows without bound as Low or High shrinks (Cheng and Iles 1987).
	inner     []float64
	low, high float64
	// spread is the deviation of the warped t, and linearSpread the linear warp's unit of t, which may be that of more results.
	spread, linearSpread float64
}

func newWarpFamily(w Warp, y []float64) *warpFamily {
	b := &warpFamily{t: make([]float64, len(y)), inner: make([]float64, len(y)), linearSpread: w.spread}
	second, secondLast := 1.0, 0.0
	for i := range y {
		t := brokenLine(w.results, w.winsorized, y[i])
		if b.t[i] = t; t > 0 && t < 1 {
			second, secondLast = min(second, t), max(secondLast, t)
		}
	}
	for i, t := range b.t {
		b.inner[i] = min(max(t, second/2), (1+secondLast)/2)
	}
	return b
}

// apply writes the standardised results and returns the log Jacobian, relative to a linear warp's.
func (b *warpFamily) apply(z, theta []float64) (logJacobian float64) {
	b.low, b.high = math.Exp(theta[0]), math.Exp(theta[1])
	w := Warp{Low: b.low, High: b.high}
	for i, t := range b.t {
		z[i] = w.logit(t)
		logJacobian += math.Log(w.steepness(b.inner[i]))
	}
	centre, spread := moments(z)
	for i := range z {
		z[i] = (z[i] - centre) / spread
	}
	b.spread = spread
	return logJacobian - float64(len(z))*math.Log(spread/b.linearSpread)
}

// contract writes the gradient of the log density in θ, given that its gradient in z is -α.
// Through the standardisation, its derivative in gᵢ is (mean(α) - αᵢ + zᵢ(αᵀz/n - 1))/spread.
func (b *warpFamily) contract(gradient, z, alpha []float64) {
	n := float64(len(z))
	var meanAlpha, fit, byLow, byHigh float64
	for i := range z {
		meanAlpha += alpha[i] / n
		fit += alpha[i] * z[i] / n
	}
	for i, t := range b.t {
		byG := (meanAlpha - alpha[i] + z[i]*(fit-1)) / b.spread
		up, down := 1/(b.inner[i]+b.low), 1/(1-b.inner[i]+b.high)
		byLow += byG/(t+b.low) - up*up/(up+down)
		byHigh -= byG/(1-t+b.high) + down*down/(up+down)
	}
	gradient[0], gradient[1] = byLow*b.low, byHigh*b.high
}
