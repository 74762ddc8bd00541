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
	Seed int64
	// Space lacks the Values of a study that has candidates.
	Space      lode.Space
	Objectives []lode.Objective
	// Origins holds what is known, by a parameter's name, of the trials that lack that name.
	Origins map[string]Origin
	Command []string
	// Method is nil until a run has recorded it.
	Method *Method
	// Source is the text of the study file, as last opened.
	Source string
}

// Method is what decides a command's readings, besides its arguments.
type Method struct {
	Setup []string          `json:"setup,omitempty"`
	Env   map[string]string `json:"env,omitempty"`
	// Templates holds the digest of each, by its placeholder.
	Templates map[string]string `json:"templates,omitempty"`
	// Patterns holds, by result, how it is found in the output.
	Patterns map[string]Pattern `json:"patterns,omitempty"`
}

// Pattern is how one result is found.
type Pattern struct {
	Regexp string `json:"regexp"`
	Stderr bool   `json:"stderr,omitempty"`
	Take   string `json:"take"`
}

// Origin says where a parameter's value is in older trials.
type Origin struct {
	// Was lists its earlier names.
	Was []string `json:"was,omitempty"`
	// Past is its value in the trials that have none of its names.
	Past *lode.Value `json:"past,omitempty"`
}

const definitionColumns = "space, objectives, origins, command, method, source"

// definitionFields returns the places in s of definitionColumns, after some others.
func (s *Study) definitionFields(first ...any) []any {
	return append(first, asJSON(&s.Space), asJSON(&s.Objectives), asJSON(&s.Origins), asJSON(&s.Command), asJSON(&s.Method), asText(&s.Source))
}

const selectStudy = "SELECT id, name, seed, " + definitionColumns + " FROM studies WHERE name = $1 AND archived_at IS NULL"

func scanStudy(row *sql.Row) (Study, error) {
	var study Study
	err := row.Scan(study.definitionFields(&study.ID, asText(&study.Name), &study.Seed)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return study, err
}

func (tx transaction) study(name string) (Study, error) {
	return scanStudy(tx.QueryRow(selectStudy, asText(&name)))
}

// Find returns the study of a name, or ErrNotFound.
func (s *Store) Find(ctx context.Context, name string) (found Study, err error) {
	err = s.whenFree(ctx, func() error {
		found, err = scanStudy(s.db.QueryRow(selectStudy, asText(&name)))
		return err
	})
	return found, err
}

// FindOrCreate returns the stored study of study.Name, and stores study if there is none.
func (s *Store) FindOrCreate(ctx context.Context, study Study) (found Study, err error) {
	err = s.write(ctx, noStudy, func(tx transaction) error {
		if found, err = tx.study(study.Name); errors.Is(err, ErrNotFound) {
			found, err = tx.createStudy(study)
		}
		return err
	})
	return found, err
}

// Replace archives the study of study.Name, if any, with its trials, and stores study in its place.
func (s *Store) Replace(ctx context.Context, study Study) (created Study, err error) {
	err = s.write(ctx, noStudy, func(tx transaction) error {
		_, err = tx.Exec("UPDATE studies SET archived_at = $1 WHERE name = $2 AND archived_at IS NULL", tx.now, asText(&study.Name))
		if err == nil {
			created, err = tx.createStudy(study)
		}
		return err
	})
	return created, err
}

// Update stores the space, objectives, origins, command, method and source of the study with study.ID.
func (s *Store) Update(ctx context.Context, study Study) error {
	return s.write(ctx, study.ID, func(tx transaction) error {
		_, err := tx.Exec("UPDATE studies SET ("+definitionColumns+") = ($2, $3, $4, $5, $6, $7) WHERE id = $1", study.definitionFields(study.ID)...)
		return err
	})
}

// UpdateSource stores the text of a study's file, and nothing else.
func (s *Store) UpdateSource(ctx context.Context, study int64, source string) error {
	return s.write(ctx, study, func(tx transaction) error {
		_, err := tx.Exec("UPDATE studies SET source = $2 WHERE id = $1", study, asText(&source))
		return err
	})
}

func (tx transaction) createStudy(study Study) (Study, error) {
	err := tx.QueryRow(`
		INSERT INTO studies (id, name, seed, created_at, `+definitionColumns+`)
		VALUES ((SELECT coalesce(max(id), 0) + 1 FROM studies), $1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id`,
		study.definitionFields(asText(&study.Name), study.Seed, tx.now)...).Scan(&study.ID)
	return study, err
}
