package store

import (
	"context"
	"os"
	"path/filepath"
)

// Location tells a stored study from its copies, and from others of its name.
type Location struct {
	// Place is the database as [Describe] gives it, with a file's path made absolute.
	Place string `json:"place"`
	// Host is where a file is. It is empty for a server.
	Host    string `json:"host,omitempty"`
	Created int64  `json:"created"`
}

// Is allows for a server that goes by several addresses.
func (l Location) Is(other Location) bool {
	return l.Created == other.Created && l.Host == other.Host && (l.Host == "" || l.Place == other.Place)
}

// Locate returns where a study is.
func (s *Store) Locate(ctx context.Context, study int64) (location Location, err error) {
	location.Place = s.name
	if !IsServer(s.name) {
		if location.Place, err = filepath.Abs(s.name); err != nil {
			return location, err
		}
		if location.Place, err = filepath.EvalSymlinks(location.Place); err != nil {
			return location, err
		}
		if location.Host, err = os.Hostname(); err != nil {
			return location, err
		}
	}
	err = s.whenFree(ctx, func() error {
		return s.db.QueryRow("SELECT created_at FROM studies WHERE id = $1", study).Scan(&location.Created)
	})
	return location, err
}
