package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
)

// Files holds tables that were uploaded for a study, under the names by which its text knows them.
type Files map[string][]byte

// Create stores a study with its files, unless there is one of its name. It returns the one that is then stored.
func (s *Store) Create(ctx context.Context, study Study, files Files) (found Study, created bool, err error) {
	err = s.write(ctx, noStudy, func(tx transaction) error {
		found, err = tx.study(study.Name)
		if created = errors.Is(err, ErrNotFound); !created {
			return err
		}
		if found, err = tx.createStudy(study); err != nil {
			return err
		}
		return tx.putFiles(found.ID, files)
	})
	return found, created, err
}

// Archive takes a study out of sight and frees its name, unless its trials have changed since a revision.
func (s *Store) Archive(ctx context.Context, study, revision int64) (archived bool, err error) {
	err = s.write(ctx, study, func(tx transaction) error {
		return fenced(tx.Exec("UPDATE studies SET archived_at = $3 WHERE id = $1 AND revision = $2", study, revision, tx.now))
	})
	if errors.Is(err, ErrLeaseLost) {
		return false, nil
	}
	return err == nil, err
}

// PutFiles stores files for a study, in the place of any of the same names.
func (s *Store) PutFiles(ctx context.Context, study int64, files Files) error {
	return s.write(ctx, study, func(tx transaction) error { return tx.putFiles(study, files) })
}

func (tx transaction) putFiles(study int64, files Files) error {
	for name, content := range files {
		_, err := tx.Exec(`INSERT INTO files (study_id, name, digest, content) VALUES ($1, $2, $3, $4)
			ON CONFLICT (study_id, name) DO UPDATE SET digest = excluded.digest, content = excluded.content`,
			study, asText(&name), fmt.Sprintf("%x", sha256.Sum256(content)), content)
		if err != nil {
			return err
		}
	}
	return nil
}

// Files returns a study's files.
func (s *Store) Files(ctx context.Context, study int64) (files Files, err error) {
	err = s.whenFree(ctx, func() error {
		files, err = filesOf(s.db, study)
		return err
	})
	return files, err
}

func filesOf(from querier, study int64) (Files, error) {
	files := Files{}
	return files, eachRow(from, func(rows *sql.Rows) error {
		var (
			name    string
			content []byte
		)
		err := rows.Scan(asText(&name), &content)
		files[name] = content
		return err
	}, "SELECT name, content FROM files WHERE study_id = $1", study)
}

// FilesDigest returns a text that changes with any of a study's files.
func (s *Store) FilesDigest(ctx context.Context, study int64) (digest string, err error) {
	err = s.whenFree(ctx, func() error {
		digest = ""
		return eachRow(s.db, func(rows *sql.Rows) error {
			var part string
			err := rows.Scan(&part)
			digest += part
			return err
		}, "SELECT digest || name FROM files WHERE study_id = $1 ORDER BY name", study)
	})
	return digest, err
}
