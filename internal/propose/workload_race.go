package propose

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/normal"
	"github.com/lode/lode/internal/policy"
)

// Racing is what chose a further run of a setting that has been tried.
const Racing = "racing"

// next returns the run that promises the most for the runs that it commits to: the first of the new setting
// that the search on averages proposes, or a further one of a tried setting. A poor setting is never dropped
// for good; it just never wins. Towards the end of the budget only those compete that can still be finished.
func (r *race) next(ctx context.Context) (Suggestion, error) {
	const mostRivals = 12 // each costs a joint draw
	unfinished := slices.DeleteFunc(slices.Clone(r.settings), func(s *setting) bool { return s.failed || s.lacking() == 0 || !r.inDomain(s.x) })
	if x := r.calibrating(); x != nil {
		return r.run(Suggestion{X: x, Policy: Racing}), nil
	}
	if blind := r.Policy.Rule == policy.RandomRule || r.Policy.Rule == policy.SobolRule; blind && len(unfinished) > 0 {
		return Suggestion{X: r.on(unfinished[0].x, r.leastRun(unfinished[0])), Policy: Racing}, nil
	}
	left := r.Budget - len(r.Complete.Y) - len(r.Failed) - len(r.Pending)
	affordable := func(runs int) bool { return left <= 0 || runs <= left }
	rivals := slices.DeleteFunc(slices.Clone(unfinished), func(s *setting) bool { return s.values == nil || !affordable(s.lacking()) })
	mayStart := affordable(min(r.Space[r.Workloads.Axis].Count(), EnoughWorkloads)) || len(rivals) == 0
	if mayStart && r.averaged.Designing() {
		rivals = nil
	}

	var fresh Suggestion
	if mayStart {
		var err error
		if fresh, err = r.averaged.propose(ctx); errors.Is(err, ErrExhausted) && len(unfinished) > 0 {
			if len(rivals) == 0 {
				return r.run(Suggestion{X: r.on(unfinished[0].x, r.leastRun(unfinished[0])), Policy: Racing}), nil
			}
		} else if err != nil {
			return fresh, err
		}
	}
	if len(rivals) == 0 && fresh.Prediction == nil {
		fresh.X = r.on(fresh.X, r.leastRun(r.blank(fresh.X)))
		return fresh, nil
	}
	bar := r.bar()
	rivals = pick(rivals, least(mostRivals, len(rivals), func(i int) float64 { return -bar.margin(r, rivals[i].averages) }))
	if fresh.X != nil {
		rivals = append(rivals, r.blank(fresh.X))
	}
	best, chosen := prospect{worth: math.NaN()}, 0
	for i, s := range rivals {
		if one := r.prospect(s, bar); !(one.worth <= best.worth) {
			best, chosen = one, i
		}
	}
	if fresh.X == nil || chosen < len(rivals)-1 {
		fresh = Suggestion{Policy: Racing}
	}
	fresh.X = r.on(rivals[chosen].x, best.workload)
	return r.run(fresh), nil
}

// run completes a suggestion with the belief about its one run.
func (r *race) run(s Suggestion) Suggestion {
	prediction := r.predictRun(s.X)
	if s.Prediction != nil {
		prediction.Score = s.Prediction.Score
	}
	if s.Notes = slices.Compact(slices.Concat(s.Notes, r.notes)); prediction.Estimates[0] != nil {
		s.Prediction = &prediction
	}
	return s
}

// blank returns the setting at x, without recording one that is new.
func (r *race) blank(x []float64) *setting {
	if i := slices.IndexFunc(r.settings, func(s *setting) bool { return slices.Equal(s.x, x) }); i >= 0 {
		return r.settings[i]
	}
	count := r.Space[r.Workloads.Axis].Count()
	return &setting{x: x, results: make([][]int, count), started: make([]int, count)}
}

// inDomain reports whether a setting could be suggested now, with today's bounds and what a batch holds.
func (r *race) inDomain(x []float64) bool {
	box := r.averaged.domain.Box
	for k, v := range x {
		if v < box.Low[k] || v > box.High[k] {
			return false
		}
	}
	return r.Region.Holds(x)
}

// calibrating returns a run of a tried setting on a workload that no setting has run, or nil. Nothing else tells that workload's size.
func (r *race) calibrating() []float64 {
	first := slices.IndexFunc(r.settings, func(s *setting) bool { return !s.failed && r.inDomain(s.x) })
	if first < 0 {
		return nil
	}
	if w := slices.Index(r.runCounts(), 0); w >= 0 {
		return r.on(r.settings[first].x, w)
	}
	return nil
}

func (r *race) runCounts() []int {
	counts := make([]int, r.Space[r.Workloads.Axis].Count())
	for _, s := range r.settings {
		for w, started := range s.started {
			counts[w] += started
		}
	}
	return counts
}

// leastRun returns, of the workloads that the setting has run the least, the one that all have.
func (r *race) leastRun(s *setting) int {
	counts := r.runCounts()
	return least(1, len(counts), func(w int) float64 { return float64(s.started[w]*(r.Count+1) + counts[w]) })[0]
}

// NextRunOf returns a setting on the next workload that it needs in order to be recommended, or nil if there is none.
func (p *Proposer) NextRunOf(ctx context.Context, x []float64) ([]float64, error) {
	r, err := p.raced(ctx)
	if err != nil {
		return nil, err
	}
	s := r.blank(p.on(x, 0))
	if s.failed || s.lacking() == 0 {
		return nil, nil
	}
	return p.on(x, r.leastRun(s)), nil
}

// bar is what a setting has to beat: the merits of the feasible ones that have run, or are running, on enough workloads.
type bar struct {
	front [][]float64
	spans []float64
}

func (r *race) bar() (b bar) {
	var all [][]float64
	for _, s := range r.scored {
		if all = append(all, r.merits(s.averages)); s.lacking() == 0 && r.feasible(s.averages) && r.averaged.Space.Inside(s.x) && r.Region.Holds(s.x) {
			b.front = append(b.front, all[len(all)-1])
		}
	}
	var floor []float64
	for j := range all[0] {
		sorted := sortedColumn(all, j)
		span := sorted[len(sorted)-1] - sorted[(len(sorted)-1)/2]
		if !(span > 0) {
			span = 1
		}
		b.spans, floor = append(b.spans, span), append(floor, sorted[(len(sorted)-1)/2])
	}
	if b.front == nil {
		b.front = [][]float64{floor}
	}
	return b
}

func (r *race) merits(averages []float64) (merits []float64) {
	for o := range r.series {
		if r.series[o].Objective {
			merits = append(merits, r.series[o].merit(averages[o]))
		}
	}
	return merits
}

func (r *race) feasible(averages []float64) bool {
	for o := range r.series {
		if !r.series[o].allows(averages[o]) {
			return false
		}
	}
	return true
}

// margin returns by how much some averages clear the bar: the least, over its members, of the greatest lead in any objective (Svenson and Santner 2016).
func (b bar) margin(r *race, averages []float64) float64 {
	merits, margin := r.merits(averages), math.Inf(1)
	for _, member := range b.front {
		lead := math.Inf(-1)
		for j, merit := range merits {
			lead = max(lead, (merit-member[j])/b.spans[j])
		}
		margin = min(margin, lead)
	}
	return margin
}

// prospect is what a setting promises, and the workload that would tell the most about it.
type prospect struct {
	worth    float64
	workload int
}

// prospect draws the results that a setting lacks. With the margin taken as normal, and p its chance of being positive,
//
//	worth = log(P(feasible) E max(margin, 0) / (1 + (lacking - 1) √p))
//
// The divisor is the runs to expect: the next, and the rest only if that one keeps the setting in the race.
func (r *race) prospect(s *setting, b bar) prospect {
	const draws = 200
	values := make([][][]float64, len(r.series))
	for o := range r.series {
		values[o] = r.drawRuns(o, s, draws)
	}
	margins, averages, feasible := make([]float64, draws), make([]float64, len(r.series)), 0.5
	for d := range margins {
		for o := range averages {
			averages[o] = r.series[o].averageOf(values[o][d])
		}
		if margins[d] = b.margin(r, averages); r.feasible(averages) {
			feasible++
		}
	}
	// The upper half alone gives the deviation: a long tail of poor results promises nothing.
	const oneDeviation = 0.8413
	sorted := slices.Sorted(slices.Values(margins))
	center := sorted[draws/2]
	deviation := max(sorted[int(math.Round(oneDeviation*draws))]-center, 1e-9)
	logGain, _, _ := normal.LogHinge(center / deviation)
	runs := 1 + float64(max(s.lacking(), 1)-1)*math.Sqrt(normal.CDF(center/deviation))
	return prospect{logGain + math.Log(deviation*feasible/draws/runs), r.mostTelling(s, values, margins)}
}

// drawRuns returns draws of a series on every workload, from the weightiest member. What has been measured stays as it is.
// Every setting gets the same random numbers, so that chance does not choose between them.
func (r *race) drawRuns(o int, s *setting, count int) [][]float64 {
	one, known := &r.series[o], make([]float64, len(s.results))
	var open []int
	var points [][]float64
	for w := range known {
		switch known[w] = one.reading(s, w); {
		case !math.IsNaN(known[w]):
		case one.Formula != nil:
			known[w] = one.Formula(r.on(s.x, w))
		case one.knows(w):
			open, points = append(open, w), append(points, r.on(s.x, w))
		}
	}
	draws := slices.Repeat([][]float64{known}, count)
	if len(open) == 0 {
		return draws
	}
	member := one.model.Members[0]
	joint, err := member.Joint(points)
	if err != nil {
		return draws
	}
	rng := r.stream(forPolicy, r.Count*len(r.series)+o)
	for d := range draws {
		draws[d] = slices.Clone(known)
		for g, z := range joint.Draw(rng) {
			draws[d][open[g]] = one.result(open[g], z+math.Sqrt(member.Noise.At(points[g]))*rng.NormFloat64())
		}
	}
	return draws
}

// mostTelling returns, of the workloads that a setting has run the least, the one whose
// results explain the most of the margin's variance, for their cost if that is measured.
//
// First runs go round the workloads, in shares that grow as the fourth root of that. Most settings get no
// other run, so the search would otherwise find the best for one workload, and learn little of the rest.
func (r *race) mostTelling(s *setting, values [][][]float64, margins []float64) int {
	fewest, order, counts := slices.Min(s.started), ranks(margins), r.runCounts()
	return least(1, len(s.started), func(w int) float64 {
		if s.started[w] > fewest {
			return math.Inf(1)
		}
		explained := 0.0
		for o := range r.series {
			if r.series[o].Objective {
				explained += squaredCorrelation(ranks(column(values[o], w)), order)
			}
		}
		if cost := &r.series[len(r.series)-1]; r.Costs != nil && cost.knows(w) {
			explained /= median(column(values[len(values)-1], w))
		}
		if s.measured() == 0 {
			explained /= math.Pow(float64(counts[w]+1), 4)
		}
		return -explained
	})[0]
}

// ranks returns each value's place in the order, counted from the middle. Equal values share one.
func ranks(values []float64) []float64 {
	sorted, places := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	mean := 0.0
	for i, v := range values {
		place, _ := slices.BinarySearch(sorted, v)
		places[i], mean = float64(place), mean+float64(place)/float64(len(values))
	}
	for i := range places {
		places[i] -= mean
	}
	return places
}

// squaredCorrelation is of two lists with mean 0. It is 0 if either is constant.
func squaredCorrelation(a, b []float64) float64 {
	product := linalg.Dot(a, b)
	return product * product / max(linalg.Dot(a, a)*linalg.Dot(b, b), 1)
}
