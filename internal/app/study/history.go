package study

import (
	"fmt"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/prune"
	"github.com/lode/lode/internal/spec"
)

// History is a study's ledger under today's definition, and an optimiser that knows the same trials. Both follow the
// store change by change, so a trial does not cost a reading of all before it. [WithHistory] lends it out.
type History struct {
	// These never change, so they may be read without the study's mutex.
	Space   lode.Space
	Options lode.Options
	Rules   ledger.Rules
	Confirm confirm.Design
	// Spec checks the definition when first called. Telling a result needs no check.
	Spec    func() (*spec.Spec, error)
	origins map[string]store.Origin

	// Ledger holds the trials in today's names, as they stood at Revision.
	Ledger   ledger.Ledger
	Revision int64
	// These are nil until they are needed.
	optimizer *lode.Optimizer
	pruner    *prune.Pruner
}

func (h *History) apply(changes []lode.Trial, revision int64) error {
	h.Ledger.Grow(len(changes))
	for i, trial := range changes {
		if trial.Number < 0 || trial.Number > h.Ledger.Next() {
			return fmt.Errorf("the database is damaged: it has trial %d but no trial %d", trial.Number, h.Ledger.Next())
		}
		if before, err := h.Ledger.Find(trial.Number); !ledger.IsOpen(trial) || err == nil && !ledger.IsOpen(before) {
			h.pruner = nil
		}
		changes[i] = h.Rules.View(h.inTodaysNames(trial))
		h.Ledger.Put(changes[i])
	}
	if h.optimizer != nil && h.optimizer.Restore(changes...) != nil {
		h.optimizer = nil // The next one says why.
	}
	h.Revision = revision
	return nil
}

// Optimizer returns one that knows every trial. New trials come from [History.Reserve].
func (h *History) Optimizer() (_ *lode.Optimizer, err error) {
	if h.optimizer == nil {
		if err := h.checkParameters(); err != nil {
			return nil, err
		}
		h.optimizer, err = newOptimizer(h.Space, h.Options, h.Ledger.Trials())
	}
	return h.optimizer, err
}

func newOptimizer(space lode.Space, options lode.Options, trials []lode.Trial) (*lode.Optimizer, error) {
	optimizer, err := lode.New(space, options)
	if err != nil {
		return nil, err
	}
	if err := optimizer.Restore(trials...); err != nil {
		return nil, err
	}
	return optimizer, nil
}

// Progress returns how far the study has come, counting the trials of every process.
func (h *History) Progress() (ledger.Progress, error) {
	checked, err := h.Spec()
	if err != nil {
		return ledger.Progress{}, err
	}
	return h.Ledger.Progress(checked), nil
}

// Today returns the context in which trials are now suggested.
func (h *History) Today() (spec.Today, error) {
	checked, err := h.Spec()
	if err != nil {
		return spec.Today{}, err
	}
	return h.Ledger.Today(checked.Codec, h.Options.Given), nil
}

// Pruner returns what the trials so far say of how a trial goes on. It may be kept after the history is given back.
func (h *History) Pruner() (*prune.Pruner, error) {
	checked, err := h.Spec()
	if err == nil && h.pruner == nil {
		h.pruner = prune.New(checked, &h.Ledger)
	}
	return h.pruner, err
}

// census says, for a person, what the trials have come to.
func (h *History) census() string {
	if len(h.Ledger.Trials()) == 0 {
		return "the study has no trials yet"
	}
	counts := h.Ledger.Counts()
	return fmt.Sprintf("the study has %d complete, %d failed and %d pending", counts.Complete, counts.Failed, counts.Open)
}
