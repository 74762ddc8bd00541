package server

import (
	"context"
	"fmt"

	"github.com/lode/lode/internal/app/store"
)

// Storage is where a server's studies are: a [Database] or a [Folder]. Its text describes it to a person.
type Storage interface {
	fmt.Stringer
	// list returns up to limit studies, in order of key, from the first whose key is after the one given.
	list(ctx context.Context, after string, limit int) ([]located, error)
	// find returns a study that is in a database, or [store.ErrNotFound].
	find(ctx context.Context, key string) (located, error)
	// forNew returns the database that takes a new study of a name.
	forNew(ctx context.Context, name string) (*store.Store, error)
}

// located is a study and its place.
type located struct {
	store.Study
	// key stands for it in a path. It is its name, unless another study in the folder has that.
	key string
	// db is nil in a list, for a study file that has no database yet.
	db *store.Store
	// file is the study file in the folder, if any. Source is then its text.
	file string
}

// Database returns the storage of one database, which must stay open while it is served. It is shown under the given name.
func Database(db *store.Store, name string) Storage { return database{db, name} }

type database struct {
	db   *store.Store
	name string
}

func (d database) String() string { return "the database " + d.name }

func (d database) list(ctx context.Context, after string, limit int) (studies []located, err error) {
	stored, err := d.db.List(ctx, after, limit)
	for _, study := range stored {
		studies = append(studies, located{Study: study, key: study.Name, db: d.db})
	}
	return studies, err
}

func (d database) find(ctx context.Context, key string) (located, error) {
	stored, err := d.db.Find(ctx, key)
	return located{Study: stored, key: key, db: d.db}, err
}

func (d database) forNew(context.Context, string) (*store.Store, error) { return d.db, nil }
