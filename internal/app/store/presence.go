package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"
)

var holderID = regexp.MustCompile(`^[0-9a-f]{16}$`)

// presence shows other processes that a holder of leases is alive. It is a lock on an empty
// file beside the database, which the kernel drops when the process dies. Unlike a process
// id it is never reused, and it means the same in every container that shares the folder.
type presence struct {
	id     string
	prefix string // a holder's file is prefix + id
	lock   *flock.Flock
}

// join returns this store's presence, which it sets up on first use.
func (s *Store) join(ctx context.Context) (*presence, error) {
	s.joining.Lock()
	defer s.joining.Unlock()
	if s.self != nil {
		return s.self, nil
	}
	path, err := filepath.EvalSymlinks(s.path)
	if err != nil {
		return nil, err
	}
	self := &presence{id: fmt.Sprintf("%016x", rand.Uint64()), prefix: path + "-worker-"}
	self.lock = flock.New(self.prefix+self.id, flock.SetPermissions(0o644))
	// Under the write lock nobody sweeps a file between its creation and its locking.
	err = s.write(ctx, func(transaction) error {
		self.sweep()
		return self.lock.Lock()
	})
	if err != nil {
		return nil, err
	}
	s.self = self
	return self, nil
}

func (p *presence) leave() error {
	err := p.lock.Close()
	_ = os.Remove(p.lock.Path()) // Another process may have swept it already, and the next will.
	return err
}

// hasDied reports whether a holder is certainly gone. In doubt, its leases have to expire.
func (p *presence) hasDied(id string) bool {
	if id == p.id || !holderID.MatchString(id) {
		return false
	}
	probe := flock.New(p.prefix+id, flock.SetFlag(os.O_RDONLY))
	defer probe.Close() //nolint:errcheck // Nothing was written.
	free, err := probe.TryRLock()
	return free || errors.Is(err, fs.ErrNotExist)
}

// sweep removes the files that dead holders left. One that stays does no harm.
func (p *presence) sweep() {
	entries, _ := os.ReadDir(filepath.Dir(p.prefix))
	for _, entry := range entries {
		if id, ok := strings.CutPrefix(entry.Name(), filepath.Base(p.prefix)); ok && p.hasDied(id) {
			_ = os.Remove(p.prefix + id)
		}
	}
}
