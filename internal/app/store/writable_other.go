//go:build !unix

package store

import (
	"io/fs"
	"os"
)

// checkWritable passes any folder: on Windows, one that is marked read-only is not.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() && info.Mode().Perm()&0o200 == 0 {
		return fs.ErrPermission
	}
	return nil
}

// keepLog has nothing to do where a file that is read-only is so for everybody.
func keepLog(string) (release func(), err error) { return func() {}, nil }
