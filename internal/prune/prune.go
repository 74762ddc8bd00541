// Package prune decides from learning curves whether a trial should end early, and what a pruned one would have reached.
// It does no I/O, so `lode run`, `lode tell --interim`, the server and the Go package all decide alike.
package prune

import (
	"math"
	"sync"

	"github.com/lode/lode/internal/curve"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Pruner is what the finished trials say of how a trial goes on. It never changes, so running trials may consult it at once.
type Pruner struct {
	spec  *spec.Spec
	rules ledger.Rules
	// numbers holds that of each trial of the search, which is fitted when first needed.
	numbers []int
	search  func() *curve.Search
}

// New returns the Pruner of a study's trials as they stand. Without a step in the study it prunes nothing.
func New(s *spec.Spec, trials *ledger.Ledger) *Pruner {
	p := &Pruner{spec: s, rules: ledger.RulesOf(s)}
	var ended []ledger.Trial
	for _, t := range trials.Trials() {
		if p.rules.Step != "" && !ledger.IsConfirmation(t) && (p.rules.IsMeasured(t) || t.State == ledger.Pruned && p.hasCurve(t)) {
			ended, p.numbers = append(ended, t), append(p.numbers, t.Number)
		}
	}
	p.search = sync.OnceValue(func() *curve.Search {
		known := make([]curve.Trial, len(ended))
		for i, t := range ended {
			known[i] = p.curves(t)
		}
		return s.CurveSearch(known)
	})
	return p
}

func (p *Pruner) hasCurve(t ledger.Trial) bool {
	return len(p.rules.CurveOf(t, p.spec.Outcomes[0].Name)) > 0
}

// curves returns a trial in the engine's terms.
func (p *Pruner) curves(t ledger.Trial) curve.Trial {
	c := curve.Trial{X: make([]float64, len(p.spec.Axes)), Outside: !p.spec.Recommendable(t.Params)}
	if unplaced, err := p.spec.Encode(nil, c.X, t.Params); unplaced != "" || err != nil {
		clear(c.X) // Its curves still say how curves go on.
	}
	for _, outcome := range p.spec.Outcomes {
		reports := p.rules.CurveOf(t, outcome.Name)
		points := make([]curve.Point, len(reports))
		for i, report := range reports {
			points[i] = curve.Point{Step: report.Step, Value: outcome.Sign() * report.Value}
		}
		c.Curves = append(c.Curves, points)
		if t.State == ledger.Complete {
			final, measured := t.Results[outcome.Name]
			if !measured {
				final = math.NaN()
			}
			c.Finals = append(c.Finals, outcome.Sign()*final)
		}
	}
	return c
}

// ShouldPrune reports whether a running trial, with its settings and its curves so far, should end at its last report.
// Only a trial of the search is ever pruned.
func (p *Pruner) ShouldPrune(t ledger.Trial) bool {
	return t.Role == ledger.Search && p.hasCurve(t) && p.search().ShouldPrune(p.curves(t))
}

// Estimates returns, by number, the final results to expect of the pruned trials that have curves. They go to the model alone.
func (p *Pruner) Estimates() map[int]spec.Expected {
	estimates := map[int]spec.Expected{}
	for i, expected := range p.spec.Expect(p.search().Estimates) {
		if expected.Results != nil {
			estimates[p.numbers[i]] = expected
		}
	}
	return estimates
}
