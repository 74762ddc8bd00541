package curve

import (
	"slices"
	"sort"
)

// ShouldPrune reports whether a running trial is less likely to beat the best, for each step that it has yet to take, than a new trial is.
func (s *Search) ShouldPrune(t Trial) bool {
	if !s.hopeless(t) {
		return false
	}
	// A report that is worse than the one before may be a spike, so it cannot end a trial by itself.
	reports, goal := t.Curves[0], s.goals[0]
	n := len(reports)
	return n < 2 || goal.merit(reports[n-1].Value) >= goal.merit(reports[n-2].Value) || s.hopeless(t.before(reports[n-1].Step))
}

func (s *Search) hopeless(t Trial) bool {
	forecasts, reports := s.predict(t), t.Curves[0]
	if !forecasts[0].informed || s.leads(t, forecasts) {
		return false
	}
	// A trial that is going to lose need not run to its end: as much work again usually shows it.
	chance, whole, done := s.chance(forecasts), forecasts[0].work, s.models[0].work(reports[len(reports)-1].Step)
	rate := chance / (chance*(whole-done) + (1-chance)*min(done, whole-done))

	// Were all trials alike, each would be as likely as any other to be on the front.
	if chance >= 0.5 || rate >= float64(max(len(s.front), 1))/float64(len(s.trials)+1)/s.usualWork() {
		return false
	}
	// The search chose this trial, so a new one is no better than this looked at its start. Without that
	// bound a model that expects too little of every trial would prune them all at once, and never learn better.
	const least = 1e-6
	return rate < max(s.chance(s.predict(Trial{X: t.X, Curves: make([][]Point, len(s.goals))})), least)/whole
}

// leads reports whether a trial is probably feasible, and would join the front if it ended with its latest reports.
func (s *Search) leads(t Trial, forecasts []forecast) bool {
	var merits []float64
	for g, goal := range s.goals {
		if reports := t.Curves[g]; goal.Objective && len(reports) > 0 {
			merits = append(merits, goal.merit(reports[len(reports)-1].Value))
		} else if goal.Objective {
			merits = append(merits, goal.merit(forecasts[g].at(0)))
		}
	}
	return s.feasible(forecasts) >= 0.5 && !slices.ContainsFunc(s.front, func(member []float64) bool {
		for g, merit := range merits {
			if merit > member[g] {
				return false
			}
		}
		return true
	})
}

func (s *Search) predict(t Trial) []forecast {
	forecasts := make([]forecast, len(s.models))
	for g, m := range s.models {
		forecasts[g] = m.predict(t.curve(g))
	}
	return forecasts
}

// before returns the trial as it stood before a step.
func (t Trial) before(step float64) Trial {
	t.Curves = slices.Clone(t.Curves)
	for g, points := range t.Curves {
		t.Curves[g] = points[:sort.Search(len(points), func(i int) bool { return points[i].Step >= step })]
	}
	return t
}

// usualWork returns the mean work of the trials that have curves. There is at least one.
func (s *Search) usualWork() float64 {
	var sum, count float64
	for _, t := range s.trials {
		if reports := t.Curves[0]; len(reports) > 0 {
			sum, count = sum+s.models[0].work(reports[len(reports)-1].Step), count+1
		}
	}
	return sum / count
}
