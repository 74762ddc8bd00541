package store

import (
	"os"
	"path/filepath"
	"reflect"
	"syscall"
	"testing"
)

func TestReadOnlyFileOfAnOlderFormatIsReadAndLeftAlone(t *testing.T) {
	path := newFile(t)
	check(t, writeFormat2(t, path).Close())
	folder := filepath.Dir(path)
	check(t, os.Chmod(path, 0o444))
	before := snapshot(t, folder)
	if os.Geteuid() == 0 { // Permissions do not count for the superuser.
		check(t, os.Chmod(filepath.Dir(folder), 0o777))
		check(t, syscall.Seteuid(65534))
		t.Cleanup(func() { check(t, syscall.Seteuid(0)) })
	}
	checkOnlyReads(t, path, "old", 1, "must be writable")
	if !reflect.DeepEqual(snapshot(t, folder), before) {
		t.Error("the folder changed")
	}
}
