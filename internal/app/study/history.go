package study

import (
	"fmt"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// pruned is the state of an imported trial that was ended early as hopeless.
const pruned lode.State = "pruned"

// history is a copy of a study's trials, and an optimiser that knows exactly those. Both
// follow the store change by change, so a trial does not cost a reading of all before it.
type history struct {
	// These three never change, so they may be read without the study's mutex.
	space   lode.Space
	options lode.Options
	origins map[string]store.Origin

	trials    []lode.Trial // indexed by number, in today's names
	progress  Progress
	revision  int64
	optimizer *lode.Optimizer // nil until it is needed, and after a change that it cannot follow
}

func (h *history) apply(changes []lode.Trial, revision int64) error {
	h.trials = slices.Grow(h.trials, len(changes))
	corrected := false
	for _, trial := range changes {
		if trial.Number < 0 || trial.Number > len(h.trials) {
			return fmt.Errorf("the database is damaged: it has trial %d but no trial %d", trial.Number, len(h.trials))
		}
		trial = h.inTodaysNames(trial)
		if h.optimizer != nil && !h.inform(trial) {
			h.optimizer = nil
		}
		if trial.Number == len(h.trials) {
			h.add(trial)
			continue
		}
		if isOpen(h.trials[trial.Number]) {
			h.progress.Open--
			h.count(trial)
		} else {
			corrected = true
		}
		h.trials[trial.Number] = trial
	}
	if corrected {
		h.progress = Progress{}
		for _, trial := range h.trials {
			h.count(trial)
		}
	}
	h.revision = revision
	return nil
}

// add appends a trial, of which the optimiser, if there is one, must know.
func (h *history) add(trial lode.Trial) {
	h.trials = append(h.trials, trial)
	h.count(trial)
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

func (h *history) objective() lode.Objective { return h.options.Objectives[0] }

func (h *history) objectiveOf(trial lode.Trial) (value float64, measured bool) {
	value, measured = trial.Results[h.objective().Name]
	return value, measured && trial.State == lode.Complete
}

// prepare makes sure that there is an optimiser.
func (h *history) prepare() (err error) {
	if h.optimizer != nil {
		return nil
	}
	if err := h.checkParameters(); err != nil {
		return err
	}
	h.optimizer, err = newOptimizer(h.space, h.options, h.trials)
	return err
}

// newOptimizer returns an optimiser that knows some trials. A pruned one has no final value,
// but was hopeless, so it steers the search away as a failure does.
func newOptimizer(space lode.Space, options lode.Options, trials []lode.Trial) (*lode.Optimizer, error) {
	optimizer, err := lode.New(space, options)
	if err != nil {
		return nil, err
	}
	trials = slices.Clone(trials)
	for i := range trials {
		if trials[i].State == pruned {
			trials[i].State = lode.Failed
		}
	}
	if err := optimizer.Add(trials...); err != nil {
		return nil, err
	}
	return optimizer, nil
}
