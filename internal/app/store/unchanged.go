package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/lode/lode"
)

// ReadStudy returns a study and its trials, or ErrNotFound, and leaves the database as it is. An SQLite
// file of an older format is upgraded in a temporary copy, so the release that wrote it can still open it.
func ReadStudy(ctx context.Context, place, name string) (study Study, trials []lode.Trial, err error) {
	s, err := connect(ctx, place, false)
	if err != nil {
		return study, nil, err
	}
	defer func() { err = errors.Join(err, s.db.Close()) }()
	format, err := s.format(ctx)
	switch older := format > 0 && format < latestFormat; {
	case err != nil:
		return study, nil, err
	case older && IsServer(place):
		return study, nil, refuse(s.name, "written by an older lode; any command on one of its studies upgrades it")
	case older:
		return s.readUpgraded(ctx, name)
	}
	if err := s.upgrade(ctx, false); err != nil { // It has nothing to do but refuse a newer format, or none.
		return study, nil, err
	}
	if study, err = s.Find(ctx, name); err == nil {
		trials, _, err = s.Changes(ctx, study.ID, 0)
	}
	return study, trials, err
}

func (s *Store) readUpgraded(ctx context.Context, name string) (study Study, trials []lode.Trial, err error) {
	folder, err := os.MkdirTemp("", "lode")
	if err != nil {
		return study, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "copy.db")
	err = s.whenFree(ctx, func() error {
		_, err := s.db.Exec("VACUUM INTO $1", path)
		return err
	})
	if err != nil {
		return study, nil, err
	}
	copied, err := OpenExisting(ctx, path)
	if err != nil {
		return study, nil, err
	}
	if err := copied.Close(); err != nil {
		return study, nil, err
	}
	return ReadStudy(ctx, path, name)
}
