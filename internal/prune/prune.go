// Package prune decides from learning curves whether a trial should end early, and what a pruned one would have reached.
// It does no I/O, so `lode run`, `lode tell --interim`, the server and the Go package all decide alike.
package prune

import (
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Pruner is what the finished trials say of how a trial goes on. It never changes, so running trials may consult it at once.
type Pruner struct {
	rules ledger.Rules
	known curves
}

// New returns the Pruner of a study's trials as they stand. Without a step in the study it prunes nothing.
func New(s *spec.Spec, trials *ledger.Ledger) *Pruner {
	p := &Pruner{rules: ledger.RulesOf(s), known: curves{objective: s.Outcomes[0].Objective}}
	if p.rules.Step == "" {
		return p
	}
	c := &p.known
	c.best = trials.Progress(s).Best
	for _, t := range trials.Trials() {
		switch reports := p.rules.CurveOf(t, c.objective.Name); {
		case len(reports) == 0 || ledger.IsConfirmation(t):
		case p.rules.IsMeasured(t):
			c.complete = append(c.complete, curve{t.Number, c.bestSoFar(reports), t.Results[c.objective.Name]})
		case t.State == ledger.Pruned:
			c.pruned = append(c.pruned, curve{number: t.Number, best: c.bestSoFar(reports)})
		}
	}
	return p
}

// ShouldPrune reports whether a running trial, with its settings and its curves so far, should end at its last report.
// Only a trial of the search is ever pruned.
func (p *Pruner) ShouldPrune(t ledger.Trial) bool {
	reports := p.rules.CurveOf(t, p.known.objective.Name)
	return t.Role == ledger.Search && len(reports) > 0 && p.known.shouldPrune(reports)
}

// Estimates returns, by number, the final results to expect of the pruned trials that have curves.
// They go to the model alone. A trial of which too little is known has none.
func (p *Pruner) Estimates() map[int]spec.Results {
	estimates := map[int]spec.Results{}
	for number, final := range p.known.estimates() {
		estimates[number] = spec.Results{p.known.objective.Name: final}
	}
	return estimates
}
