package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/lode/lode"
)

// Study is what a database knows of a study besides its trials.
type Study struct {
	// ID is given by the store. A study that is started afresh gets a new one.
	ID   int64
	Name string
	// Seed is fixed when the study is created.
	Seed    int64
	Space   lode.Space
	Options lode.Options
	Command []string
}

const selectStudy = "SELECT id, name, seed, space, options, command FROM studies WHERE name = $1 AND archived_at IS NULL"

func scanStudy(row *sql.Row) (Study, error) {
	var study Study
	err := row.Scan(&study.ID, &study.Name, &study.Seed, asJSON(&study.Space), asJSON(&study.Options), asJSON(&study.Command))
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return study, err
}

// Find returns the study of a name, or ErrNotFound.
func (s *Store) Find(ctx context.Context, name string) (found Study, err error) {
	err = s.whenFree(ctx, func() error {
		found, err = scanStudy(s.db.QueryRow(selectStudy, name))
		return err
	})
	return found, err
}

// FindOrCreate returns the stored study of study.Name, and stores study if there is none.
func (s *Store) FindOrCreate(ctx context.Context, study Study) (found Study, err error) {
	err = s.write(ctx, func(tx transaction) error {
		if found, err = scanStudy(tx.QueryRow(selectStudy, study.Name)); errors.Is(err, ErrNotFound) {
			found, err = tx.createStudy(study)
		}
		return err
	})
	return found, err
}

// Replace archives the study of study.Name, if any, with its trials, and stores study in its place.
func (s *Store) Replace(ctx context.Context, study Study) (created Study, err error) {
	err = s.write(ctx, func(tx transaction) error {
		_, err = tx.Exec("UPDATE studies SET archived_at = $1 WHERE name = $2 AND archived_at IS NULL", tx.now, study.Name)
		if err == nil {
			created, err = tx.createStudy(study)
		}
		return err
	})
	return created, err
}

// Update stores the space, options and command of the study with study.ID.
func (s *Store) Update(ctx context.Context, study Study) error {
	return s.write(ctx, func(tx transaction) error {
		_, err := tx.Exec("UPDATE studies SET space = $1, options = $2, command = $3 WHERE id = $4",
			asJSON(&study.Space), asJSON(&study.Options), asJSON(&study.Command), study.ID)
		return err
	})
}

func (tx transaction) createStudy(study Study) (Study, error) {
	err := tx.QueryRow(`
		INSERT INTO studies (id, name, seed, space, options, command, created_at)
		VALUES ((SELECT coalesce(max(id), 0) + 1 FROM studies), $1, $2, $3, $4, $5, $6) RETURNING id`,
		study.Name, study.Seed, asJSON(&study.Space), asJSON(&study.Options), asJSON(&study.Command), tx.now).Scan(&study.ID)
	return study, err
}
