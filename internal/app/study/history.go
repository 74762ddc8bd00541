package study

import (
	"fmt"

	"github.com/lode/lode"
)

// history is a copy of a study's trials, and an optimiser that knows exactly those. Both
// follow the store change by change, so a trial does not cost a reading of all before it.
type history struct {
	space   lode.Space
	options lode.Options

	trials    []lode.Trial // indexed by number
	revision  int64
	optimizer *lode.Optimizer // nil until it is needed, and after a change that it cannot follow
}

func (h *history) apply(changes []lode.Trial, revision int64) error {
	for _, trial := range changes {
		if trial.Number < 0 || trial.Number > len(h.trials) {
			return fmt.Errorf("the database is damaged: it has trial %d but no trial %d", trial.Number, len(h.trials))
		}
		if h.optimizer != nil && !h.inform(trial) {
			h.optimizer = nil
		}
		if trial.Number == len(h.trials) {
			h.trials = append(h.trials, trial)
		} else {
			h.trials[trial.Number] = trial
		}
	}
	h.revision = revision
	return nil
}

// inform passes a new or changed trial on to the optimiser, and reports whether it could.
func (h *history) inform(trial lode.Trial) bool {
	if trial.Number == len(h.trials) {
		return h.optimizer.Add(trial) == nil
	}
	if !isOpen(h.trials[trial.Number]) {
		return false
	}
	if _, measured := h.objectiveOf(trial); measured {
		return h.optimizer.TellResults(trial.Number, trial.Results) == nil
	}
	if trial.State == lode.Failed {
		return h.optimizer.Fail(trial.Number, trial.Reason) == nil
	}
	return isOpen(trial)
}

func isOpen(trial lode.Trial) bool { return trial.State == lode.Pending || trial.State == lode.Running }

func (h *history) objectiveOf(trial lode.Trial) (value float64, measured bool) {
	value, measured = trial.Results[h.options.Objectives[0].Name]
	return value, measured && trial.State == lode.Complete
}

// prepare makes sure that there is an optimiser.
func (h *history) prepare() error {
	if h.optimizer != nil {
		return nil
	}
	if err := h.checkParameters(); err != nil {
		return err
	}
	optimizer, err := lode.New(h.space, h.options)
	if err != nil {
		return err
	}
	if err := optimizer.Add(h.trials...); err != nil {
		return err
	}
	h.optimizer = optimizer
	return nil
}

func (h *history) checkParameters() error {
	for _, trial := range h.trials {
		for _, parameter := range h.space {
			if _, known := trial.Params[parameter.Name]; !known {
				return &lode.InputError{Path: []string{"parameters", parameter.Name}, Reason: fmt.Sprintf(
					"trial %d was stored without this parameter; take it out again, or archive the old trials with `lode run --fresh`",
					trial.Number)}
			}
		}
	}
	return nil
}

// Progress is how far a study has come, counting the trials of every process.
type Progress struct {
	Complete, Failed int
	// Open counts the trials that are pending or running.
	Open int
	// Best is the best reading of the objective, and nil before the first.
	Best *float64
}

// Finished counts the trials that have an outcome.
func (p Progress) Finished() int { return p.Complete + p.Failed }

func (h *history) progress() Progress {
	var progress Progress
	maximize := h.options.Objectives[0].Maximize
	for _, trial := range h.trials {
		switch {
		case trial.State == lode.Complete:
			progress.Complete++
		case trial.State == lode.Failed:
			progress.Failed++
		case isOpen(trial):
			progress.Open++
		}
		if value, measured := h.objectiveOf(trial); measured && (progress.Best == nil || (value > *progress.Best) == maximize) {
			progress.Best = new(value)
		}
	}
	return progress
}
