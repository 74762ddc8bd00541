package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

const (
	// ownDatabase takes the studies that are created through a folder's server.
	ownDatabase = "lode.db"
	// rescanAfter is how long a folder's index is trusted.
	rescanAfter = time.Second
)

// Folder is the storage of the study files and the databases in one folder. As for the commands, the trials of NAME.yaml are in NAME.db.
type Folder struct {
	path   string
	notice func(string)

	mutex   sync.Mutex
	open    map[string]openFile
	index   map[string]indexed
	scanned time.Time
}

type openFile struct {
	db   *store.Store
	info os.FileInfo
}

// indexed is a study as the last scan saw it, with the name of its database's file.
type indexed struct {
	located
	database string
}

// NewFolder returns one that must be closed once it has been served. notice is as in [store.Store].
func NewFolder(path string, notice func(string)) *Folder {
	return &Folder{path: path, notice: notice, open: map[string]openFile{}}
}

func (f *Folder) String() string { return "the folder " + f.path }

// Close closes the databases.
func (f *Folder) Close() (err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, file := range f.open {
		err = errors.Join(err, file.db.Close())
	}
	return err
}

func (f *Folder) list(ctx context.Context, after string, limit int) (studies []located, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	err = f.scan(ctx)
	for _, key := range slices.Sorted(maps.Keys(f.index)) {
		if key > after && len(studies) < limit {
			studies = append(studies, f.index[key].located)
		}
	}
	return studies, err
}

func (f *Folder) find(ctx context.Context, key string) (located, error) {
	seen, err := f.lookUp(ctx, key)
	if err != nil {
		return located{}, err
	}
	stored, err := seen.db.Find(ctx, seen.Name)
	if errors.Is(err, store.ErrNotFound) && seen.file != "" {
		stored, err = seen.db.FindOrCreate(ctx, study.Definition{Name: seen.Name, Source: seen.Source}.ToStore())
	}
	if seen.file != "" {
		stored.Source = seen.Source
	}
	seen.Study = stored
	return seen.located, err
}

// lookUp returns a study with its database open. It creates that of a study file.
func (f *Folder) lookUp(ctx context.Context, key string) (seen indexed, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if _, known := f.index[key]; !known || time.Since(f.scanned) > rescanAfter {
		if err := f.scan(ctx); err != nil {
			return seen, err
		}
	}
	seen, known := f.index[key]
	if !known {
		return seen, store.ErrNotFound
	}
	seen.db, err = f.database(ctx, seen.database, seen.file != "")
	return seen, err
}

func (f *Folder) forNew(ctx context.Context, name string) (*store.Store, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err := f.scan(ctx); err != nil {
		return nil, err
	}
	if seen, taken := f.index[name]; taken && (seen.database != ownDatabase || seen.file != "") {
		return nil, nameTaken(name)
	}
	return f.database(ctx, ownDatabase, true)
}

// database returns the one that is now in a file: what is written to one that was deleted or replaced would be lost.
func (f *Folder) database(ctx context.Context, name string, create bool) (*store.Store, error) {
	path, open := filepath.Join(f.path, name), store.OpenExisting
	if file, isOpen := f.open[name]; isOpen {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, file.info) {
			return file.db, nil
		}
		delete(f.open, name)
		_ = file.db.Close() // Its file has gone.
	}
	if create {
		open = store.Open
	}
	db, err := open(context.WithoutCancel(ctx), path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.Notice, f.open[name] = f.notice, openFile{db, info}
	return db, nil
}

// scan renews the index. Where names clash, a study file's comes first, then that in the folder's own database.
func (f *Folder) scan(ctx context.Context) error {
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return err
	}
	var studies []indexed
	databases := []string{ownDatabase}
	for _, entry := range entries {
		switch name, extension := entry.Name(), filepath.Ext(entry.Name()); {
		case entry.IsDir():
		case extension == ".db" && name != ownDatabase:
			databases = append(databases, name)
		case extension == ".yaml", extension == ".yml":
			if glance := studyfile.GlanceAtFile(filepath.Join(f.path, name)); glance.IsStudy() {
				studies = append(studies, indexed{located{Study: outlineOf(glance), file: name}, strings.TrimSuffix(name, extension) + ".db"})
			}
		}
	}
	for _, name := range databases {
		studies = f.addStored(ctx, studies, name)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	f.index, f.scanned = map[string]indexed{}, time.Now()
	for _, seen := range studies {
		seen.key = seen.Name
		if _, taken := f.index[seen.key]; taken {
			seen.key = fmt.Sprintf("%s (%s)", seen.Name, seen.database)
		}
		f.index[seen.key] = seen
	}
	return nil
}

// addStored adds the studies of a database to those of the study files. It passes over a file that is no database of lode's.
func (f *Folder) addStored(ctx context.Context, studies []indexed, name string) []indexed {
	db, err := f.database(ctx, name, false)
	if err != nil {
		return studies
	}
	all, err := db.List(ctx, "", math.MaxInt32)
	if err != nil && ctx.Err() == nil {
		f.notice(err.Error())
	}
	for _, stored := range all {
		if i := slices.IndexFunc(studies, func(s indexed) bool { return s.database == name && s.Name == stored.Name }); i >= 0 {
			studies[i].ID, studies[i].db = stored.ID, db
		} else {
			studies = append(studies, indexed{located{Study: stored, db: db}, name})
		}
	}
	return studies
}

// outlineOf returns the names that a list shows of a study file, whose check may take long.
func outlineOf(glance studyfile.Glance) store.Study {
	outline := store.Study{Name: glance.Name, Source: glance.Source}
	form, _ := studyfile.FormOf(glance.Name, glance.Source) // The glance has read it.
	for _, objective := range form.Objectives {
		outline.Objectives = append(outline.Objectives, lode.Objective{Name: objective.Name})
	}
	for _, parameter := range form.Parameters {
		outline.Space = append(outline.Space, lode.Parameter{Name: parameter.Name})
	}
	return outline
}
