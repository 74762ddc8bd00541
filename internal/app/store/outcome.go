package store

import (
	"context"
	"database/sql"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// Rule returns a trial with another outcome, and whether it has one.
type Rule func(lode.Trial) (after lode.Trial, changed bool, err error)

// Apply applies a rule to some trials, and stores the outcomes that it gives, all or none. It returns the trials as
// they then stand. A trial that gets its outcome loses its lease, and one that is reopened waits for any worker.
// The cost does not grow with the study.
func (s *Store) Apply(ctx context.Context, study int64, rule Rule, numbers ...int) (trials []lode.Trial, err error) {
	trials = make([]lode.Trial, len(numbers))
	return trials, s.write(ctx, study, func(tx transaction) error {
		for i, number := range numbers {
			before, err := tx.trial(study, number)
			if err != nil {
				return err
			}
			var changed bool
			if trials[i], changed, err = rule(before); err == nil && changed {
				err = tx.updateTrial(study, before, trials[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx transaction) updateTrial(study int64, before, after lode.Trial) error {
	revision, err := tx.nextRevision(study)
	if err != nil {
		return err
	}
	if ledger.IsOpen(before) && ledger.IsOpen(after) { // an interim report, which leaves the lease as it is
		_, err = tx.Exec("UPDATE trials SET revision = $3, ("+outcomeColumns+") = ($4, $5, $6, $7, $8, $9, $10) WHERE study_id = $1 AND number = $2",
			outcomeFields(&after, study, after.Number, revision)...)
		return err
	}
	if err = tx.replaceOutcomes(study, revision, revision, after); err == nil && ledger.IsOpen(after) {
		_, err = tx.Exec("UPDATE trials SET lost_attempts = 0, lease_expires = 0, finished_at = NULL WHERE study_id = $1 AND number = $2", study, after.Number)
	}
	return err
}

// replaceOutcomes stores the outcomes of some trials, and keeps those that they supersede.
// It returns ErrLeaseLost if one of the trials has changed since the revision seen.
func (tx transaction) replaceOutcomes(study, seen, revision int64, trials ...lode.Trial) error {
	keep, err := tx.Prepare(`INSERT INTO superseded (study_id, number, state, results, text_results, reason, superseded_at)
		SELECT study_id, number, state, results, text_results, reason, $3 FROM trials
		WHERE study_id = $1 AND number = $2 AND state NOT IN ('pending', 'running')`)
	if err != nil {
		return err
	}
	defer keep.Close() //nolint:errcheck // Each Exec has reported its own error.
	replace, err := tx.Prepare(`UPDATE trials
		SET revision = $4, finished_at = coalesce(finished_at, $5), (` + outcomeColumns + `) = ($6, $7, $8, $9, $10, $11, $12), holder = '', lease_expires = NULL
		WHERE study_id = $1 AND number = $2 AND revision <= $3`)
	if err != nil {
		return err
	}
	defer replace.Close() //nolint:errcheck // Each Exec has reported its own error.
	for _, trial := range trials {
		if _, err := keep.Exec(study, trial.Number, tx.now); err != nil {
			return err
		}
		err := fenced(replace.Exec(outcomeFields(&trial, study, trial.Number, seen, revision, tx.now)...))
		if err != nil {
			return err
		}
	}
	return nil
}

// Superseded returns, by trial number, the outcomes that were replaced by others.
func (s *Store) Superseded(ctx context.Context, study int64) (map[int][]ledger.Outcome, error) {
	var outcomes map[int][]ledger.Outcome
	err := s.whenFree(ctx, func() error {
		outcomes = map[int][]ledger.Outcome{}
		return eachRow(s.db, func(rows *sql.Rows) error {
			var (
				number  int
				outcome ledger.Outcome
			)
			err := rows.Scan(&number, &outcome.State, asJSON(&outcome.Results), asText(&outcome.Reason))
			outcomes[number] = append(outcomes[number], outcome)
			return err
		}, "SELECT number, state, results, reason FROM superseded WHERE study_id = $1", study)
	})
	return outcomes, err
}
