package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustOpen(t testing.TB, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	check(t, err)
	if server, ok := s.backend.(*postgres); ok {
		server.grace = 0 // Leases then expire as they do in a file.
	}
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func execute(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.Exec(statement)
	check(t, errors.Join(err, db.Close()))
}

// snapshot returns the content of each file in a folder.
func snapshot(t *testing.T, folder string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		check(t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	const foreign = "not a lode database"
	write := func(content string) func(string) {
		return func(path string) { check(t, os.WriteFile(path, []byte(content), 0o644)) }
	}
	for name, c := range map[string]struct {
		create func(path string)
		want   string
	}{
		"one byte":        {write("x"), foreign},
		"text":            {write(strings.Repeat("a,b\n", 1000)), foreign},
		"another program": {func(path string) { execute(t, path, "CREATE TABLE trials (id)") }, foreign},
		"newer lode": {func(path string) {
			check(t, mustOpen(t, path).Close())
			execute(t, path, "INSERT INTO lode_format (version_id, is_applied) VALUES (999, 1)")
		}, "newer lode (format 999"},
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "study.db")
		c.create(path)
		before := snapshot(t, folder)
		for _, create := range []bool{false, true} {
			if _, err := open(t.Context(), path, create); !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", name, err, c.want)
			}
		}
		if !reflect.DeepEqual(snapshot(t, folder), before) {
			t.Errorf("%s: the folder changed", name)
		}
	}
}

func TestOpenExistingCreatesNothing(t *testing.T) {
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "empty.db"), nil, 0o644))
	for _, name := range []string{"missing.db", "empty.db"} {
		if _, err := OpenExisting(t.Context(), filepath.Join(folder, name)); !errors.Is(err, ErrNotFound) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if files := snapshot(t, folder); !reflect.DeepEqual(files, map[string]string{"empty.db": ""}) {
		t.Errorf("the folder holds %q", files)
	}
}

func TestPathIsNotReadAsAnAddress(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b%41#&mode=memory é.db")
	mustOpen(t, path)
	_, err := os.Stat(path)
	check(t, err)
}

func TestConnectionIsDurable(t *testing.T) {
	s := mustOpen(t, filepath.Join(t.TempDir(), "study.db"))
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "fullfsync": "1"} {
		var got string
		check(t, s.db.QueryRow("PRAGMA "+pragma).Scan(&got))
		if got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
}

func TestLatestFormatIsTheLastMigration(t *testing.T) {
	if files, err := fs.Glob(migrations, "migrations/*.sql"); err != nil || len(files)+1 != latestFormat { // Format 3 is a function.
		t.Errorf("format %d has the migrations %v: %v", latestFormat, files, err)
	}
}

func BenchmarkOpen(b *testing.B) {
	path := filepath.Join(b.TempDir(), "study.db")
	check(b, mustOpen(b, path).Close())
	for b.Loop() {
		s, err := Open(b.Context(), path)
		check(b, err)
		check(b, s.Close())
	}
}

func TestFullDiskChangesNothing(t *testing.T) {
	s, other, study := twoStores(t, newFile(t))
	many := make([]lode.Trial, 1000)
	for number := range many {
		many[number] = lode.Trial{Number: number, State: lode.Pending}
	}
	// SQLite raises the limit to the present size, and answers growth as it does a full disk.
	_, err := s.db.Exec("PRAGMA max_page_count = 1")
	check(t, err)
	lock := lockProposals(t, s, study)
	if err := lock.Commit(t.Context(), Change{Added: many}); err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Errorf("got %v", err)
	}
	check(t, lock.Unlock(t.Context()))
	check(t, lockProposals(t, other, study).Commit(t.Context(), Change{Added: many[:1]}))
	if trials := allTrials(t, other, study); len(trials) != 1 {
		t.Errorf("%d trials are stored", len(trials))
	}
}
