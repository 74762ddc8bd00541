package gp

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// likelySpans returns the span outside which the readings are the most orderly, if that is worth a fit, or else two that are so together.
func (x explanation) likelySpans(r residuals) []Span {
	const most, mostCoordinates, mostForPairs = 3, 24, 8 // a scan factorises twice for each coordinate, and a pair takes as many scans
	if len(x.troubles.Noisy) >= most || x.varied > mostCoordinates || x.config.Noise != nil || x.config.VaryingNoise || x.known != nil || x.data.Doubt != nil {
		return nil
	}
	if span, gain, t := x.bestSpan(r, x.troubles.Noisy); gain > 0 && t.widespread(span, x.Family) {
		return []Span{span}
	}
	if x.troubles.Noisy != nil || x.varied > mostForPairs || len(x.rows) > manyReadings || x.config.Rough {
		return nil
	}
	return x.likelyPair(r)
}

// likelyPair returns two spans of which each hides the other, or nil. It sets aside each end of each range in turn, and looks for a span among the rest.
func (x explanation) likelyPair(r residuals) []Span {
	const end = 0.15 // of a range
	var second Span
	highest := 0.0
	for k, categorical := range x.data.Categorical {
		for _, aside := range []Span{{k, math.Inf(-1), end}, {k, 1 - end, math.Inf(1)}} {
			if !categorical && slices.ContainsFunc(x.data.X, aside.holds) {
				if span, gain, _ := x.bestSpan(r, []Span{aside}); gain > highest {
					second, highest = span, gain
				}
			}
		}
	}
	if highest == 0 {
		return nil
	}
	if first, gain, t := x.bestSpan(r, []Span{second}); gain > 0 && t.widespread(first, x.Family) {
		if second, gain, t = x.bestSpan(r, []Span{first}); gain > 0 && t.widespread(second, x.Family) {
			return []Span{first, second}
		}
	}
	return nil
}

// bestSpan scans the readings outside some spans. It returns the best further one, by how much its gain exceeds its cost or else 0, and their task.
func (x explanation) bestSpan(r residuals, aside []Span) (best Span, surplus float64, t *task) {
	const fewestReadings = 8
	scope := x.scope()
	quiet := slices.DeleteFunc(slices.Clone(scope), func(i int) bool { return within(aside, x.all.X[i]) })
	if len(quiet) < fewestReadings {
		return best, 0, nil
	}
	t = x.without(quiet, Troubles{})
	scan, cost := t.newSpanScan(x.Family), x.spanCost(len(scope))
	for k, categorical := range t.data.Categorical {
		if categorical {
			continue
		}
		for _, side := range []float64{1, -1} {
			if span, gain := scan.along(k, side, x.unexplained(r, quiet, k, side)); gain-cost > surplus && !t.repeatable(span) {
				best, surplus = span, gain-cost
			}
		}
	}
	return best, surplus, t
}

// unexplained returns the most readings at one side of a coordinate that the fit predicts, each from the
// others, little better than pure noise of their size would. A span of more cannot be one of noise.
// Wide priors can fit few readings whatever they are, so then it sets no limit.
func (x explanation) unexplained(r residuals, rows []int, k int, side float64) (most int) {
	const little, ofOutlier = 0.5, -5 // log densities for each reading: the first is as when two thirds of the variance is explained
	if len(rows) <= manyReadings && !x.config.Rough {
		return len(rows)
	}
	rows = slices.Clone(rows)
	slices.SortFunc(rows, func(i, j int) int { return cmp.Compare(side*x.all.X[j][k], side*x.all.X[i][k]) })
	var logDensity, squares float64
	for g, row := range rows[:len(rows)*2/3+1] {
		if i, found := slices.BinarySearch(x.rows, row); found {
			precision := r.precision.At(i, i)
			logDensity, squares = logDensity+(math.Log(precision)-r.alpha[i]*r.alpha[i]/precision)/2, squares+r.z[i]*r.z[i]
		} else {
			logDensity += ofOutlier
		}
		if count := float64(g + 1); logDensity+count/2*(1+math.Log((squares+1)/(count+1))) < little*count {
			most = g + 1
		}
	}
	return most
}

// widespread reports whether a span is noisy even without its wildest reading. One alone is an outlier.
func (t *task) widespread(span Span, family Family) bool {
	median, side := slices.Sorted(slices.Values(t.data.Y))[len(t.data.Y)/2], 1.0
	inside := slices.DeleteFunc(slices.Clone(t.rows), func(i int) bool { return !span.holds(t.all.X[i]) })
	wildest := slices.MaxFunc(inside, func(i, j int) int { return cmp.Compare(math.Abs(t.all.Y[i]-median), math.Abs(t.all.Y[j]-median)) })
	if math.IsInf(span.Low, -1) {
		side = -1
	}
	_, gain := t.without(t.rows, Troubles{Outliers: []int{wildest}}).newSpanScan(family).along(span.Coordinate, side, len(t.rows))
	return gain > 1 // the best of many cuts gains about that much by chance
}

// spanScan compares, for every cut, a smooth function on one side and pure noise on the other with either on both.
type spanScan struct {
	x         Points
	z         []float64
	gram, cut linalg.Matrix
}

func (t *task) newSpanScan(family Family) *spanScan {
	const longer = 0.5 // added to each log length scale: what is orderly is smoother than the prior's median
	plain, n := *t, len(t.data.Y)
	plain.recipe = smoothRecipe
	e, theta := plain.evidence(form{Family: family}), plain.start(form{Family: family}, 1).kernel
	for j := range t.categorical {
		theta[min(1+j, len(theta)-1)] += longer
	}
	theta[0] = 0
	s := &spanScan{x: t.x, z: e.z, gram: linalg.NewMatrix(n, n), cut: linalg.NewMatrix(n, n)}
	e.kernel.fill(s.gram, theta, &e.x)
	return s
}

// along returns the best span of at most that many readings at the high (1) or low (-1) side of a coordinate, and its gain in log likelihood.
// With the readings in that order, one Cholesky factor holds that of every leading part, each with its own best scale.
func (s *spanScan) along(k int, side float64, most int) (best Span, gain float64) {
	const noise, fewestQuiet, fewestNoisy, chanceGain = 1e-3, 6, 2, 3
	n, row := len(s.z), s.x.Columns.Row(k)
	order, whitened, logs := upTo(n), make([]float64, n), make([]float64, n+1)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(side*row[i], side*row[j]) })
	gain = math.Inf(-1)
	if most < fewestNoisy || row[order[0]] == row[order[n-1]] {
		return best, gain
	}
	for g, i := range order {
		to := s.cut.Row(g)
		for h, j := range order[:g+1] {
			to[h] = s.gram.At(max(i, j), min(i, j)) + 1 // the 1 is an unknown mean
		}
		to[g], whitened[g] = to[g]+noise, s.z[i]
	}
	if !linalg.Cholesky(s.cut) {
		return best, gain
	}
	linalg.SolveLowerVec(s.cut, whitened)
	squares, logDet, rest := 0.0, 0.0, linalg.Dot(s.z, s.z)
	for g, i := range order {
		squares, logDet, rest = squares+whitened[g]*whitened[g], logDet+math.Log(s.cut.At(g, g)), rest-s.z[i]*s.z[i]
		quiet, noisy := float64(g+1), float64(n-g-1)
		logs[g+1] = -logDet - quiet/2*math.Log(squares/quiet) - noisy/2*math.Log((rest+1)/(noisy+1))
	}
	// Noise everywhere has a log likelihood of 0. The best of many cuts through it gains a few by chance.
	uncut := max(logs[n], chanceGain)
	for m := max(n/3, fewestQuiet, n-most); m <= n-fewestNoisy; m++ {
		if from, to := row[order[m-1]], row[order[m]]; from != to && logs[m]-uncut > gain {
			gain, best = logs[m]-uncut, Span{k, (from + to) / 2, math.Inf(1)}
			if side < 0 {
				best.Low, best.High = math.Inf(-1), best.Low
			}
		}
	}
	return best, gain
}

// repeatable reports whether close pairs of readings in a span agree. What looks like noise there is then fine detail, such as a narrow peak.
func (t *task) repeatable(span Span) bool {
	const nearby, agreement = Near / 4, 0.25 // a distance, and a difference in standardised units
	votes := 0
	for i, x := range t.data.X {
		if !span.holds(x) {
			continue
		}
		if j, distance := t.data.nearest(i); distance < nearby && math.Abs(t.warp.Apply(t.data.Y[i])-t.warp.Apply(t.data.Y[j])) < agreement {
			votes++
		} else if distance < nearby {
			votes--
		}
	}
	return votes > 0
}
