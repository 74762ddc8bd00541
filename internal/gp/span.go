package gp

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// Span is the part of the space in which one coordinate lies from Low to High. One of them is infinite.
type Span struct {
	Coordinate int
	Low, High  float64
}

func (s Span) holds(x []float64) bool { return x[s.Coordinate] >= s.Low && x[s.Coordinate] <= s.High }

func within(spans []Span, x []float64) bool {
	return slices.ContainsFunc(spans, func(s Span) bool { return s.holds(x) })
}

// spanNoise has θ = (log of the usual noise deviation, log of a further one within the spans).
type spanNoise struct {
	spans        []Span
	usual, extra float64 // variances
	inside       []bool
}

// spanNoisePrior is that of the further deviation: about that of all the results.
var spanNoisePrior = logNormal{1, 0.7}.prior(-4, 2)

func (s *spanNoise) field(theta []float64) Field {
	return &spanNoise{spans: s.spans, usual: math.Exp(2 * theta[0]), extra: math.Exp(2 * theta[1])}
}

// At implements Field.
func (s *spanNoise) At(x []float64) float64 {
	if within(s.spans, x) {
		return s.usual + s.extra
	}
	return s.usual
}

// AddSlope implements Field.
func (*spanNoise) AddSlope(_, _ []float64, _ float64) {}

func (s *spanNoise) variances(dst, theta []float64, x *Points) {
	s.usual, s.extra, s.inside = math.Exp(2*theta[0]), math.Exp(2*theta[1]), s.inside[:0]
	for i, point := range x.List {
		dst[i], s.inside = s.At(point), append(s.inside, within(s.spans, point))
	}
}

func (s *spanNoise) contract(gradient, by []float64) {
	clear(gradient)
	for i, b := range by {
		if gradient[0] += 2 * s.usual * b; s.inside[i] {
			gradient[1] += 2 * s.extra * b
		}
	}
}

// spanCost is minus the log prior probability of a span: one of two sides of one of n cuts in each
// coordinate. Many neighbouring cuts explain the readings about as well, which the rebate stands for.
func (t *task) spanCost(n int) float64 {
	const rebate = 3
	return math.Log(float64(2*max(t.varied, 1)*n)) - rebate
}

// likelySpan returns the span outside which the readings are the most orderly, if that is worth a fit.
func (x explanation) likelySpan(r residuals) (best Span, found bool) {
	const most, fewestReadings, mostCoordinates = 3, 8, 24 // the scan factorises twice for each coordinate
	if len(x.troubles.Noisy) >= most || x.varied > mostCoordinates || x.config.Noise != nil || x.config.VaryingNoise || x.known != nil || x.data.Doubt != nil {
		return best, false
	}
	quiet := slices.DeleteFunc(x.scope(), func(i int) bool { return within(x.troubles.Noisy, x.all.X[i]) })
	if len(quiet) < fewestReadings {
		return best, false
	}
	t := x.without(quiet, Troubles{})
	scan, highest := t.newSpanScan(x.Family), x.spanCost(len(x.scope()))
	for k, categorical := range t.data.Categorical {
		if categorical {
			continue
		}
		for _, side := range []float64{1, -1} {
			if span, gain := scan.along(k, side, x.unexplained(r, quiet, k, side)); gain > highest && !t.repeatable(span) {
				best, highest, found = span, gain, true
			}
		}
	}
	return best, found && t.widespread(best, x.Family)
}

// unexplained returns the most readings at one side of a coordinate that the fit predicts, each from the
// others, little better than pure noise of their size would. A span of more cannot be one of noise.
func (x explanation) unexplained(r residuals, rows []int, k int, side float64) (most int) {
	const little, ofOutlier = 0.5, -5 // log densities for each reading: the first is as when two thirds of the variance is explained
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
