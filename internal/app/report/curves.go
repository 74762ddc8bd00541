package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// A page holds no more of the learning curves than a chart can show.
const mostCurves, mostCurvePoints = 300, 60

// curves holds the learning curves of some trials.
type curves struct {
	// Step names what they count, and Trials says how many trials have one.
	Step   string `json:"step"`
	Trials int    `json:"trials"`
	// Lines holds the curves of the results that have a model, of the latest trials and of the one with the best reading.
	Lines []line `json:"lines"`
}

type line struct {
	Number int `json:"number"`
	// Result is a place among the History's results.
	Result int `json:"result"`
	// Points holds pairs of a step and a value.
	Points [][2]float64 `json:"points"`
}

// curvesOf returns nil if no trial of the search has a curve. It goes by the step of the latest that has.
func curvesOf(subject Subject, modeled []string) *curves {
	trials := slices.DeleteFunc(slices.Clone(subject.Trials), func(t lode.Trial) bool { return ledger.IsConfirmation(t) || len(t.Curves[modeled[0]]) == 0 })
	if len(trials) == 0 {
		return nil
	}
	step := trials[len(trials)-1].Step
	trials = slices.DeleteFunc(trials, func(t lode.Trial) bool { return t.Step != step })
	loss := func(t lode.Trial) float64 {
		if value, measured := t.Results[modeled[0]]; measured && t.State == lode.Complete {
			return ledger.Loss(subject.Options.Objectives[0], value)
		}
		return math.Inf(1)
	}
	leader := slices.MinFunc(trials, func(a, b lode.Trial) int { return cmp.Compare(loss(a), loss(b)) })
	c := &curves{Step: step, Trials: len(trials)}
	for i, trial := range trials {
		for result, name := range modeled {
			if curve := trial.Curves[name]; len(curve) > 0 && (i >= len(trials)-mostCurves || trial.Number == leader.Number) {
				c.Lines = append(c.Lines, line{trial.Number, result, thinned(curve)})
			}
		}
	}
	return c
}

// thinned keeps a curve's ends, and reports spread evenly between them.
func thinned(curve []lode.Interim) [][2]float64 {
	points := make([][2]float64, min(len(curve), mostCurvePoints))
	for i := range points {
		report := curve[i*(len(curve)-1)/max(len(points)-1, 1)]
		points[i] = [2]float64{report.Step, report.Value}
	}
	return points
}
