// Package importer adds trials from elsewhere to a stored study, each of them once.
package importer

import (
	"context"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Imported counts what became of the rows of a table.
type Imported struct {
	Added int `json:"added"`
	// Updated rows gave a stored trial its outcome, or a result that it lacked.
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	// Contradicting counts the added rows that have the point of a stored trial which is not in
	// the table. Each is a replicate, unless the table was edited after an earlier import.
	Contradicting int `json:"-"`
}

// Check returns a function that checks a row and returns it as it is to be stored. It refuses one that
// would leave a study which no optimiser accepts. The Path of its error is the row's number, and then the field.
func Check(definition study.Definition) (func(lode.Trial) (lode.Trial, error), error) {
	checked, err := spec.New(definition.Space, definition.Options)
	if err != nil {
		return nil, err
	}
	codec, rules, x := checked.Growing(), ledger.RulesOf(checked), make([]float64, len(definition.Space))
	return func(row lode.Trial) (lode.Trial, error) {
		if _, err := codec.Encode(ledger.At(row.Number), x, row.Params); err != nil {
			return row, err
		}
		return rules.Admit(row)
	}, nil
}

// Import stores the rows that the study lacks, all or none. A row is known by its content and
// its count among equal rows, so importing again changes nothing, and replicates stay.
// The rows must have passed [Check], and the study must come from [study.Begin].
func Import(ctx context.Context, s *study.Study, rows []lode.Trial) (Imported, error) {
	return importSeeing(ctx, s, rows, func(*study.History, store.Change) {})
}

// ImportWithUndo is [Import], and also returns what takes it back.
func ImportWithUndo(ctx context.Context, s *study.Study, rows []lode.Trial) (imported Imported, undos []study.Undo, err error) {
	imported, err = importSeeing(ctx, s, rows, func(h *study.History, change store.Change) {
		undos = nil
		for _, trial := range change.Revised {
			before, _ := h.Ledger.Find(trial.Number) // It was matched there.
			undos = append(undos, s.UndoOf(trial, ledger.OutcomeOf(h.Rules.Reporting(before))))
		}
		for _, trial := range change.Added {
			undos = append(undos, s.UndoOf(trial, ledger.Outcome{State: lode.Canceled}))
		}
	})
	return imported, undos, err
}

// importSeeing shows each change to see before it tries to store it.
func importSeeing(ctx context.Context, s *study.Study, rows []lode.Trial, see func(*study.History, store.Change)) (Imported, error) {
	return study.WithLock(ctx, s, func(ctx context.Context, lock store.ProposalLock, h *study.History) (Imported, error) {
		superseded, err := s.Store.Superseded(ctx, s.ID)
		if err != nil {
			return Imported{}, err
		}
		m := newMatching(h, rows)
		m.pairAll(superseded)
		for i := range m.revised {
			m.revised[i] = h.Rules.Reporting(m.revised[i])
		}
		change := store.Change{Revised: m.revised, Seen: h.Revision}
		imported := Imported{Updated: len(m.revised), Contradicting: m.contradicting()}
		for _, row := range m.rows {
			row.trial.Number = h.Ledger.Next() + len(change.Added)
			change.Added = append(change.Added, row.trial)
		}
		imported.Added, imported.Unchanged = len(change.Added), len(rows)-len(change.Added)-len(m.revised)
		see(h, change)
		return imported, lock.Commit(ctx, change)
	})
}
