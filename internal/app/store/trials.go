package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/lode/lode"
)

const trialColumns = "number, state, params, results, reason, predicted, score, policy, note"

// trialFields returns the places in t of trialColumns, to scan into or to write from.
func trialFields(t *lode.Trial) []any {
	return []any{
		&t.Number, &t.State, asJSON(&t.Params), asJSON(&t.Results), asText(&t.Reason),
		asJSON(&t.Predicted), &t.Score, asText(&t.Policy), asText(&t.Note),
	}
}

// Changes returns the trials that were added or changed after a revision, in order of number,
// and the revision to ask from next. From revision 0, that is every trial.
func (s *Store) Changes(ctx context.Context, study, after int64) (trials []lode.Trial, revision int64, err error) {
	err = s.whenFree(ctx, func() error {
		trials, revision = nil, after
		// With ORDER BY number the planner would walk the whole study.
		return eachRow(s.db, func(rows *sql.Rows) error {
			var (
				trial   lode.Trial
				changed int64
			)
			err := rows.Scan(append(trialFields(&trial), &changed)...)
			trials, revision = append(trials, trial), max(revision, changed)
			return err
		}, "SELECT "+trialColumns+", revision FROM trials WHERE study_id = $1 AND revision > $2", study, after)
	})
	slices.SortFunc(trials, func(a, b lode.Trial) int { return cmp.Compare(a.Number, b.Number) })
	return trials, revision, err
}

// Requested returns the numbers of the trials that were added under a key, in order.
func (s *Store) Requested(ctx context.Context, study int64, key string) (numbers []int, err error) {
	err = s.whenFree(ctx, func() error {
		numbers = nil
		return eachRow(s.db, func(rows *sql.Rows) error {
			numbers = append(numbers, 0)
			return rows.Scan(&numbers[len(numbers)-1])
		}, "SELECT number FROM trials WHERE study_id = $1 AND request_key = $2", study, asText(&key))
	})
	slices.Sort(numbers)
	return numbers, err
}

// insertTrials stores trials that no worker may claim. The key may be empty.
func (tx transaction) insertTrials(study, revision int64, key string, trials ...lode.Trial) error {
	request := sql.Null[textColumn]{V: asText(&key), Valid: key != ""}
	return tx.insert("trials", trialColumns+", study_id, revision, created_at, request_key", len(trials), func(i int) []any {
		return append(trialFields(&trials[i]), study, revision, tx.now, request)
	})
}
