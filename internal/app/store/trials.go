package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

const (
	outcomeColumns = "state, results, text_results, reason, lost, step, curves"
	trialColumns   = "number, role, params, predicted, score, policy, note, " + outcomeColumns
)

// outcomeFields returns the places in t of outcomeColumns, after some others.
func outcomeFields(t *lode.Trial, first ...any) []any {
	return append(first, &t.State, asJSON(&t.Results), asJSON(&t.Text), asText(&t.Reason), flagColumn{&t.Lost}, asText(&t.Step), asJSON(&t.Curves))
}

// trialFields returns the places in t of trialColumns, to scan into or to write from.
func trialFields(t *lode.Trial) []any {
	return outcomeFields(t, &t.Number, &t.Role, asJSON(&t.Params), asJSON(&t.Predicted), &t.Score, asText(&t.Policy), asText(&t.Note))
}

// scanTrial reads trialColumns, and some further ones. A trial has no role if an older lode added it.
func scanTrial(scan func(...any) error, t *lode.Trial, further ...any) error {
	err := scan(append(trialFields(t), further...)...)
	*t = ledger.Upgrade(*t)
	t.Role = cmp.Or(t.Role, ledger.Search)
	return err
}

func (tx transaction) trial(study int64, number int) (trial lode.Trial, err error) {
	err = scanTrial(tx.QueryRow("SELECT "+trialColumns+" FROM trials WHERE study_id = $1 AND number = $2", study, number).Scan, &trial)
	if errors.Is(err, sql.ErrNoRows) {
		err = ledger.NoTrial(number)
	}
	return trial, err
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
			err := scanTrial(rows.Scan, &trial, &changed)
			trials, revision = append(trials, trial), max(revision, changed)
			return err
		}, "SELECT "+trialColumns+", revision FROM trials WHERE study_id = $1 AND revision > $2", study, after)
	})
	slices.SortFunc(trials, func(a, b lode.Trial) int { return cmp.Compare(a.Number, b.Number) })
	if err == nil {
		err = s.whenFree(ctx, func() error { return s.addTraced(trials, study, after, revision) })
	}
	return trials, revision, err
}

// LatestComplete returns the complete trials that have the highest numbers, up to a limit, in order of number.
func (s *Store) LatestComplete(ctx context.Context, study int64, limit int) (trials []lode.Trial, err error) {
	err = s.whenFree(ctx, func() error {
		trials = nil
		return eachRow(s.db, func(rows *sql.Rows) error {
			trials = append(trials, lode.Trial{})
			return scanTrial(rows.Scan, &trials[len(trials)-1])
		}, "SELECT "+trialColumns+" FROM trials WHERE study_id = $1 AND state = 'complete' ORDER BY number DESC LIMIT $2", study, limit)
	})
	slices.Reverse(trials)
	return trials, err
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

// insertTrials stores trials that no worker may claim. Keys are as in [Change].
func (tx transaction) insertTrials(study, revision int64, keys []string, trials ...lode.Trial) error {
	return tx.insert("trials", trialColumns+", study_id, revision, created_at, request_key", len(trials), func(i int) []any {
		trial, request := trials[i], sql.Null[textColumn]{}
		if trial.Role = cmp.Or(trial.Role, ledger.Search); keys != nil && keys[i] != "" {
			request = sql.Null[textColumn]{V: asText(&keys[i]), Valid: true}
		}
		return append(trialFields(&trial), study, revision, tx.now, request)
	})
}

// flagColumn reads and writes a boolean as 0 or 1, which is the same in both dialects.
type flagColumn struct{ value *bool }

// Value implements [driver.Valuer].
func (c flagColumn) Value() (driver.Value, error) {
	if *c.value {
		return int64(1), nil
	}
	return int64(0), nil
}

// Scan implements [database/sql.Scanner].
func (c flagColumn) Scan(source any) error {
	*c.value = source == int64(1)
	return nil
}
