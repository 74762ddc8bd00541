package spec

import (
	"math"

	"github.com/lode/lode/internal/curve"
)

// CurveSearch returns what some trials' curves say. Each has a curve for each outcome, times that outcome's sign.
func (s *Spec) CurveSearch(trials []curve.Trial) *curve.Search {
	goals := []curve.Goal{{Objective: true, Target: s.Problem.Target, Limits: s.Problem.Limits}}
	for _, other := range s.Problem.Others {
		goals = append(goals, curve.Goal{Objective: other.Objective, Target: other.Target, Limits: other.Limits})
	}
	return curve.NewSearch(goals, trials, s.Axes.Categorical())
}

// Expected is what a trial that was cut short would have measured.
type Expected struct {
	Results Results
	// Doubts holds each result's variance, as a share of that among all trials.
	Doubts Results
}

// Expect returns an Expected for each trial of a search, from its estimates of each outcome. That of a complete one is empty.
func (s *Spec) Expect(estimatesOf func(outcome int) []curve.Estimate) []Expected {
	var all []Expected
	for g, outcome := range s.Outcomes {
		estimates := estimatesOf(g)
		if all == nil {
			all = make([]Expected, len(estimates))
		}
		for i, estimate := range estimates {
			if math.IsNaN(estimate.Value) {
				continue
			}
			if all[i].Results == nil {
				all[i] = Expected{Results{}, Results{}}
			}
			all[i].Results[outcome.Name], all[i].Doubts[outcome.Name] = outcome.Sign()*estimate.Value, estimate.Doubt
		}
	}
	return all
}
