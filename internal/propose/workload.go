package propose

import (
	"cmp"
	"context"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/space"
)

// Average is how an objective's results on the workloads make one.
type Average string

// The averages.
const (
	Arithmetic Average = "arithmetic"
	Geometric  Average = "geometric"
	Worst      Average = "worst"
)

// EnoughWorkloads is on how many workloads a setting must have run to be recommended, if there are more.
// The mean of that many misses the whole's by under a third of their deviation, before the model helps.
const EnoughWorkloads = 12

// Workloads says that each trial runs one value of an axis, and that a setting is judged on them all.
//
// There are two levels. One model of all the runs, with the workload as an input, fills in what each tried setting
// has not run, which gives it an average. An ordinary search on those averages proposes new settings.
// Whether to start one, or to run a tried setting on a further workload, is a race: see [race.next].
type Workloads struct {
	Axis    int
	Average Average
	// Signs holds, for each outcome, the factor that turned the user's result into the engine's.
	Signs []float64
}

// setting is a point but for its workload, with its runs.
type setting struct {
	x []float64 // on the first workload
	// results holds, for each workload, indexes among the complete trials. started also counts the pending ones.
	results [][]int
	started []int
	failed  bool
	// values holds, for each series, its result on each workload, measured or predicted, and averages their average.
	values   [][]float64
	averages []float64
}

// measured counts the workloads on which the setting has a result.
func (s *setting) measured() (count int) {
	for _, runs := range s.results {
		count += min(len(runs), 1)
	}
	return count
}

// lacking returns how many more workloads must be started before the setting could be recommended.
func (s *setting) lacking() int {
	lacking := min(len(s.started), EnoughWorkloads)
	for _, count := range s.started {
		lacking -= min(count, 1)
	}
	return max(lacking, 0)
}

// race is a Proposer's state under workloads.
type race struct {
	*Proposer
	settings []*setting // in the order that they were first met
	byKey    map[string]*setting
	// series holds the outcomes, and then the cost.
	series []series
	notes  []string
	// averaged searches over settings, and scored holds the setting of each of its results.
	averaged *Proposer
	scored   []*setting
}

// on returns a point on the w-th workload.
func (p *Proposer) on(x []float64, w int) []float64 {
	x = slices.Clone(x)
	x[p.Workloads.Axis] = p.Space[p.Workloads.Axis].At(w)
	return x
}

// workloadOf returns the position of a point's workload, and false for one that is no longer listed.
func (p *Proposer) workloadOf(x []float64) (w int, listed bool) {
	axis, at := &p.Space[p.Workloads.Axis], x[p.Workloads.Axis]
	w = axis.Index(at)
	return w, axis.At(w) == at
}

func (r *race) settingOf(x []float64) *setting {
	x = r.on(x, 0)
	key, count := space.Key(x), r.Space[r.Workloads.Axis].Count()
	if r.byKey[key] == nil {
		r.byKey[key] = &setting{x: x, results: make([][]int, count), started: make([]int, count)}
		r.settings = append(r.settings, r.byKey[key])
	}
	return r.byKey[key]
}

// raced groups the trials by setting and fits the models, if that is still to do.
func (p *Proposer) raced(ctx context.Context) (*race, error) {
	if p.race != nil {
		return p.race, nil
	}
	r := &race{Proposer: p, byKey: map[string]*setting{}}
	for i, x := range p.Complete.X {
		if w, listed := p.workloadOf(x); listed {
			s := r.settingOf(x)
			s.results[w] = append(s.results[w], i)
			s.started[w]++
		}
	}
	for _, x := range p.Failed {
		if _, listed := p.workloadOf(x); listed {
			r.settingOf(x).failed = true
		}
	}
	if err := r.fitSeries(ctx); err != nil {
		return nil, err
	}
	r.averaged = New(r.averagedProblem(), r.averagedHistory())
	for _, x := range p.Pending {
		r.reserve(x)
	}
	p.race = r
	return r, nil
}

// reserve notes a pending run.
func (r *race) reserve(x []float64) {
	if w, listed := r.workloadOf(x); listed {
		s := r.settingOf(x)
		if !r.averaged.taken[space.Key(s.x)] {
			r.averaged.Reserve(s.x)
		}
		s.started[w]++
	}
	r.averaged.Count = r.Count
}

func (r *race) fitSeries(ctx context.Context) error {
	for o := range 1 + len(r.Others) {
		r.series = append(r.series, r.seriesOf(o))
		_, r.series[o].data = r.outcome(o)
	}
	if r.Costs != nil {
		cost := &Outcome{Model: gp.Config{Families: gp.DefaultFamilies()[:1]}, Formula: r.CostFormula}
		data := gp.Data{X: r.Complete.X, Y: r.Costs, Categorical: r.Complete.Categorical}
		r.series = append(r.series, series{Outcome: cost, data: data, average: Arithmetic, logs: true, sign: 1})
	}
	notes, errs := make([][]string, len(r.series)), make([]error, len(r.series))
	parallel.For(r.Cores, len(r.series), func(_, o int) { notes[o], errs[o] = r.fitOne(ctx, &r.series[o]) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	r.notes = slices.Compact(slices.Concat(notes...))
	for o := range r.series {
		fill := r.filler(&r.series[o])
		for _, s := range r.settings {
			values := fill(s)
			s.values, s.averages = append(s.values, values), append(s.averages, r.series[o].averageOf(values))
		}
	}
	return nil
}

func (r *race) averagedProblem() Problem {
	const usualRuns = 2 // of a setting, which turns the budget into one of settings
	problem := r.Slice(r.on(make([]float64, len(r.Space)), 0), []int{r.Workloads.Axis})
	problem.Workloads, problem.Untried, problem.Budget = nil, false, (r.Budget+usualRuns-1)/usualRuns
	problem.averages, problem.Others = true, slices.Clone(problem.Others)
	problem.Formula, problem.CostFormula = r.averagedFormula(0), r.averagedFormula(1+len(r.Others))
	// Among the averages are estimates, whose errors look like noise. That is no reason to doubt those that were measured.
	problem.ByReadings = !r.series[0].showsNoise(r.settings)
	for o := range problem.Others {
		problem.Others[o].Formula, problem.Others[o].ByReadings = r.averagedFormula(1+o), !r.series[1+o].showsNoise(r.settings)
	}
	return problem
}

// averagedFormula returns the average over the workloads of the o-th series' formula, or nil if it has none.
func (r *race) averagedFormula(o int) func(x []float64) float64 {
	if o >= len(r.series) || r.series[o].Formula == nil {
		return nil
	}
	return func(x []float64) float64 {
		values := make([]float64, r.Space[r.Workloads.Axis].Count())
		for w := range values {
			values[w] = r.series[o].Formula(r.on(x, w))
		}
		return r.series[o].averageOf(values)
	}
}

// averagedHistory has a result for each setting that has one and has not failed. It is only an estimate until that has run on enough.
func (r *race) averagedHistory() History {
	history := History{Pruned: map[int]bool{}, Count: r.Count}
	columns := make([][]float64, len(r.series))
	for _, s := range r.settings {
		if s.failed {
			history.Failed = append(history.Failed, s.x)
			continue
		}
		history.Pruned[len(r.scored)] = s.measured() < min(len(s.results), EnoughWorkloads)
		r.scored, history.Complete.X = append(r.scored, s), append(history.Complete.X, s.x)
		for o, average := range s.averages {
			columns[o] = append(columns[o], average)
		}
	}
	history.Complete.Y = columns[0]
	for _, column := range columns[1 : 1+len(r.Others)] {
		history.Readings = append(history.Readings, Readings{Y: column})
	}
	if r.Costs != nil {
		history.Costs = columns[len(columns)-1]
	}
	return history
}
