package store

import (
	"context"

	"github.com/lode/lode/internal/ledger"
)

// Revert is [Store.Apply] for taking changes back. The outcomes that it replaces were mistakes, so they are not kept
// as superseded, by which an import would know them. A trial that it reopens waits for a person, not for a worker.
func (s *Store) Revert(ctx context.Context, study int64, rule Rule, numbers ...int) error {
	return s.write(ctx, study, func(tx transaction) error {
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		for _, number := range numbers {
			before, err := tx.trial(study, number)
			if err != nil {
				return err
			}
			after, changed, err := rule(before)
			if err == nil && changed {
				_, err = tx.Exec("UPDATE trials SET revision = $3, ("+outcomeColumns+") = ($4, $5, $6, $7, $8, $9, $10), holder = '', lease_expires = NULL WHERE study_id = $1 AND number = $2",
					outcomeFields(&after, study, number, revision)...)
			}
			if err == nil && changed && ledger.IsOpen(after) {
				_, err = tx.Exec("UPDATE trials SET finished_at = NULL WHERE study_id = $1 AND number = $2", study, number)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
