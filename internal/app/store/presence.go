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
	"time"

	"github.com/gofrs/flock"
)

var holderID = regexp.MustCompile(`^[0-9a-f]{16}$`)

// presence shows other processes that a holder of leases is alive. It is a lock on an empty
// file, which the kernel drops when the process dies. Unlike a process id it is never reused,
// and it means the same in every container that shares the folder.
type presence struct {
	id     string
	prefix string // a holder's file is prefix + id
	// seesAll means that every living holder has its file here, and none is on another host.
	seesAll bool
	lock    *flock.Flock
}

func newPresence(prefix string, seesAll bool) *presence {
	id := fmt.Sprintf("%016x", rand.Uint64())
	return &presence{id, prefix, seesAll, flock.New(prefix+id, flock.SetPermissions(0o644))}
}

// join returns this store's presence, which it sets up on first use.
func (s *Store) join(ctx context.Context) (*presence, error) {
	s.joining.Lock()
	defer s.joining.Unlock()
	if s.self != nil {
		return s.self, nil
	}
	self, err := s.backend.presence()
	if err != nil {
		return nil, err
	}
	// Under the write lock nobody sweeps a file between its creation and its locking.
	err = s.write(ctx, noStudy, func(transaction) error {
		self.sweep()
		if err := self.lock.Lock(); self.seesAll { // Otherwise having no file is like being on another host.
			return err
		}
		return nil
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
	return free || p.seesAll && errors.Is(err, fs.ErrNotExist)
}

// sweep removes the files that dead holders left. One that stays does no harm.
func (p *presence) sweep() {
	entries, _ := os.ReadDir(filepath.Dir(p.prefix))
	for _, entry := range entries {
		if id, ok := strings.CutPrefix(entry.Name(), filepath.Base(p.prefix)); ok && (p.seesAll || isOld(entry)) && p.hasDied(id) {
			_ = os.Remove(p.prefix + id)
		}
	}
}

// isOld spares a file that may yet be needed as the proof of a death.
func isOld(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > 24*time.Hour
}
