package store

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestReadStudyLeavesAnOlderFormatAsItIs(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	original, err := os.ReadFile("testdata/format2.db")
	check(err)
	path, upgraded := filepath.Join(t.TempDir(), "old.db"), filepath.Join(t.TempDir(), "new.db")
	check(os.WriteFile(path, original, 0o600))
	check(os.WriteFile(upgraded, original, 0o600))
	db, err := Open(t.Context(), upgraded)
	check(err)
	listed, err := db.List(t.Context(), "", 1)
	check(err)
	want, _, err := db.Changes(t.Context(), listed[0].ID, 0)
	check(err)
	check(db.Close())

	_, trials, err := ReadStudy(t.Context(), path, listed[0].Name)
	if check(err); len(trials) == 0 || !reflect.DeepEqual(trials, want) {
		t.Errorf("read %d trials, want %d", len(trials), len(want))
	}
	after, err := os.ReadFile(path)
	check(err)
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 || !bytes.Equal(after, original) {
		t.Errorf("the database changed, or its folder: %v", left)
	}
}
