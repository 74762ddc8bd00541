package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// OpenTemporary opens a database that lasts only while some process has it open, and returns its folder. Given
// such a folder it shares that database, or makes a new one if that is gone. It never waits for the disk.
func OpenTemporary(ctx context.Context, folder string) (s *Store, _ string, err error) {
	// Each user holds a shared lock. The last to leave can take it alone, and removes the folder.
	users := flock.New(filepath.Join(folder, "users"), flock.SetFlag(os.O_RDONLY))
	if folder == "" || users.RLock() != nil || !exists(users.Path()) {
		_ = users.Close() // It locks nothing that still exists.
		if folder, err = os.MkdirTemp("", "lode-study-"); err != nil {
			return nil, "", err
		}
		users = flock.New(filepath.Join(folder, "users"))
		if err := users.RLock(); err != nil {
			return nil, "", err
		}
	}
	leave := func() error {
		err := users.Unlock()
		if last, _ := users.TryLock(); last { // If that fails, another has removed it.
			_ = os.Remove(users.Path()) // Where this works on a locked file, it keeps out whoever is just arriving.
			err = errors.Join(users.Unlock(), os.RemoveAll(folder))
		}
		return err
	}
	if s, err = Open(ctx, filepath.Join(folder, "study.db")); err != nil {
		return nil, "", errors.Join(err, leave())
	}
	s.afterClose = leave
	if _, err := s.db.Exec("PRAGMA synchronous = OFF"); err != nil {
		return nil, "", errors.Join(err, s.Close())
	}
	return s, folder, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
