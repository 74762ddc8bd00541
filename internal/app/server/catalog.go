package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// mostOpen is how many studies keep their trials and models in memory.
const mostOpen = 16

// catalog holds the studies that were used last.
type catalog struct {
	storage Storage
	cores   int
	// only is the one study of a [Local] server.
	only *entry

	loads singleflight.Group
	mutex sync.Mutex
	open  map[string]*entry
}

// entry is a study under one text of its definition, and one set of uploaded tables.
type entry struct {
	stored located
	used   time.Time // guarded by the catalog's mutex
	glance studyfile.Glance
	// created tells the study from an earlier one of its name.
	created int64
	// uploads is the digest of the uploaded tables, and missing names those that are not among them.
	uploads string
	missing []string
	// loadedAt is the revision at which the trials were made to stand in for a missing table.
	loadedAt int64
	// fault is why the definition cannot be used. The fields below are then empty.
	fault error

	file studyfile.Study
	// records never fits a model, so reading trials and telling results wait for none.
	records *study.Study
	asks    queue
	belief  cachedBelief

	beginning sync.Mutex
	begun     *study.Study
}

// find returns a study as it is now defined: another process may have edited or replaced it.
func (c *catalog) find(ctx context.Context, key string) (*entry, error) {
	e, err := c.findEvenFaulty(ctx, key)
	if err != nil {
		return nil, err
	}
	return e, e.fault
}

func (c *catalog) findEvenFaulty(ctx context.Context, key string) (*entry, error) {
	if c.only != nil {
		return c.only, nil
	}
	stored, err := c.storage.find(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return nil, refusal(http.StatusNotFound, "path.study", fmt.Sprintf("there is no study named %q", key))
	} else if err != nil {
		return nil, err
	}
	if e, err := c.current(ctx, stored); e != nil || err != nil {
		return e, err
	}
	// A large pool takes seconds to read, and a page asks every second.
	loading := c.loads.DoChan(fmt.Sprintf("%p %d %q %s", stored.db, stored.ID, key, stored.Source), func() (any, error) {
		ctx := context.WithoutCancel(ctx)
		if e, err := c.current(ctx, stored); e != nil || err != nil {
			return e, err
		}
		return c.load(ctx, stored)
	})
	select {
	case loaded := <-loading:
		return loaded.Val.(*entry), loaded.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// current returns the open entry of a study, or nil if there is none or it is stale.
func (c *catalog) current(ctx context.Context, stored located) (*entry, error) {
	c.mutex.Lock()
	e := c.open[stored.key]
	if e != nil {
		e.used = time.Now()
	}
	c.mutex.Unlock()
	if e == nil || e.stored.db != stored.db || e.stored.ID != stored.ID || e.stored.Source != stored.Source || e.stored.file != stored.file {
		return nil, nil
	}
	if len(e.glance.Tables) > 0 {
		if uploads, err := stored.db.FilesDigest(ctx, stored.ID); err != nil || uploads != e.uploads {
			return nil, err
		}
	}
	if e.lacksPool() || e.fault != nil && e.missing != nil {
		if revision, err := stored.db.Revision(ctx, stored.ID); err != nil || revision != e.loadedAt {
			return nil, err
		}
	}
	return e, nil
}

func (c *catalog) load(ctx context.Context, stored located) (*entry, error) {
	e := &entry{stored: stored, used: time.Now(), glance: studyfile.GlanceAt(stored.Name, []byte(stored.Source))}
	location, err := stored.db.Locate(ctx, stored.ID)
	if err != nil {
		return nil, err
	}
	e.created = location.Created
	if e.file, err = e.parse(ctx); errors.Is(err, lode.ErrInvalid) {
		e.fault = err
	} else if err != nil {
		return nil, err
	} else {
		e.file.Name, e.file.Options.Cores = stored.Name, c.cores
		definition := study.DefinitionOf(e.file)
		definition.Source = "" // Read would store it, perhaps over a newer one.
		if e.records, err = study.Read(ctx, stored.db, definition); err != nil {
			return nil, err
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.open[stored.key] = e; len(c.open) > mostOpen {
		oldest := slices.MinFunc(slices.Collect(maps.Values(c.open)), func(a, b *entry) int { return a.used.Compare(b.used) })
		delete(c.open, oldest.stored.key)
	}
	return e, nil
}

// parse reads the definition with its uploaded tables. For a missing one, what is stored must stand in.
func (e *entry) parse(ctx context.Context) (file studyfile.Study, err error) {
	db, id := e.stored.db, e.stored.ID
	var uploads store.Files
	if len(e.glance.Tables) > 0 {
		if e.uploads, err = db.FilesDigest(ctx, id); err != nil {
			return file, err
		}
		if uploads, err = db.Files(ctx, id); err != nil {
			return file, err
		}
	}
	var tried []lode.Params
	if e.missing = missingFrom(uploads, e.glance.Tables); e.missing != nil {
		trials, revision, err := db.Changes(ctx, id, 0)
		if err != nil {
			return file, err
		}
		e.loadedAt = revision
		if !slices.Contains(e.glance.Keys, "candidates") {
			tried = studyfile.PointsOf(e.stored.Space)
		}
		for _, trial := range trials {
			tried = append(tried, trial.Params)
		}
	}
	return studyfile.ParseUploaded(cmp.Or(e.stored.file, e.stored.Name), e.stored.Source, uploads, tried)
}

func missingFrom(uploads store.Files, names []string) (missing []string) {
	for _, name := range names {
		if _, uploaded := uploads[name]; !uploaded {
			missing = append(missing, name)
		}
	}
	return missing
}

// lacksPool reports a study whose tried points stand in for its candidates.
func (e *entry) lacksPool() bool {
	return slices.ContainsFunc(e.file.Unread, func(path []string) bool { return path[0] == "candidates" })
}

// edition changes with the definition.
func (e *entry) edition() string {
	return fmt.Sprintf("%d-%x", e.created, checksum(e.stored.Source+e.uploads))
}

func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// modeled returns the study that holds the model and takes new trials. It refuses an edit as `lode ask` does.
func (e *entry) modeled(ctx context.Context) (_ *study.Study, err error) {
	e.beginning.Lock()
	defer e.beginning.Unlock()
	if e.begun == nil {
		e.begun, err = study.Begin(ctx, e.stored.db, study.DefinitionOf(e.file), study.Refuse)
	}
	return e.begun, err
}
