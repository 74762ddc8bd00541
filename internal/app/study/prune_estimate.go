package study

import (
	"maps"
	"slices"

	"github.com/lode/lode"
)

// ladder pairs the outlooks that some trials had at a stage with their final values, rank for rank.
type ladder struct{ outlooks, finals []float64 }

// ladderAt returns that of the trials which went on from a stage.
func (c courses) ladderAt(s stage, trials []course) (l ladder) {
	for _, trial := range trials {
		if trial.spans(s.step) {
			l.outlooks, l.finals = append(l.outlooks, c.outlook(trial, s)), append(l.finals, trial.final)
		}
	}
	slices.Sort(l.outlooks)
	slices.Sort(l.finals)
	return l
}

// final interpolates between the rungs. Beyond them, an outlook changes as the nearest did.
func (l ladder) final(outlook float64) float64 {
	above, _ := slices.BinarySearch(l.outlooks, outlook)
	below := max(above-1, 0)
	if above == 0 || above == len(l.outlooks) {
		return onward(outlook, l.outlooks[below], l.finals[below], 1)
	}
	share := (outlook - l.outlooks[below]) / (l.outlooks[above] - l.outlooks[below])
	return l.finals[below] + share*(l.finals[above]-l.finals[below])
}

// estimates returns by number a final value for each pruned trial that can have one: it keeps its rank among the trials that
// went further, those pruned later included. A guess must not outshine the measured best, so it stops there.
func (c courses) estimates() map[int]float64 {
	endingAt := map[float64][]course{}
	for _, trial := range c.pruned {
		endingAt[trial.last().Step] = append(endingAt[trial.last().Step], trial)
	}
	finals, further := map[int]float64{}, slices.Clone(c.complete)
	for _, step := range slices.Backward(slices.Sorted(maps.Keys(endingAt))) {
		s, known := c.stageAt(step)
		if !known {
			continue
		}
		l := c.ladderAt(s, further)
		for _, trial := range endingAt[step] {
			trial.final = l.final(c.outlook(trial, s))
			if c.best != nil && Loss(c.objective, trial.final) < Loss(c.objective, *c.best) {
				trial.final = *c.best
			}
			finals[trial.number], further = trial.final, append(further, trial)
		}
	}
	return finals
}

// withEstimate returns a pruned trial with an estimate in place of its results, which goes nowhere
// but to the optimiser. With no estimate it steers the search away as a failure does.
func (c courses) withEstimate(trial lode.Trial, estimates map[int]float64) lode.Trial {
	trial.State, trial.Results = lode.Failed, nil
	if final, known := estimates[trial.Number]; known {
		trial.State, trial.Results = lode.Pruned, lode.Results{c.objective.Name: final}
	}
	return trial
}
