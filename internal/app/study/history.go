package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
)

// history is a copy of a study's trials, and an optimiser that knows exactly those of the search. Both
// follow the store change by change, so a trial does not cost a reading of all before it.
type history struct {
	// These never change, so they may be read without the study's mutex.
	space     lode.Space
	options   lode.Options
	origins   map[string]store.Origin
	limits    limits
	baseline  lode.Params
	pruneStep string

	trials []lode.Trial // indexed by number, in today's names
	// searched holds the number of each trial but the confirmations, in the optimiser's order.
	searched  []int
	curves    map[int][]runner.Interim // by number; empty unless the study prunes
	progress  Progress
	front     []lode.Results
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
		if !isOpen(h.trials[trial.Number]) {
			corrected = true
		} else if !isConfirmation(trial) {
			h.progress.Open--
			h.count(trial)
		}
		h.trials[trial.Number] = trial
	}
	if corrected {
		h.progress, h.front = Progress{}, nil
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
	if !isConfirmation(trial) {
		h.searched = append(h.searched, trial.Number)
	}
	h.count(trial)
}

// inform passes a new or changed trial on to the optimiser, and reports whether it could.
func (h *history) inform(trial lode.Trial) bool {
	index, _ := slices.BinarySearch(h.searched, trial.Number)
	switch {
	case isConfirmation(trial):
		return true
	case isLost(trial):
		return false
	case trial.State == lode.Pruned, trial.State == lode.Complete && h.progress.Pruned > 0:
		return false // The estimates for pruned trials depend on every complete or pruned one.
	case trial.Number == len(h.trials):
		return h.optimizer.Add(trial) == nil
	case !isOpen(h.trials[trial.Number]):
		return false
	case h.isMeasured(trial):
		return h.optimizer.TellResults(index, trial.Results) == nil
	case trial.State == lode.Failed:
		return h.optimizer.Fail(index, trial.Reason) == nil
	default:
		return isOpen(trial)
	}
}

func isOpen(trial lode.Trial) bool { return trial.State == lode.Pending || trial.State == lode.Running }

// objective is the first, or only, one.
func (h *history) objective() lode.Objective { return h.options.Objectives[0] }

func (h *history) objectiveNames() []string {
	names := make([]string, len(h.options.Objectives))
	for i, objective := range h.options.Objectives {
		names[i] = objective.Name
	}
	return names
}

// isMeasured reports a complete trial that has each of today's objectives.
func (h *history) isMeasured(trial lode.Trial) bool {
	return trial.State == lode.Complete && !slices.ContainsFunc(h.options.Objectives, func(objective lode.Objective) bool {
		_, measured := trial.Results[objective.Name]
		return !measured
	})
}

// prepare makes sure that there is an optimiser.
func (h *history) prepare() (err error) {
	if h.optimizer != nil {
		return nil
	}
	if err := h.checkParameters(); err != nil {
		return err
	}
	h.optimizer, err = newOptimizer(h.space, h.options, slices.DeleteFunc(h.engineTrials(), isConfirmation))
	return err
}

// engineTrials returns the trials up to the last of the search as an optimiser should know them, each in its place.
func (h *history) engineTrials() []lode.Trial {
	if len(h.searched) == 0 {
		return nil
	}
	courses, trials := h.courses(), slices.Clone(h.trials[:h.searched[len(h.searched)-1]+1])
	estimates := courses.estimates()
	for i, trial := range trials {
		if isConfirmation(trial) || isLost(trial) {
			trials[i].State = lode.Canceled
		} else if trial.State == lode.Pruned {
			trials[i] = courses.withEstimate(trial, estimates)
		}
	}
	return trials
}

func newOptimizer(space lode.Space, options lode.Options, trials []lode.Trial) (*lode.Optimizer, error) {
	optimizer, err := lode.New(space, options)
	if err != nil {
		return nil, err
	}
	if err := optimizer.Add(trials...); err != nil {
		return nil, err
	}
	return optimizer, nil
}

// ask returns new trials from the optimiser, under the numbers that they would have in the study.
func (h *history) ask(ctx context.Context, batch Batch) ([]lode.Trial, error) {
	if err := h.prepare(); err != nil {
		return nil, err
	}
	trials, err := h.optimizer.AskBatch(ctx, batch.Count, batch.Same...)
	for i := range trials {
		trials[i].Number = len(h.trials) + i
	}
	return trials, err
}
