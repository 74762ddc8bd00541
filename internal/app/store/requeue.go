package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/lode/lode"
)

// Requeue shows each of some trials to decide, and makes those that it accepts pending again, with no
// outcome, for any worker to claim. After an error, which may match ErrNotFound, none has changed.
// It returns the trials as they then stand.
func (s *Store) Requeue(ctx context.Context, study int64, numbers []int, decide func(lode.Trial) (bool, error)) (trials []lode.Trial, err error) {
	err = s.write(ctx, study, func(tx transaction) error {
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		trials = make([]lode.Trial, len(numbers))
		for i, number := range numbers {
			if trials[i], err = tx.trial(study, number); err != nil {
				return err
			}
			again, err := decide(trials[i])
			if err == nil && again {
				trials[i].State, trials[i].Results, trials[i].Reason = lode.Pending, nil, ""
				err = tx.requeue(study, revision, trials[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return trials, err
}

func (tx transaction) requeue(study, revision int64, trial lode.Trial) error {
	if err := tx.replaceOutcomes(study, revision, revision, trial); err != nil {
		return err
	}
	_, err := tx.Exec("UPDATE trials SET lost_attempts = 0, lease_expires = 0, finished_at = NULL WHERE study_id = $1 AND number = $2", study, trial.Number)
	return err
}

func (tx transaction) trial(study int64, number int) (trial lode.Trial, err error) {
	err = tx.QueryRow("SELECT "+trialColumns+" FROM trials WHERE study_id = $1 AND number = $2", study, number).Scan(trialFields(&trial)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("trial %d: %w", number, ErrNotFound)
	}
	return trial, err
}
