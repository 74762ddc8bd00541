package study

import (
	"context"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/expr"
)

// limit is a constraint on one measured result.
type limit struct {
	text, result string
	clause       expr.Clause
}

// limits judges readings as they stand. What is probably feasible is the model's business.
type limits []limit

// limitsOf picks out the measured constraints of a definition that an optimiser accepts.
func limitsOf(definition Definition) (found limits) {
	for _, text := range definition.Options.Constraints {
		syntax, err := expr.Parse(text)
		if err != nil {
			continue
		}
		var names []string
		for _, name := range syntax.Mentions() {
			if !slices.Contains(names, name.Text) {
				names = append(names, name.Text)
			}
		}
		if len(names) != 1 || hasParameter(definition.Space, names[0]) {
			continue
		}
		if clause, err := syntax.Compile(expr.Scope{Names: names, Categories: make([][]string, 1)}); err == nil {
			found = append(found, limit{text, names[0], clause})
		}
	}
	return found
}

// brokenBy returns the constraints that some results break, or have no reading for.
func (l limits) brokenBy(results lode.Results) (broken []string) {
	for _, limit := range l {
		value, measured := results[limit.result]
		if !measured || !limit.clause.At(expr.Point{Values: []float64{value}, Inactive: []bool{false}}).Holds {
			broken = append(broken, limit.text)
		}
	}
	return broken
}

// Broken returns the measured constraints that a trial's readings break, or have no reading for.
func (s *Study) Broken(trial lode.Trial) []string { return s.history.limits.brokenBy(trial.Results) }

// Tally is how a measured constraint has fared in the complete trials.
type Tally struct {
	Constraint     string
	Held, Readings int
}

// Tally returns one for each measured constraint.
func (s *Study) Tally(ctx context.Context) ([]Tally, error) {
	return withHistory(ctx, s, func(h *history) (tallies []Tally, _ error) {
		for i, limit := range h.limits {
			tally := Tally{Constraint: limit.text}
			for _, trial := range h.trials {
				if _, measured := trial.Results[limit.result]; measured && trial.State == lode.Complete {
					tally.Readings++
					tally.Held += 1 - len(h.limits[i:i+1].brokenBy(trial.Results))
				}
			}
			tallies = append(tallies, tally)
		}
		return tallies, nil
	})
}
