package importer

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
)

// drawnRow has few values, so that rows repeat and clash.
var drawnRow = rapid.Custom(func(t *rapid.T) lode.Trial {
	row := lode.Trial{
		State:  rapid.SampledFrom([]lode.State{lode.Complete, lode.Complete, lode.Pending, lode.Failed, lode.Canceled}).Draw(t, "state"),
		Params: lode.Params{"x": lode.Number(float64(rapid.IntRange(0, 2).Draw(t, "x")) / 2)},
	}
	if row.State == lode.Complete {
		row.Results = lode.Results{"y": float64(rapid.IntRange(0, 1).Draw(t, "y"))}
	}
	return row
})

func tally(trials []lode.Trial) map[string]int {
	counts := map[string]int{}
	for _, trial := range trials {
		counts[trial.Params["x"].String()+content(trial)]++
	}
	return counts
}

func TestDatabaseFollowsAGrowingTable(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "study.db"))
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	rapid.Check(t, func(r *rapid.T) {
		s, err := study.Begin(t.Context(), db, unitLine, study.Fresh)
		check(t, err)
		var rows []lode.Trial
		for range 3 {
			for i, row := range rows {
				if row.State == lode.Pending {
					rows[i] = drawnRow.Draw(r, "filled")
					rows[i].Params = row.Params
				}
			}
			earlier := rows
			rows = rapid.Permutation(slices.Concat(rows, rapid.SliceOfN(drawnRow, 0, 6).Draw(r, "added"))).Draw(r, "sorted")
			for i, table := range [][]lode.Trial{rows, rows, earlier} {
				imported, err := Import(t.Context(), s, table)
				check(t, err)
				if i > 0 && imported.Unchanged != len(table) {
					r.Fatalf("once more: %+v", imported)
				}
				stored, err := s.Trials(t.Context())
				check(t, err)
				if got, want := tally(stored), tally(rows); !reflect.DeepEqual(got, want) {
					r.Fatalf("stored %v of %v", got, want)
				}
			}
		}
	})
}

var unitLine = study.Definition{Name: "line", Space: lode.Space{lode.Real("x", 0, 1)}, Options: lode.Options{Objectives: []lode.Objective{{Name: "y"}}}}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
