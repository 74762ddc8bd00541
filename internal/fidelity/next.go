package fidelity

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lode/lode/internal/curve"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/spec"
)

const (
	// firstSettings is how many run at a low fidelity before the best of them climbs to the highest.
	firstSettings = 10
	// longestSpell is how much of the budget may go on a trusted fidelity, and those below it, in a row, and twice that at first.
	// Only a run at the highest can show that they mislead.
	longestSpell = 0.4
	// leastForContrast is how many units of the budget must be left for one to go on a poor setting.
	leastForContrast = 6
	// mostRivals bounds how many settings are scored against a new one.
	mostRivals = 50
)

// pairing is the policy of a run that only tests a low fidelity.
const pairing = "fidelity"

// Run is a trial to run. The Suggestion is for the highest fidelity.
type Run struct {
	propose.Suggestion
	Fidelity float64
	// Params is nil for a new setting, and otherwise as in that setting's last run.
	Params spec.Params
}

// Next returns the run with the most expected gain for its cost: a new setting's, or that of a tried one at a higher fidelity.
// The trials and points are those that the settings came from, and any suggested since. Fits says which tried points a batch can take.
func (s *Settings) Next(ctx context.Context, p *propose.Proposer, trials *ledger.Ledger, points [][]float64, fits func(x []float64) bool) (Run, error) {
	state := s.survey(trials, points)
	// A low run must leave enough of the budget for one at the highest.
	left := float64(s.spec.Options.Budget) - trials.Spent(s.spec)
	longest := longestSpell
	if state.whole == 0 {
		longest *= 2
	}
	allowed := func(r curve.Rung, trust float64) bool {
		return (left < 1 || left-r.Cost >= 1) && state.spell < longest*trust
	}

	settings := slices.DeleteFunc(s.likeliestFirst(), func(g int) bool {
		return state.closed[g] || !p.Offers(s.points[g]) || !fits(s.points[g])
	})
	// Runs that have been forgotten leave a gap in the first design. The same settings fill it, and so test the low fidelity further.
	if forgotten := slices.DeleteFunc(slices.Clone(settings), func(g int) bool { return !s.ladder.Distrusts(g) }); len(forgotten) > 0 && p.Designing() {
		g := slices.Min(forgotten)
		return s.again(p, g, s.spec.Fidelities().Highest, "since its low fidelity tells too little"), nil
	}
	// One setting at the highest says nothing of whether the low fidelity ranks settings rightly, and other promising ones say
	// little. So the second is a poor one, though not the very worst, which is often broken at any fidelity.
	if n := len(settings); n >= 4 && state.whole == 1 && state.measured && (left < 1 || left >= leastForContrast) {
		return s.again(p, settings[(n-1)*3/4], s.spec.Fidelities().Highest, "to learn what a poor result at a low fidelity means"), nil
	}
	if state.whole == 0 && len(settings) > 0 { // With no best to improve on, a gain in knowledge would count for more than a good result.
		settings = []int{s.ladder.Best(settings)}
	}
	settings = settings[:min(len(settings), mostRivals)]
	fresh, rivals, choices := s.ladder.ForNew(allowed), make([]propose.Rival, len(settings)), make([]curve.Choice, len(settings))
	for i, g := range settings {
		choices[i] = s.ladder.ForTried(g, allowed)
		rivals[i] = propose.Rival{X: s.points[g], Weight: choices[i].Saving / fresh.Saving}
	}
	top := len(s.rungs) - 1
	if g := len(s.runs) - 1; fresh.Rung < top && s.unpaired(g) && !state.closed[g] && p.Offers(s.points[g]) && fits(s.points[g]) {
		if fidelity := s.rungs[fresh.Rung].Step; s.holds(s.points[g], fidelity) {
			return s.again(p, g, fidelity, "to learn how far a low fidelity can be trusted"), nil
		}
	}
	wantNew := state.whole > 0 || fresh.Rung < top && len(s.runs) < firstSettings
	if state.whole == 0 && wantNew {
		rivals = nil
	}
	suggestion, i, err := p.NextOr(ctx, rivals, wantNew)
	if err != nil {
		return Run{}, err
	}
	run, rung := Run{Suggestion: suggestion}, fresh.Rung
	if i >= 0 {
		run.Params, rung = s.last(settings[i]).Params, choices[i].Rung
	} else if g, tried := s.indexes[space.Key(run.X)]; tried && !s.complete(g) { // The search does not see runs that are not trusted.
		run.Params, rung = s.last(g).Params, max(rung, s.ladder.Above(g))
	}
	for rung < top && !s.holds(run.X, s.rungs[rung].Step) {
		rung++
	}
	run.Fidelity = s.rungs[rung].Step
	if name := s.spec.Fidelities().Name; i >= 0 {
		run.Notes = append(slices.Clip(run.Notes), fmt.Sprintf("as trial %d, which had %s = %s", s.last(settings[i]).Number, name, run.Params[name]))
	}
	return run, nil
}

// again returns a further run of the g-th setting, which no score chose.
func (s *Settings) again(p *propose.Proposer, g int, fidelity float64, why string) Run {
	p.Reserve(s.points[g])
	note := fmt.Sprintf("as trial %d, %s", s.last(g).Number, why)
	return Run{propose.Suggestion{X: s.points[g], Policy: pairing, Notes: []string{note}}, fidelity, s.last(g).Params}
}

// unpaired reports whether the g-th setting has run at the highest fidelity alone. Its result at a low one tells the most
// about trust: the settings that climb have all done well there, so they hardly show what a poor result there means.
func (s *Settings) unpaired(g int) bool {
	f := s.spec.Fidelities()
	return g >= 0 && f.Of(s.runs[g][0].Params) == f.Highest
}

// holds reports whether a point meets the constraints at a fidelity.
func (s *Settings) holds(x []float64, fidelity float64) bool {
	return s.spec.Region.Holds(s.spec.AtFidelity(spec.Point{Params: spec.Params{}, X: x}, fidelity).X)
}

// likeliestFirst returns the settings that have yet to run at the highest fidelity, by their chance of beating the best.
func (s *Settings) likeliestFirst() (settings []int) {
	chances := make([]float64, len(s.runs))
	for g := range slices.Backward(s.runs) {
		if !s.complete(g) {
			settings, chances[g] = append(settings, g), s.search.Chance(g)
		}
	}
	slices.SortStableFunc(settings, func(g, h int) int { return cmp.Compare(chances[h], chances[g]) })
	return settings
}

// state is what the open and failed trials add to the measured ones.
type state struct {
	// closed marks the settings that have a run under way, or one that failed.
	closed map[int]bool
	// whole counts the trials at the highest fidelity that have not failed, and measured says that one has its result.
	whole    int
	measured bool
	// spell is the cost of the trials since the last at the highest.
	spell float64
}

func (s *Settings) survey(trials *ledger.Ledger, points [][]float64) state {
	f, share, now := s.spec.Fidelities(), trials.Shares(s.spec), state{closed: map[int]bool{}}
	for i, t := range trials.Trials() {
		if points[i] == nil || !ledger.IsEvidence(t) {
			continue
		}
		if g, measured := s.indexes[space.Key(f.AtTop(points[i]))]; measured && t.State != ledger.Complete {
			now.closed[g] = true
		}
		if fidelity := f.Of(t.Params); fidelity == f.Highest {
			if now.spell = 0; t.State != ledger.Failed {
				now.whole, now.measured = now.whole+1, now.measured || t.State == ledger.Complete
			}
		} else {
			now.spell += share(fidelity)
		}
	}
	return now
}
