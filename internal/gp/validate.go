package gp

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
	"github.com/lode/lode/internal/parallel"
)

// Validation says how well a model predicts results that it has not seen.
type Validation struct {
	// HeldOut holds, for each observation, the belief about it at its time given only other observations.
	HeldOut []Estimate
	// Skill is Q²: 1 less the ratio of the squared error in predicting the results so to their variance.
	// It is 1 for a perfect model, 0 or less for a useless one, and NaN if the results are all equal.
	Skill float64
	// Count is how many results that is of.
	Count int
}

// FewestChecked is how many results it takes to tell a trend from luck.
const FewestChecked = 8

// Early reports whether there are too few results for a verdict.
func (v Validation) Early() bool { return v.Count < FewestChecked || math.IsNaN(v.Skill) }

// Trend reports whether there are enough results, and the skill beats luck.
func (v Validation) Trend() bool { return !v.Early() && v.BeatsLuck() }

// BeatsLuck reports whether the held-out results are ten times as likely under the model as under their average, which is (1 - skill)^(-n/2).
func (v Validation) BeatsLuck() bool {
	const odds, leastSkill = 10, 0.05 // less skill than that is of no use, however sure
	return v.Skill >= leastSkill && -float64(v.Count)/2*math.Log1p(-v.Skill) >= math.Log(odds)
}

// Validate cross-validates the model. Hyperparameters that were fitted to a result would flatter
// its prediction, so each fold has its own, until there are so many results that one makes no difference.
func (m *Model) Validate(cores int) Validation {
	m.validated.Do(func() { m.validation = m.validate(cores) })
	return m.validation
}

func (m *Model) validate(cores int) Validation {
	p := m.Predictive()
	v := Validation{HeldOut: make([]Estimate, len(m.Members[0].Y))}
	if p == m || len(m.task.rows) < 3 {
		for i, at := range m.LeftOut() {
			at.Mean -= m.lag(i)
			v.HeldOut[i] = m.EstimateOf(at)
		}
	} else {
		m.crossValidate(v.HeldOut, cores)
	}
	var z, misses []float64
	for i, y := range m.task.all.Y {
		switch {
		case m.Warp.probit: // Brier's score
			z, misses = append(z, y), append(misses, y-v.HeldOut[i].Mean)
		case !slices.Contains(m.Outliers, i) && m.task.all.Side(i) == 0: // A site is the model's own guess.
			z, misses = append(z, p.Warp.Apply(y)+p.lag(i)), append(misses, p.Warp.Apply(y)-p.Warp.Apply(v.HeldOut[i].Mean))
		}
	}
	// Outliers count, drawn in to the range of the others. Leaving them out would make a trend of the noise that remains.
	for _, i := range m.Outliers {
		if len(z) == 0 { // The others are all limits.
			break
		}
		drawn := min(max(p.Warp.Apply(m.task.all.Y[i])+p.lag(i), slices.Min(z)), slices.Max(z))
		z, misses = append(z, drawn), append(misses, drawn-p.lag(i)-p.Warp.Apply(v.HeldOut[i].Mean))
	}
	n := float64(len(z))
	_, deviation := moments(z)
	if v.Count, v.Skill = len(z), 1-linalg.Dot(misses, misses)/n/(deviation*deviation); !(deviation > 0) {
		v.Skill = math.NaN()
	}
	return v
}

// crossValidate predicts each fold from a fit to the others. Folds interleave, so that each spans the whole time.
func (m *Model) crossValidate(heldOut []Estimate, cores int) {
	const mostFolds = 12
	t, p := m.task, m.Predictive()
	predict := func(by *Model, i int) {
		at := by.At(t.all.X[i])
		if at.Mean -= by.lag(i); t.all.Noise != nil && !math.IsNaN(t.all.Noise[i]) {
			at.Noise = by.NoiseVariance(t.all.X[i], t.all.Noise[i])
		}
		heldOut[i] = by.EstimateOf(at)
	}
	for _, i := range m.Outliers {
		predict(p, i)
	}
	folds := min(len(t.rows), mostFolds)
	parallel.For(cores, folds, func(_, fold int) {
		var seen, unseen []int
		for g, i := range t.rows {
			if g%folds == fold {
				unseen = append(unseen, i)
			} else {
				seen = append(seen, i)
			}
		}
		part, f := t.without(seen, t.troubles).cautiousFit()
		by, err := part.model([]fit{f}, 1)
		if err != nil {
			by = p
		}
		by.freedom = p.freedom
		for _, i := range unseen {
			predict(by, i)
		}
	})
}
