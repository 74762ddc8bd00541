package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/lode/lode"
)

// Progress is how far a study has come, counting the trials of every process. The runs that confirm a gain are no part of it.
type Progress struct {
	Complete, Failed, Pruned int
	// Open counts the trials that are pending or running.
	Open int
	// Curves counts the complete trials that made several interim reports.
	Curves int
	// Front counts the feasible readings that no other equals or beats in every objective.
	Front int
	// Best is the best feasible reading of the first objective, and nil before the first.
	Best *float64

	// improvedAt is Finished as it was when a reading last joined the front.
	improvedAt int
}

// Finished counts the trials that have an outcome.
func (p Progress) Finished() int { return p.Complete + p.Failed + p.Pruned }

// Spent counts the trials that take up budget.
func (p Progress) Spent() int { return p.Finished() + p.Open }

func (h *history) count(trial lode.Trial) {
	switch {
	case isConfirmation(trial):
		return
	case trial.State == lode.Complete:
		if h.progress.Complete++; len(h.curves[trial.Number]) > 1 {
			h.progress.Curves++
		}
	case trial.State == lode.Failed:
		h.progress.Failed++
	case trial.State == lode.Pruned:
		h.progress.Pruned++
	case isOpen(trial):
		h.progress.Open++
	}
	if h.isMeasured(trial) && len(h.limits.brokenBy(trial.Results)) == 0 {
		h.rank(trial.Results)
	}
}

// rank puts a feasible reading on the front, unless one there is as good.
func (h *history) rank(results lode.Results) {
	covers := func(a, b lode.Results) bool {
		return !slices.ContainsFunc(h.options.Objectives, func(o lode.Objective) bool { return Loss(o, a[o.Name]) > Loss(o, b[o.Name]) })
	}
	if slices.ContainsFunc(h.front, func(member lode.Results) bool { return covers(member, results) }) {
		return
	}
	h.front = append(slices.DeleteFunc(h.front, func(member lode.Results) bool { return covers(results, member) }), results)
	h.progress.Front, h.progress.improvedAt = len(h.front), h.progress.Finished()
	if first := h.objective(); h.progress.Best == nil || Loss(first, results[first.Name]) < Loss(first, *h.progress.Best) {
		h.progress.Best = new(results[first.Name])
	}
}

// Loss is lower for a better reading.
func Loss(objective lode.Objective, value float64) float64 {
	switch {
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
