//go:build unix

package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// checkWritable does not open the file: closing it again would drop this process's locks on it.
func checkWritable(path string) error {
	return unix.Faccessat(unix.AT_FDCWD, path, unix.W_OK, unix.AT_EACCESS)
}

// keepLog takes SQLite's shared lock on a database, under which no writer that leaves removes the log.
// SQLite would make a new one, which the writers could not write to.
func keepLog(path string) (release func(), err error) {
	const sharedFirst, sharedSize = 1<<30 + 2, 510 // from SQLite's os.h
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	release = func() { _ = file.Close() } // Nothing was written.
	err = unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_RDLCK, Start: sharedFirst, Len: sharedSize})
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) { // Any other error is from a medium that has no locks.
		release()
		return nil, errChanged
	}
	return release, nil
}
