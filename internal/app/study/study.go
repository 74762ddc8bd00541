// Package study is the one service under every front of lode. It joins a study's
// definition, its trials from a table or a store, and the optimiser.
package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
)

// Definition says what a study is, wherever it came from.
type Definition struct {
	Name  string
	Space lode.Space
	// Options.Seed is not read: see Seed.
	Options lode.Options
	// Seed, if nil, is the stored study's, and 0 with no store.
	Seed *int64
	// Was holds a parameter's name in earlier trials, and Past its value in those that lack it.
	Was  map[string]string
	Past lode.Params
	// Command is what gives the results, or nil if lode does not run it. A study does not mix
	// the results of two commands unasked.
	Command []string
	// Baseline is today's settings, which may lie outside the space. A run tries them first.
	Baseline lode.Params
	// PruneStep, unless empty, names the step by which a run's interim reports are judged.
	PruneStep string
	// Source is the text of the study file. It is stored, so that the study can be opened without the file.
	Source string
}

// Study is safe for concurrent use.
type Study struct {
	store *store.Store // nil for a study of given trials
	id    int64
	// lastSpace is the space with which trials were last added.
	lastSpace lode.Space

	// mutex guards history, and is held through a fit. Results are stored without it.
	mutex   sync.Mutex
	history history
}

// FromTrials returns a study of the given trials alone, which it numbers in order.
// It takes the slice over.
func FromTrials(definition Definition, trials []lode.Trial) *Study {
	s := newStudy(definition, nil, store.Study{})
	s.history.trials = trials[:0]
	for number, trial := range trials {
		trial.Number = number
		s.history.add(trial)
	}
	return s
}

// Read returns a stored study under today's definition, or [store.ErrNotFound]. It changes
// nothing but the stored Source.
func Read(ctx context.Context, db *store.Store, definition Definition) (*Study, error) {
	stored, err := db.Find(ctx, definition.Name)
	if err != nil {
		return nil, err
	}
	if definition.Source != "" && definition.Source != stored.Source {
		_ = db.UpdateSource(ctx, stored.ID, definition.Source) // A study on a full disk can still be read.
	}
	return newStudy(definition, db, stored), nil
}

func newStudy(definition Definition, db *store.Store, stored store.Study) *Study {
	options := definition.Options
	options.Seed = stored.Seed
	if definition.Seed != nil {
		options.Seed = *definition.Seed
	}
	return &Study{
		store: db, id: stored.ID, lastSpace: stored.Space,
		history: history{
			space: definition.Space, options: options, origins: originsOf(stored, definition), limits: limitsOf(definition),
			baseline: definition.Baseline, pruneStep: definition.PruneStep, curves: map[int][]runner.Interim{},
		},
	}
}

// Warnings says, for a person, what edits of the study keep from the model.
func (s *Study) Warnings(ctx context.Context) ([]string, error) {
	return withHistory(ctx, s, func(h *history) ([]string, error) { return h.warnings(s.lastSpace), nil })
}

// Trials returns every trial, in order of number.
func (s *Study) Trials(ctx context.Context) ([]lode.Trial, error) {
	return withHistory(ctx, s, func(h *history) ([]lode.Trial, error) { return slices.Clone(h.trials), nil })
}

// withHistory calls use with the history as it now stands in the store.
func withHistory[T any](ctx context.Context, s *Study, use func(*history) (T, error)) (result T, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.store != nil {
		changes, revision, err := s.store.Changes(ctx, s.id, s.history.revision)
		if err != nil {
			return result, err
		}
		if h := &s.history; h.pruneStep != "" && len(changes) > 0 {
			curves, err := s.store.Curves(ctx, s.id, h.revision, h.objective().Name, h.pruneStep)
			if err != nil {
				return result, err
			}
			for _, trial := range changes {
				h.curves[trial.Number] = curves[trial.Number]
			}
		}
		if err := s.history.apply(changes, revision); err != nil {
			return result, err
		}
	}
	return use(&s.history)
}

func withOptimizer[T any](ctx context.Context, s *Study, use func(*lode.Optimizer) (T, error)) (T, error) {
	return withHistory(ctx, s, func(h *history) (result T, err error) {
		if err := h.prepare(); err != nil {
			return result, err
		}
		if result, err = use(h.optimizer); errors.Is(err, lode.ErrNoResults) {
			err = fmt.Errorf("%w: %s", err, h.census())
		}
		return result, err
	})
}
