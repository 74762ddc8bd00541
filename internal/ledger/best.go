package ledger

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/pareto"
	"github.com/lode/lode/internal/spec"
)

// Progress is how far a study has come, by its readings as they stand. Only trials that could be recommended
// count as best: complete ones of the search, within today's bounds and constraints, whose readings meet the limits.
// With workloads, the readings are the averages of the settings that have run on enough.
type Progress struct {
	Counts
	// Used is [Ledger.Spent], rounded up, and Done the part of it that has finished.
	Used, Done int
	// Front counts those that no other equals or beats in every objective.
	Front int
	// Best is their best reading of the first objective, and nil before the first.
	Best *float64
	// Unimproved counts the trials within today's space that have finished since one last joined the front.
	Unimproved int
}

// bestSoFar sums up the first seen of a ledger's finished trials.
type bestSoFar struct {
	seen       int
	front      pareto.Archive
	best       *float64
	unimproved int
	runs       workloadRuns
}

// RulesOf returns the rules of a checked study.
func RulesOf(s *spec.Spec) Rules {
	r := Rules{Step: s.Options.Prune, Numeric: s.ResultNames()}
	for _, outcome := range s.Outcomes {
		if outcome.Optimized {
			r.Objectives = append(r.Objectives, outcome.Name)
		} else {
			r.Vital = append(r.Vital, outcome.Name)
		}
	}
	if HasView(s.Space, s.Options) {
		required, others := s.Measured()
		r.Numeric = slices.Concat(r.Numeric, required, others)
		r.study, r.Vital, r.Context = s, append(r.Vital, required...), map[string]bool{}
		for _, k := range s.WithRole(spec.Context) {
			r.Context[s.Names[k]] = !s.Axes[k].Categorical()
		}
	}
	return r
}

// HasView reports whether a study's rules need more than names: it has roles or derived results.
func HasView(space spec.Space, options spec.Options) bool {
	return len(options.Derived) > 0 || slices.ContainsFunc(space, func(p spec.Parameter) bool { return p.Role != "" })
}

// Progress returns how far the study has come. It looks at each trial once, so s must always be the same.
func (l *Ledger) Progress(s *spec.Spec) Progress {
	rules, b := RulesOf(s), &l.best
	for ; b.seen < len(l.finished); b.seen++ {
		t := l.trials[l.finished[b.seen]]
		if !IsEvidence(t) || !s.Recommendable(t.Params) {
			continue
		}
		if s.Workload() != "" {
			t.Results = b.runs.averaged(s, t)
		}
		if b.unimproved++; rules.IsMeasured(t) && len(s.Broken(t.Results, t.Text)) == 0 {
			b.rank(s.Outcomes[:len(rules.Objectives)], t.Results)
		}
	}
	return Progress{Counts: l.counts, Used: -l.Left(s, 0), Done: int(math.Ceil(l.spent(s, false))), Front: b.front.Len(), Best: b.best, Unimproved: b.unimproved}
}

// rank puts a reading on the front, unless one there is as good.
func (b *bestSoFar) rank(objectives []spec.Outcome, results spec.Results) {
	merits := make([]float64, len(objectives))
	for j, o := range objectives {
		merits[j] = -Loss(o.Objective, results[o.Name])
	}
	if !b.front.Add(merits) {
		return
	}
	b.unimproved = 0
	if first := objectives[0].Objective; b.best == nil || Loss(first, results[first.Name]) < Loss(first, *b.best) {
		b.best = new(results[first.Name])
	}
}

// Loss is lower for a better reading.
func Loss(objective spec.Objective, value float64) float64 {
	switch {
	case objective.Match != nil:
		return math.Abs(value - *objective.Match)
	case objective.Maximize:
		return -value
	default:
		return value
	}
}
