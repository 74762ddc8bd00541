package study

import (
	"context"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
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

// CheckRows refuses rows that would leave a study which no optimiser accepts.
func CheckRows(definition Definition, rows []lode.Trial) error {
	definition.Options = lode.Options{Objectives: definition.Options.Objectives}
	return FromTrials(definition, slices.Clone(rows)).history.prepare()
}

// Import stores the rows that the study lacks, all or none. A row is known by its content and
// its count among equal rows, so importing again changes nothing, and replicates stay.
// The rows must have passed [CheckRows], and the study must come from [Begin].
func (s *Study) Import(ctx context.Context, rows []lode.Trial) (Imported, error) {
	return inTurn(ctx, s, func(ctx context.Context, turn store.Turn, h *history) (Imported, error) {
		superseded, err := s.store.Superseded(ctx, s.id)
		if err != nil {
			return Imported{}, err
		}
		m := newMatching(h, rows)
		m.pairAll(superseded)
		change := store.Change{Revised: m.revised, Seen: h.revision}
		imported := Imported{Updated: len(m.revised), Contradicting: m.contradicting()}
		for _, row := range m.rows {
			row.trial.Number = len(h.trials) + len(change.Added)
			change.Added = append(change.Added, row.trial)
		}
		imported.Added, imported.Unchanged = len(change.Added), len(rows)-len(change.Added)-len(m.revised)
		return imported, turn.Commit(ctx, change)
	})
}
