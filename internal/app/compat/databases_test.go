//go:build compat

package compat

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/lode/lode/internal/app/servertest"
)

// testDatabases has a release fill a database of each kind. The working tree must read the same from it, and go on.
func testDatabases(t *testing.T, released, current version) {
	for driver, create := range map[string]func(*testing.T) string{
		"sqlite": func(t *testing.T) string { return filepath.Join(t.TempDir(), "all.db") },
		"pgx":    func(t *testing.T) string { return servertest.StartPostgres(t).NewPlace(t) },
	} {
		t.Run(driver, func(t *testing.T) {
			folder, place := workspace(t), create(t)
			t.Setenv("LODE_DB", place)
			for _, args := range script(t, "write.txt") {
				run(t, folder, released.binary, args...)
			}
			attempt(t, folder, released.binary, "run", "killed.yaml") // Its second trial kills lode.
			read := func(v version) facts {
				found := facts{}
				for _, args := range script(t, "read.txt") {
					leaves(t, run(t, folder, v.binary, args...), true, func(path string, leaf any) {
						// The gain is measured. The rest of best is the model's belief, which may improve.
						if args[0] != "best" || strings.HasPrefix(path, ".gain") {
							found.add("lode %s: %s = %v", strings.Join(args, " "), path, leaf)
						}
					})
				}
				found.addUnprinted(t, driver, place)
				return found
			}
			wantKept(t, read(released), read(current))

			for study, budget := range map[string]string{"killed.yaml": "3", "tuned.yaml": "12", "pruned.yaml": "12"} {
				var before, after []struct{ State string }
				check(t, json.Unmarshal(run(t, folder, current.binary, "trials", study, "--json"), &before))
				run(t, folder, current.binary, "run", study, "--budget", budget)
				check(t, json.Unmarshal(run(t, folder, current.binary, "trials", study, "--json"), &after))
				unfinished := func(trial struct{ State string }) bool { return trial.State == "pending" || trial.State == "running" }
				if len(after) <= len(before) || slices.ContainsFunc(after, unfinished) {
					t.Errorf("%s went on from %v to %v", study, before, after)
				}
			}
		})
	}
}

// addUnprinted adds what no command prints, and docs/storage.md lets users read by SQL.
func (f facts) addUnprinted(t *testing.T, driver, place string) {
	db, err := sql.Open(driver, place)
	check(t, err)
	defer func() { check(t, db.Close()) }()
	for _, query := range []string{
		"SELECT s.id || ' ' || t.number || t.params || t.results FROM trials t JOIN studies s ON s.id = t.study_id WHERE s.archived_at IS NOT NULL",
		"SELECT study_id || ' ' || number || ' ' || created_at || ' ' || finished_at FROM trials WHERE finished_at IS NOT NULL",
		"SELECT study_id || ' ' || number || curve_of || curve_by || curve FROM traces WHERE curve_of <> ''",
		"SELECT study_id || ' ' || number || state || results || reason FROM superseded",
		"SELECT id || name || seed FROM studies",
	} {
		found := column(t, db, query)
		if len(found) == 0 {
			t.Errorf("no rows from %s", query)
		}
		for _, row := range found {
			f.add("%s: %s", query, row)
		}
	}
}

func column(t *testing.T, db *sql.DB, query string) (found []string) {
	rows, err := db.Query(query)
	check(t, err)
	defer func() { check(t, rows.Close()) }()
	for rows.Next() {
		var text string
		check(t, rows.Scan(&text))
		found = append(found, text)
	}
	check(t, rows.Err())
	return found
}
