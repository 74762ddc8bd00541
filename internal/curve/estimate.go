package curve

import (
	"math"
	"slices"
)

// Estimate is what a surrogate takes for a result of a trial that was cut short.
type Estimate struct {
	// Value is NaN if nothing is known.
	Value float64
	// Doubt is its noise variance, as a share of the variance of all results.
	Doubt float64
}

// Estimates returns one for each trial, of the g-th goal. The Value of a complete trial is NaN.
//
// A forecast is a posterior. As an observation it is worth only what the curve added, so its variance is divided by the
// trust: a curve that says nothing gives an observation that says nothing. But much of that variance is common to all the
// forecasts, and as independent noise it would hide how they rank, so rankDoubt (1 - trust)² bounds
// all but the part that the reports' own noise causes.
func (s *Search) Estimates(g int) []Estimate { return s.estimates(g, prunedRankDoubt) }

func (s *Search) estimates(g int, rankDoubt float64) []Estimate {
	const slightTrust, leastDoubt = 0.01, 1e-6
	forecasts, estimates := s.models[g].ended(), make([]Estimate, len(s.trials))
	var values []float64
	for i, t := range s.trials {
		estimates[i].Value = math.NaN()
		switch f := forecasts[i]; {
		case t.Finals != nil && !math.IsNaN(t.Finals[g]):
			values = append(values, t.Finals[g])
		case t.Finals == nil && len(f.parts) > 0 && (len(t.Curves[g]) > 0 || f.informed && s.goals[g].Objective):
			estimates[i].Value, values = f.at(0), append(values, f.at(0))
		}
	}
	warp := s.standardized(g, values)
	for i, f := range forecasts {
		if !math.IsNaN(estimates[i].Value) {
			_, onScale := f.moments()
			variance := square(warp(f.at(1))-warp(f.at(-1))) / 4
			variance = min(variance, rankDoubt*square(1-f.trust)+variance*f.noise/max(onScale, square(leastSize)))
			estimates[i].Doubt = max(variance/max(f.trust, slightTrust), leastDoubt)
		}
	}
	return estimates
}

// standardized returns a stand-in for the surrogate's warp, which is yet to be fitted: for an
// objective about the logarithm of the gap to the best. It gives the values a deviation of 1.
func (s *Search) standardized(g int, values []float64) func(float64) float64 {
	warp := s.models[g].scale.apply
	if goal := s.goals[g]; goal.Objective && goal.Target == nil && len(values) > 0 {
		best := slices.Max(values)
		if gap := finite(best - median(values)); gap > 0 {
			warp = func(y float64) float64 { return scale{gap}.apply(finite(y - best)) }
		}
	}
	mean, variance := 0.0, square(leastSize)
	for _, y := range values {
		mean += warp(y) / float64(len(values))
	}
	for _, y := range values {
		variance += square(warp(y)-mean) / float64(len(values))
	}
	return func(y float64) float64 { return warp(y) / math.Sqrt(variance) }
}
