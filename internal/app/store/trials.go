package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/lode/lode"
)

const trialColumns = "number, state, params, results, reason, predicted, score, policy, note"

// trialFields returns the places in t of trialColumns, to scan into or to write from.
func trialFields(t *lode.Trial) []any {
	return []any{
		&t.Number, &t.State, asJSON(&t.Params), asJSON(&t.Results), &t.Reason,
		asJSON(&t.Predicted), &t.Score, &t.Policy, &t.Note,
	}
}

// Changes returns the trials that were added or changed after a revision, in order of number,
// and the revision to ask from next. From revision 0, that is every trial.
func (s *Store) Changes(ctx context.Context, study, after int64) (trials []lode.Trial, revision int64, err error) {
	err = s.whenFree(ctx, func() error {
		trials, revision = nil, after
		// With ORDER BY number the planner would walk the whole study.
		rows, err := s.db.Query("SELECT "+trialColumns+", revision FROM trials WHERE study_id = $1 AND revision > $2", study, after)
		if err != nil {
			return err
		}
		defer rows.Close() //nolint:errcheck // rows.Err reports it.
		for rows.Next() {
			var (
				trial   lode.Trial
				changed int64
			)
			if err := rows.Scan(append(trialFields(&trial), &changed)...); err != nil {
				return err
			}
			trials, revision = append(trials, trial), max(revision, changed)
		}
		return rows.Err()
	})
	slices.SortFunc(trials, func(a, b lode.Trial) int { return cmp.Compare(a.Number, b.Number) })
	return trials, revision, err
}

// insertTrial stores a trial that no worker may claim.
func (tx transaction) insertTrial(study, revision int64, trial lode.Trial) error {
	_, err := tx.Exec("INSERT INTO trials ("+trialColumns+`, study_id, revision, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		append(trialFields(&trial), study, revision, tx.now)...)
	return err
}
