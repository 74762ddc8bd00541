package gp

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// Troubles are the ways in which readings depart from one function with even noise. Indexes are into the Data.
type Troubles struct {
	// Outliers are readings that the others contradict, the wildest first.
	Outliers []int
	Drifts   []Drift
	// Noisy holds the parts of the space in which readings scatter far more than elsewhere.
	Noisy []Span
}

func (t Troubles) any() bool { return len(t.Outliers)+len(t.Drifts)+len(t.Noisy) > 0 }

// explanation is a fit that takes some troubles for granted.
type explanation struct {
	*task
	fit
}

// without returns the task on some rows of all the data, less the outliers, and with the other troubles allowed for.
func (t *task) without(rows []int, troubles Troubles) *task {
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return slices.Contains(troubles.Outliers, i) })
	next := newTask(t.all.Pick(rows), t.config)
	next.all, next.rows, next.troubles, next.recipe = t.all, rows, troubles, t.recipe
	return next
}

// scope returns the rows of all the data that the task explains, outliers included, in order.
func (t *task) scope() []int {
	return slices.Sorted(slices.Values(slices.Concat(t.rows, t.troubles.Outliers)))
}

// logEvidence returns the log density of the scope's readings in their own units, in which tasks
// with other outliers, and so another standardisation, compare. It includes the troubles' priors.
func (x explanation) logEvidence() float64 {
	n := len(x.rows) + len(x.troubles.Outliers)
	total := x.logDensity - float64(len(x.rows))*math.Log(2*math.Pi)/2
	for _, y := range x.data.Y {
		total += math.Log(x.task.warp.slope(y))
	}
	for j, i := range x.troubles.Outliers {
		total += x.logOutlierDensity(x.all.Y[i], j, n)
	}
	for _, d := range x.troubles.Drifts {
		total -= d.cost(n)
	}
	if x.config.Rough {
		total -= roughTroubleCost * float64(len(x.troubles.Drifts)+len(x.troubles.Noisy))
	}
	return total - float64(len(x.troubles.Noisy))*x.spanCost(n)
}

// roughTroubleCost is the further log evidence that a drift or a span needs on a table. A kernel misfits those
// by nature, and would otherwise take its best ground for noise, or the search's own progress for drift.
const roughTroubleCost = 4

// pursue adds troubles one at a time, each time the one that raises the evidence most, as in relevance
// pursuit (Ament 2024). It looks one step past a fall, since one wild reading can mask another.
func (x explanation) pursue(ctx context.Context) explanation {
	const fewest, mostSteps = 6, 12 // fewer readings cannot contradict one; each step is up to four climbs
	const deepestFall = 6           // of the log evidence, which one more step could make up
	n, best, highest := len(x.rows), x, x.logEvidence()
	for step, falls := 0, 0; n >= fewest && step < mostSteps && falls < 2 && len(x.troubles.Outliers) < n/4 && ctx.Err() == nil; step++ {
		reached, scope, from := math.Inf(-1), x.scope(), x
		for _, troubles := range from.nextTroubles() {
			next := from.refitted(ctx, scope, troubles)
			if logEvidence := next.logEvidence(); logEvidence > reached {
				x, reached = next, logEvidence
			}
		}
		if reached < highest-deepestFall {
			break
		}
		if falls++; reached > highest {
			best, highest, falls = x, reached, 0
		}
	}
	return best
}

// holdsUp reports whether the troubles found in a subset are to be believed. It lacks most of the readings that could explain them,
// so they need further evidence. And its first climb is hasty, so they must also beat a climb from here without them.
func (x explanation) holdsUp(ctx context.Context, first explanation) bool {
	const cost = 6
	bar := x.logEvidence() - cost
	return bar > first.logEvidence() && bar > x.refitted(ctx, x.scope(), Troubles{}).logEvidence()
}

// manyReadings is how many settle the hyperparameters, whatever the troubles.
const manyReadings = 60

// refitted returns the explanation of those rows with other troubles. Among few readings a trouble decides the
// hyperparameters, so the climb starts afresh. Many hold them near where they are.
func (x explanation) refitted(ctx context.Context, rows []int, troubles Troubles) explanation {
	const noise = 0.05 // where a fresh climb starts
	t := x.without(rows, troubles)
	start := t.start(form{Family: x.Family, warped: t.mayWarp}, noise)
	near := len(rows) > manyReadings && start.warped == x.warped && len(start.noise) == len(x.noise)
	if near {
		start = x.fit
	}
	return explanation{t, t.climb(ctx, start, near)}
}

// residuals holds α = A⁻¹(z - m) and the lower triangle of P = A⁻¹ at a fit. The others miss reading i by αᵢ/Pᵢᵢ, with variance 1/Pᵢᵢ.
type residuals struct {
	z, alpha  []float64
	precision linalg.Matrix
}

// nextTroubles returns the troubles with one more of each kind, where the residuals hint at one.
func (x explanation) nextTroubles() (next []Troubles) {
	e := x.evidence(x.form)
	if math.IsInf(e.logDensity(x.theta(), nil), -1) {
		return nil
	}
	linalg.SolveLowerTVec(e.a, e.alpha)
	linalg.Inverse(e.a)
	r := residuals{e.z, e.alpha, e.a}
	for _, drift := range x.likelyDrifts(r) {
		more := x.troubles
		more.Drifts = append(slices.Clip(more.Drifts), drift)
		next = append(next, more)
	}
	if spans := x.likelySpans(r); spans != nil {
		more := x.troubles
		more.Noisy = append(slices.Clip(more.Noisy), spans...)
		more.Outliers = slices.DeleteFunc(slices.Clone(more.Outliers), func(i int) bool { return within(spans, x.all.X[i]) })
		next = append(next, more)
	}
	if outliers := x.likelyOutliers(r); outliers != nil {
		more := x.troubles
		more.Outliers = slices.Concat(more.Outliers, outliers)
		next = append(next, more)
	}
	return next
}
