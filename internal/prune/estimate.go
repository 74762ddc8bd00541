package prune

import (
	"maps"
	"slices"

	"github.com/lode/lode/internal/ledger"
)

// quantileMap pairs the forecasts that some trials had at a stage with their final values, rank for rank.
type quantileMap struct{ forecasts, finals []float64 }

// quantileMapAt returns that of the trials which went on from a stage.
func (c curves) quantileMapAt(s stage, trials []curve) (m quantileMap) {
	for _, trial := range trials {
		if trial.spans(s.step) {
			m.forecasts, m.finals = append(m.forecasts, c.forecast(trial, s)), append(m.finals, trial.final)
		}
	}
	slices.Sort(m.forecasts)
	slices.Sort(m.finals)
	return m
}

// final interpolates between the pairs. Beyond them, an forecast changes as the nearest did.
func (m quantileMap) final(forecast float64) float64 {
	above, _ := slices.BinarySearch(m.forecasts, forecast)
	below := max(above-1, 0)
	if above == 0 || above == len(m.forecasts) {
		return extrapolate(forecast, m.forecasts[below], m.finals[below], 1)
	}
	share := (forecast - m.forecasts[below]) / (m.forecasts[above] - m.forecasts[below])
	return m.finals[below] + share*(m.finals[above]-m.finals[below])
}

// estimates returns by number a final value for each pruned trial that can have one: it keeps its rank among the trials that
// went further, those pruned later included. A guess must not outshine the measured best, so it stops there.
func (c curves) estimates() map[int]float64 {
	endingAt := map[float64][]curve{}
	for _, trial := range c.pruned {
		endingAt[trial.last().Step] = append(endingAt[trial.last().Step], trial)
	}
	finals, further := map[int]float64{}, slices.Clone(c.complete)
	for _, step := range slices.Backward(slices.Sorted(maps.Keys(endingAt))) {
		s, known := c.stageAt(step)
		if !known {
			continue
		}
		m := c.quantileMapAt(s, further)
		for _, trial := range endingAt[step] {
			trial.final = m.final(c.forecast(trial, s))
			if c.best != nil && ledger.Loss(c.objective, trial.final) < ledger.Loss(c.objective, *c.best) {
				trial.final = *c.best
			}
			finals[trial.number], further = trial.final, append(further, trial)
		}
	}
	return finals
}
