package table

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// target is a file that is about to be replaced, locked against other writers in lode.
type target struct {
	path     string // as the user gave it
	resolved string // with symbolic links followed
	lock     *flock.Flock
}

// lockTarget waits until nobody else is writing. The lock is a file of its own, since a lock on
// the table would be left behind on the old file when the new one takes its name.
func lockTarget(path string) (*target, error) {
	t := &target{path: path}
	var err error
	if t.resolved, err = followLinks(path); err != nil {
		return nil, t.failure(err)
	}
	if err := cmp.Or(t.checkWritable(), t.checkClosed()); err != nil {
		return nil, err
	}
	for {
		t.lock = flock.New(t.sibling("lock"), flock.SetPermissions(0o644))
		if err := t.lock.Lock(); err != nil {
			return nil, t.failure(err)
		}
		held, err := t.lock.Stat()
		if err != nil {
			return nil, t.failure(errors.Join(err, t.lock.Unlock()))
		}
		// The last holder removes the lock file, and a lock on a removed file excludes nobody.
		if named, err := os.Stat(t.lock.Path()); err == nil && os.SameFile(held, named) {
			return t, nil
		}
		if err := t.lock.Unlock(); err != nil {
			return nil, t.failure(err)
		}
	}
}

// unlock cannot fail in a way that matters: a lock file left behind is reused.
func (t *target) unlock() {
	removed := os.Remove(t.lock.Path()) == nil
	_ = t.lock.Unlock()
	if !removed {
		// Windows removes a file only once nobody has it open.
		_ = os.Remove(t.lock.Path())
	}
}

// followLinks differs from filepath.EvalSymlinks in that the file need not exist.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // what is not a link is the end of the chain
		}
		if path = link; !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many symbolic links")
}

func (t *target) sibling(purpose string) string {
	return filepath.Join(filepath.Dir(t.resolved), "."+filepath.Base(t.resolved)+".lode-"+purpose)
}

func (t *target) failure(cause error) error {
	return fmt.Errorf("%s: cannot be written, and is unchanged: %w", t.path, withoutPath(cause))
}

// checkWritable honours a read-only file, which a rename would replace regardless.
func (t *target) checkWritable() error {
	info, err := os.Stat(t.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return t.failure(err)
	case !info.Mode().IsRegular():
		return invalidf("%s: not a regular file, so no table can be saved in it", t.path)
	case info.Mode().Perm()&0o222 == 0:
		return t.failure(errors.New("the file is read-only"))
	}
	file, err := os.OpenFile(t.resolved, os.O_WRONLY, 0)
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return t.failure(err)
	}
	return nil
}

// checkClosed refuses a file that a spreadsheet program has open, since its next save would undo the change.
func (t *target) checkClosed() error {
	for _, path := range []string{t.path, t.resolved} {
		folder, name := filepath.Split(path)
		for _, lock := range []struct{ program, name string }{{"Excel", "~$" + name}, {"LibreOffice", ".~lock." + name + "#"}} {
			if _, err := os.Lstat(folder + lock.name); err == nil {
				return t.failure(fmt.Errorf("it is open in %s, whose next save would undo the change; save and close it, "+
					"or if nobody has it open, delete the lock file %s", lock.program, folder+lock.name))
			}
		}
	}
	return nil
}

// replace gives the file new content, so that a crash at any moment leaves the old
// or the new. lastCheck runs just before the rename, and an error from it stops that.
func (t *target) replace(data []byte, lastCheck func() error) error {
	// Under the lock the name can be fixed, so what a crash leaves is cleared by the next write.
	temporary := t.sibling("new")
	_ = os.Remove(temporary)
	defer os.Remove(temporary) //nolint:errcheck // it is gone after a rename
	if err := t.writeTemporary(temporary, data); err != nil {
		return t.failure(err)
	}
	if err := cmp.Or(t.checkClosed(), lastCheck()); err != nil {
		return err
	}
	if err := os.Rename(temporary, t.resolved); err != nil {
		return t.failure(err)
	}
	// This makes the rename durable. Windows and some network file systems cannot do it.
	if folder, err := os.Open(filepath.Dir(t.resolved)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

func (t *target) writeTemporary(name string, data []byte) error {
	mode := fs.FileMode(0o666)
	old, err := os.Stat(t.resolved)
	exists := err == nil
	if exists {
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if exists {
		// Not every user may, and not every file system can.
		copyOwner(file, old)
		_ = file.Chmod(mode)
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
