// Package fidelity chooses at which fidelity to run each trial, and says what low ones tell of the highest. It does no I/O.
//
// The surrogate models the highest fidelity alone. The runs of one setting are its learning curve, and
// a setting that has yet to run at the highest is an uncertain observation, as a pruned trial is.
package fidelity

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/curve"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/spec"
)

// Settings is the measured trials of a study with a fidelity, grouped by their other parameters.
type Settings struct {
	spec *spec.Spec
	// runs holds each setting's trials by rising fidelity, points its coordinates at the highest, and indexes its place by their key.
	runs    [][]ledger.Trial
	points  [][]float64
	indexes map[string]int
	search  *curve.Search
	ladder  curve.Ladder
	rungs   []curve.Rung
}

// New groups a ledger's trials. Points holds the coordinates of each, or nil.
func New(s *spec.Spec, trials *ledger.Ledger, points [][]float64) *Settings {
	all, f, rules := &Settings{spec: s, indexes: map[string]int{}}, s.Fidelities(), ledger.RulesOf(s)
	for i, t := range trials.Trials() {
		if points[i] == nil || ledger.IsConfirmation(t) || !rules.IsMeasured(t) {
			continue
		}
		x := f.AtTop(points[i])
		g, seen := all.indexes[space.Key(x)]
		if !seen {
			g = len(all.runs)
			all.indexes[space.Key(x)], all.runs, all.points = g, append(all.runs, nil), append(all.points, x)
		}
		all.runs[g] = append(all.runs[g], t)
	}
	curves := make([]curve.Trial, len(all.runs))
	for g, runs := range all.runs {
		slices.SortStableFunc(runs, func(a, b ledger.Trial) int { return cmp.Compare(f.Of(a.Params), f.Of(b.Params)) })
		if above := slices.IndexFunc(runs, func(t ledger.Trial) bool { return f.Of(t.Params) > f.Highest }); above > 0 {
			all.runs[g] = runs[:above] // The bounds have been narrowed since.
		}
		curves[g] = all.curves(g)
	}
	share := trials.Shares(s)
	for _, value := range f.Values {
		all.rungs = append(all.rungs, curve.Rung{Step: value, Cost: share(value)})
	}
	all.search = s.CurveSearch(curves)
	all.ladder = all.search.Ladder(all.rungs)
	return all
}

// Count returns how many settings have a result.
func (s *Settings) Count() int { return len(s.runs) }

// last returns the g-th setting's run at the highest fidelity that it has reached.
func (s *Settings) last(g int) ledger.Trial { return s.runs[g][len(s.runs[g])-1] }

func (s *Settings) complete(g int) bool {
	f := s.spec.Fidelities()
	return f.Of(s.last(g).Params) == f.Highest
}

// curves returns the g-th setting in the engine's terms. Repeats at one fidelity are averaged.
func (s *Settings) curves(g int) curve.Trial {
	f := s.spec.Fidelities()
	t := curve.Trial{X: s.points[g], Outside: !s.spec.Recommendable(s.spec.Without(spec.Fidelity, s.last(g).Params))}
	for _, outcome := range s.spec.Outcomes {
		var points []curve.Point
		repeats := 0.0
		for _, run := range s.runs[g] {
			value, measured := run.Results[outcome.Name]
			switch p, n := (curve.Point{Step: f.Of(run.Params), Value: outcome.Sign() * value}), len(points); {
			case !measured:
			case n > 0 && points[n-1].Step == p.Step:
				repeats++
				points[n-1].Value += p.Value/repeats - points[n-1].Value/repeats
			default:
				points, repeats = append(points, p), 1
			}
		}
		if t.Curves = append(t.Curves, points); !s.complete(g) {
			continue
		}
		final := math.NaN()
		if n := len(points); n > 0 && points[n-1].Step == f.Highest {
			final = points[n-1].Value
		}
		t.Finals = append(t.Finals, final)
	}
	return t
}

// Estimates returns, by the number of its last run, what to expect at the highest fidelity of each setting that has not run there.
func (s *Settings) Estimates() map[int]spec.Expected {
	estimates := map[int]spec.Expected{}
	for g, expected := range s.spec.Expect(s.ladder.Estimates) {
		if expected.Results != nil {
			estimates[s.last(g).Number] = expected
		}
	}
	return estimates
}
