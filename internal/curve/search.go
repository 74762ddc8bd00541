package curve

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/pareto"
)

// Goal is what a search asks of one result.
type Goal struct {
	// Objective says that the result is to be maximised, or unless Target is nil to come close to that.
	Objective bool
	Target    *float64
	// Limits, unless nil, holds the least and the most that a feasible trial may measure.
	Limits *[2]float64
}

// merit returns how good a result is: the higher the better.
func (g Goal) merit(value float64) float64 {
	if g.Target != nil {
		return -math.Abs(value - *g.Target)
	}
	return value
}

// Trial is the curves of one point, one for each goal. The first, an objective's, is not empty unless the trial is complete.
type Trial struct {
	X      []float64
	Curves [][]Point
	// Finals holds a complete trial's results, with NaN for one that it lacks. It is nil for any other.
	Finals []float64
	// Outside marks a trial that informs, but could not be recommended.
	Outside bool
}

// Search is what the ended trials of a search say of any other. It never changes, so it is safe for concurrent use.
type Search struct {
	goals  []Goal
	trials []Trial
	models []*model
	// front holds the merits of the feasible trials that no other beats in every objective.
	front [][]float64
	// complete counts the trials that ran to their end.
	complete int
}

// NewSearch learns from trials that are complete or were cut short.
func NewSearch(goals []Goal, trials []Trial, categorical []bool) *Search {
	s := &Search{goals: goals, trials: trials}
	for g := range goals {
		curves := make([]curve, len(trials))
		for i, t := range trials {
			curves[i] = t.curve(g)
		}
		s.models = append(s.models, newModel(curves, categorical))
	}
	var merits [][]float64
	for _, t := range trials {
		if t.Finals != nil {
			s.complete++
			if merit, feasible := s.merits(t.Finals); feasible && !t.Outside {
				merits = append(merits, merit)
			}
		}
	}
	for _, i := range pareto.Front(merits) {
		s.front = append(s.front, merits[i])
	}
	return s
}

// curve returns that of the g-th goal. A complete trial's final result takes the place of its last report.
func (t Trial) curve(g int) curve {
	c := curve{x: t.X, points: t.Curves[g], complete: t.Finals != nil && !math.IsNaN(t.Finals[g])}
	switch n := len(c.points); {
	case !c.complete:
	case n == 0:
		c.points = []Point{{1, t.Finals[g]}}
	case c.points[n-1].Value != t.Finals[g]:
		c.points = append(slices.Clone(c.points[:n-1]), Point{c.points[n-1].Step, t.Finals[g]})
	}
	return c
}

// merits returns how good each objective's result is, the higher the better, and whether all results keep to their limits.
func (s *Search) merits(finals []float64) (merits []float64, feasible bool) {
	for g, goal := range s.goals {
		switch value := finals[g]; {
		case goal.Limits != nil && (value < goal.Limits[0] || value > goal.Limits[1]):
			return nil, false
		case goal.Objective:
			merits = append(merits, goal.merit(value))
		}
	}
	return merits, true
}

// chance returns the probability that results with these forecasts are feasible and beat the best. With several
// objectives it is a bound from above: that of escaping the member of the front that is likeliest to dominate them.
func (s *Search) chance(forecasts []forecast) float64 {
	dominated := 0.0
	for _, merits := range s.front {
		worse := 1.0
		for g, merit := range merits { // the objectives come first among the goals
			if target := s.goals[g].Target; target != nil {
				worse *= 1 - forecasts[g].chance(*target+merit, *target-merit)
			} else {
				worse *= 1 - forecasts[g].chance(merit, math.Inf(1))
			}
		}
		dominated = max(dominated, worse)
	}
	return s.feasible(forecasts) * (1 - dominated)
}

// feasible returns the probability of keeping to the limits. One that no complete trial tells about counts as kept.
func (s *Search) feasible(forecasts []forecast) float64 {
	chance := 1.0
	for g, goal := range s.goals {
		if goal.Limits != nil && forecasts[g].informed {
			chance *= forecasts[g].chance(goal.Limits[0], goal.Limits[1])
		}
	}
	return chance
}

// Chance returns the probability that the i-th trial, which was cut short, would have been feasible and beaten the best.
func (s *Search) Chance(i int) float64 {
	forecasts := make([]forecast, len(s.models))
	for g, m := range s.models {
		forecasts[g] = m.ended()[i]
	}
	return s.chance(forecasts)
}
