package simplify

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// mostEarlier is how many of the pairs that confirmed the winner are used again.
const mostEarlier = 10

// round is a run of one subset on each workload.
type round struct {
	at subset
	// trials is by workload, and has nil for a run that has yet to start.
	trials []*lode.Trial
}

func (r round) isOver() bool {
	return !slices.ContainsFunc(r.trials, func(t *lode.Trial) bool { return t == nil || ledger.IsOpen(*t) })
}

// sample is what a round came to.
type sample struct {
	at subset
	// results are averages over the workloads, and nil if a run failed.
	results lode.Results
	earlier bool
}

// evidence is what the trials hold of a problem.
type evidence struct {
	rounds  []round
	samples []sample
}

func (p *Problem) gather(trials []lode.Trial) (e evidence) {
	trials = slices.SortedFunc(slices.Values(trials), func(a, b lode.Trial) int { return cmp.Compare(a.Number, b.Number) })
	workloads, before := p.spec.Workloads(), len(trials)
	for i, trial := range trials {
		if trial.Role != ledger.Simplify || ledger.IsSetAside(trial) {
			continue
		}
		s, ok := p.subsetOf(trial.Params)
		w := 0
		if workloads != nil {
			w = slices.Index(workloads, trial.Params[p.spec.Workload()])
		}
		if !ok || w < 0 {
			continue
		}
		r := slices.IndexFunc(e.rounds, func(r round) bool { return r.at == s && r.trials[w] == nil })
		if r < 0 {
			r, e.rounds = len(e.rounds), append(e.rounds, round{s, make([]*lode.Trial, max(1, len(workloads)))})
		}
		e.rounds[r].trials[w], before = &trials[i], min(before, i)
	}
	// The first run is the winner's. Until that works, the fault is the program's and not a change's.
	for len(e.rounds) > 0 && e.rounds[0].isOver() {
		if results, _ := p.resultsOf(e.rounds[0]); results != nil {
			break
		}
		e.rounds = e.rounds[1:]
	}
	// Later pairs test the answer, so it must owe them nothing.
	baselines, winners := p.design.Readings(trials[:before], p.winner)
	for i := range min(len(baselines), mostEarlier) {
		e.samples = append(e.samples, sample{subset{}, baselines[i], true}, sample{all(len(p.changed)), winners[i], true})
	}
	for _, r := range e.rounds {
		if results, known := p.resultsOf(r); known {
			e.samples = append(e.samples, sample{at: r.at, results: results})
		}
	}
	return e
}

// resultsOf returns nil for a round in which a run failed. One that is unfinished, or lost a run, is not known.
func (p *Problem) resultsOf(r round) (_ lode.Results, known bool) {
	var each []lode.Results
	for _, trial := range r.trials {
		switch {
		case trial == nil || ledger.IsOpen(*trial) || trial.Lost:
			return nil, false
		case trial.State != lode.Complete || p.spec.Lacking(trial.Results) != "":
			return nil, true
		}
		each = append(each, trial.Results)
	}
	if len(each) == 1 {
		return each[0], true
	}
	return p.spec.Averages(each), true
}

// readings returns the values that some samples have. value gives NaN for one that has none.
func readings(samples []sample, value func(lode.Results) float64) (all []reading) {
	for _, s := range samples {
		if v := value(s.results); !math.IsNaN(v) && !math.IsInf(v, 0) {
			all = append(all, reading{s.at, v, s.earlier})
		}
	}
	return all
}

// resultOf reads a result, or NaN, and maps it.
func resultOf(name string, mapped func(float64) float64) func(lode.Results) float64 {
	return func(results lode.Results) float64 {
		if value, measured := results[name]; measured {
			return mapped(value)
		}
		return math.NaN()
	}
}

// lossOf is an objective's loss: of the logarithm if every reading is above 0, since effects on times and rates multiply.
func lossOf(objective lode.Objective, samples []sample) func(lode.Results) float64 {
	isLinear := objective.Match != nil || slices.ContainsFunc(samples, func(s sample) bool { return s.results != nil && s.results[objective.Name] <= 0 })
	return resultOf(objective.Name, func(value float64) float64 {
		if !isLinear {
			value = math.Log(value)
		}
		return ledger.Loss(objective, value)
	})
}
