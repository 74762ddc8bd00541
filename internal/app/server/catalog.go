package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// mostOpen is how many studies keep their trials and models in memory.
const mostOpen = 16

// catalog holds the studies that were used last.
type catalog struct {
	db    *store.Store
	cores int
	// only is the one study of a [Local] server.
	only *entry

	mutex sync.Mutex
	open  map[string]*entry
}

// entry is a study under one text of its definition.
type entry struct {
	stored store.Study
	used   time.Time // guarded by the catalog's mutex
	file   studyfile.Study
	// local marks a study that was read with its files.
	local bool
	// pooledAt is, for a study with candidates, the revision at which its trials were made to stand in for them.
	pooledAt int64
	// records never fits a model, so reading trials and telling results wait for none.
	records *study.Study
	asks    queue
	belief  cachedBelief

	beginning sync.Mutex
	begun     *study.Study
}

// find returns a study as the database now defines it: another process may have edited or replaced it.
func (c *catalog) find(ctx context.Context, name string) (*entry, error) {
	if c.only != nil {
		return c.only, nil
	}
	stored, err := c.db.Find(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, refusal(http.StatusNotFound, "path.study", fmt.Sprintf("there is no study named %q", name))
	} else if err != nil {
		return nil, err
	}
	e := c.current(stored, nil, nil)
	if e != nil && !e.isPooled() {
		return e, nil
	}
	revision, err := c.db.Revision(ctx, stored.ID)
	if err != nil || e != nil && e.pooledAt == revision {
		return e, err
	}
	fresh, err := c.load(ctx, stored, revision)
	if err != nil {
		return nil, err
	}
	return c.current(stored, e, fresh), nil
}

// current returns the open entry of a study if that has today's definition and is not the
// stale one. Otherwise it puts fresh, unless nil, in its place.
func (c *catalog) current(stored store.Study, stale, fresh *entry) *entry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := c.open[stored.Name]
	if e == nil || e == stale || e.stored.ID != stored.ID || e.stored.Source != stored.Source {
		if e = fresh; e == nil {
			return nil
		}
	}
	e.used, c.open[stored.Name] = time.Now(), e
	if len(c.open) > mostOpen {
		oldest := slices.MinFunc(slices.Collect(maps.Values(c.open)), func(a, b *entry) int { return a.used.Compare(b.used) })
		delete(c.open, oldest.stored.Name)
	}
	return e
}

func (c *catalog) load(ctx context.Context, stored store.Study, revision int64) (*entry, error) {
	file, err := studyfile.Parse(stored.Name, stored.Source, nil)
	if err != nil { // It may name a table of candidates or of categories, for which what is stored must stand in.
		trials, _, readErr := c.db.Changes(ctx, stored.ID, 0)
		if readErr != nil {
			return nil, readErr
		}
		tried := make([]lode.Params, len(trials))
		for i, trial := range trials {
			tried[i] = trial.Params
		}
		if file, err = studyfile.Parse(stored.Name, stored.Source, append(studyfile.PointsOf(stored.Space), tried...)); err != nil {
			return nil, err
		}
	}
	file.Options.Cores = c.cores
	e := &entry{stored: stored, file: file, pooledAt: revision}
	definition := study.DefinitionOf(file)
	definition.Source = "" // Read would store it, perhaps over a newer one.
	e.records, err = study.Read(ctx, c.db, definition)
	return e, err
}

func (e *entry) isPooled() bool { return e.file.Options.Candidates != nil && !e.local }

// modeled returns the study that holds the model and takes new trials. It refuses an edit as `lode ask` does.
func (e *entry) modeled(ctx context.Context, db *store.Store) (_ *study.Study, err error) {
	e.beginning.Lock()
	defer e.beginning.Unlock()
	if e.begun == nil {
		e.begun, err = study.Begin(ctx, db, study.DefinitionOf(e.file), study.Refuse)
	}
	return e.begun, err
}
