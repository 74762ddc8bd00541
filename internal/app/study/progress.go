package study

import (
	"fmt"
	"math"

	"github.com/lode/lode"
)

// Progress is how far a study has come, counting the trials of every process.
type Progress struct {
	Complete int
	// Failed counts pruned trials too.
	Failed int
	// Open counts the trials that are pending or running.
	Open int
	// Best is the best reading of the objective, and nil before the first.
	Best *float64
}

// Finished counts the trials that have an outcome.
func (p Progress) Finished() int { return p.Complete + p.Failed }

// Spent counts the trials that take up budget.
func (p Progress) Spent() int { return p.Finished() + p.Open }

func (h *history) count(trial lode.Trial) {
	switch {
	case trial.State == lode.Complete:
		h.progress.Complete++
	case trial.State == lode.Failed, trial.State == pruned:
		h.progress.Failed++
	case isOpen(trial):
		h.progress.Open++
	}
	if value, measured := h.objectiveOf(trial); measured && (h.progress.Best == nil || h.loss(value) < h.loss(*h.progress.Best)) {
		h.progress.Best = new(value)
	}
}

// loss is lower for a better reading.
func (h *history) loss(value float64) float64 {
	switch objective := h.objective(); {
	case objective.Match != nil:
		return math.Abs(value - *objective.Match)
	case objective.Maximize:
		return -value
	default:
		return value
	}
}

// census says, for a person, what the trials have come to.
func (h *history) census() string {
	if len(h.trials) == 0 {
		return "the study has no trials yet"
	}
	return fmt.Sprintf("the study has %d complete, %d failed and %d pending", h.progress.Complete, h.progress.Failed, h.progress.Open)
}
