// Package study is the one service under every front of lode. It joins a study's
// definition, its trials from a table or a store, and the optimiser.
package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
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
	// the results of two commands, or of two ways to read them, unasked.
	Command *runner.Command
	// Baseline is today's settings, which may lie outside the space. A run tries them first.
	Baseline lode.Params
	// Numeric names the results besides the objectives that the study goes by.
	Numeric []string
	// Source is the text of the study file. It is stored, so that the study can be opened without the file.
	Source string
	// Database is the address at which it is stored, if that may have a password. Source is stored without it.
	Database string
}

// Rules returns those by which the trials get their outcomes.
func (d Definition) Rules() ledger.Rules {
	if ledger.HasView(d.Space, d.Options) {
		if checked, err := spec.New(d.Space, d.Options); err == nil {
			return ledger.RulesOf(checked)
		}
	}
	rules := ledger.Rules{Step: d.Options.Prune, Numeric: d.Numeric}
	for _, objective := range d.Options.Objectives {
		rules.Objectives = append(rules.Objectives, objective.Name)
	}
	return rules
}

// Study is safe for concurrent use.
type Study struct {
	// Store keeps the study under ID. It is nil for a study of given trials.
	Store *store.Store
	ID    int64
	// RowOf, unless nil, names the row of a table that holds the trial of a number, or gives "".
	RowOf func(number int) string
	// lastSpace is the space with which trials were last added.
	lastSpace lode.Space

	// mutex guards history, and is held through a fit. Results are stored without it.
	mutex   sync.Mutex
	history History
}

// FromTrials returns a study of the given trials alone, numbered as [ledger.Renumber] says. It takes the slice over.
func FromTrials(definition Definition, trials []lode.Trial) *Study {
	s := newStudy(definition, nil, store.Study{})
	ledger.Renumber(trials)
	s.history.Ledger.Grow(len(trials))
	for _, trial := range trials {
		s.history.Ledger.Put(s.history.Rules.View(trial))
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
	if source := definition.source(); source != "" && source != stored.Source {
		_ = db.UpdateSource(ctx, stored.ID, source) // A study on a full disk can still be read.
	}
	return newStudy(definition, db, stored), nil
}

func newStudy(definition Definition, db *store.Store, stored store.Study) *Study {
	options := definition.Options
	options.Seed = stored.Seed
	if definition.Seed != nil {
		options.Seed = *definition.Seed
	}
	check := sync.OnceValues(func() (*spec.Spec, error) { return spec.New(definition.Space, options) })
	design := confirm.Design{Space: definition.Space, Objectives: options.Objectives, Baseline: definition.Baseline}
	if ledger.HasView(definition.Space, options) {
		design.Roles, _ = check() // Whatever needs a model gives the error.
	}
	return &Study{
		Store: db, ID: stored.ID, lastSpace: stored.Space,
		history: History{
			Space: definition.Space, Options: options, Rules: definition.Rules(), origins: originsOf(stored, definition),
			Confirm: design, Spec: check,
		},
	}
}

// Rules returns those by which the study's trials get their outcomes.
func (s *Study) Rules() ledger.Rules { return s.history.Rules }

// Locate returns where the study is stored.
func (s *Study) Locate(ctx context.Context) (store.Location, error) { return s.Store.Locate(ctx, s.ID) }

// Warnings says, for a person, what edits of the study keep from the model, and which readings cannot be true.
func (s *Study) Warnings(ctx context.Context) ([]string, error) {
	return WithHistory(ctx, s, func(h *History) ([]string, error) {
		return slices.Concat(h.warnings(s.lastSpace), s.describeImpossible(h)), nil
	})
}

// Trials returns every trial, in the order of time.
func (s *Study) Trials(ctx context.Context) ([]lode.Trial, error) {
	trials, _, err := s.Page(ctx, 0, math.MaxInt)
	return trials, err
}

// WithHistory calls use with the history as it now stands in the store.
func WithHistory[T any](ctx context.Context, s *Study, use func(*History) (T, error)) (result T, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Store != nil {
		if err := s.catchUp(ctx); err != nil {
			return result, err
		}
	}
	return use(&s.history)
}

func (s *Study) catchUp(ctx context.Context) error {
	changes, revision, err := s.Store.Changes(ctx, s.ID, s.history.Revision)
	if err != nil {
		return err
	}
	if err = s.history.apply(changes, revision); err != nil && s.history.Revision > 0 {
		return s.readAnew(ctx)
	}
	return err
}

// readAnew is for a database whose past has changed, as that of a standby has if it was promoted while it was behind.
func (s *Study) readAnew(ctx context.Context) error {
	h := &s.history
	h.Ledger, h.Revision, h.optimizer, h.pruner = ledger.Ledger{}, 0, nil, nil
	return s.catchUp(ctx)
}

func withOptimizer[T any](ctx context.Context, s *Study, use func(*lode.Optimizer) (T, error)) (T, error) {
	return WithHistory(ctx, s, func(h *History) (result T, err error) {
		optimizer, err := h.Optimizer()
		if err != nil {
			return result, err
		}
		if result, err = use(optimizer); errors.Is(err, lode.ErrNoResults) {
			err = fmt.Errorf("%w: %s", err, h.census())
		}
		return result, err
	})
}
