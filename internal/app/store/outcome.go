package store

import (
	"context"
	"database/sql"

	"github.com/lode/lode"
)

// Outcome is what came of a trial.
type Outcome struct {
	State   lode.State   `json:"state"`
	Results lode.Results `json:"results,omitempty"`
	Reason  string       `json:"reason,omitempty"`
}

// OutcomeOf returns a trial's outcome.
func OutcomeOf(trial lode.Trial) Outcome { return Outcome{trial.State, trial.Results, trial.Reason} }

// Settle shows one trial to decide and, in the same transaction, stores the outcome that it
// returns, if any. That ends a lease on the trial. It returns the trial as it then stands,
// or ErrNotFound. Its cost does not grow with the study.
func (s *Store) Settle(ctx context.Context, study int64, number int, decide func(lode.Trial) (*Outcome, error)) (trial lode.Trial, err error) {
	err = s.write(ctx, study, func(tx transaction) error {
		if trial, err = tx.trial(study, number); err != nil {
			return err
		}
		outcome, err := decide(trial)
		if err != nil || outcome == nil {
			return err
		}
		trial.State, trial.Results, trial.Reason = outcome.State, outcome.Results, outcome.Reason
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		return tx.replaceOutcomes(study, revision, revision, trial)
	})
	return trial, err
}

// replaceOutcomes stores the outcomes of some trials, and keeps those that they supersede.
// It returns ErrLeaseLost if one of the trials has changed since the revision seen.
func (tx transaction) replaceOutcomes(study, seen, revision int64, trials ...lode.Trial) error {
	keep, err := tx.Prepare(`INSERT INTO superseded (study_id, number, state, results, reason, superseded_at)
		SELECT study_id, number, state, results, reason, $3 FROM trials
		WHERE study_id = $1 AND number = $2 AND state NOT IN ('pending', 'running')`)
	if err != nil {
		return err
	}
	defer keep.Close() //nolint:errcheck // Each Exec has reported its own error.
	replace, err := tx.Prepare(`UPDATE trials
		SET revision = $4, state = $5, results = $6, reason = $7, finished_at = coalesce(finished_at, $8), holder = '', lease_expires = NULL
		WHERE study_id = $1 AND number = $2 AND revision <= $3`)
	if err != nil {
		return err
	}
	defer replace.Close() //nolint:errcheck // Each Exec has reported its own error.
	for _, trial := range trials {
		if _, err := keep.Exec(study, trial.Number, tx.now); err != nil {
			return err
		}
		err := fenced(replace.Exec(study, trial.Number, seen, revision, trial.State, asJSON(&trial.Results), asText(&trial.Reason), tx.now))
		if err != nil {
			return err
		}
	}
	return nil
}

// Superseded returns, by trial number, the outcomes that were replaced by others.
func (s *Store) Superseded(ctx context.Context, study int64) (map[int][]Outcome, error) {
	var outcomes map[int][]Outcome
	err := s.whenFree(ctx, func() error {
		outcomes = map[int][]Outcome{}
		return eachRow(s.db, func(rows *sql.Rows) error {
			var (
				number  int
				outcome Outcome
			)
			err := rows.Scan(&number, &outcome.State, asJSON(&outcome.Results), asText(&outcome.Reason))
			outcomes[number] = append(outcomes[number], outcome)
			return err
		}, "SELECT number, state, results, reason FROM superseded WHERE study_id = $1", study)
	})
	return outcomes, err
}
