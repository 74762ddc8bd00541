//go:build unix

package store

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// checkWritable does not open the file: closing it again would drop this process's locks on it.
func checkWritable(path string, _ fs.FileInfo) error {
	return unix.Faccessat(unix.AT_FDCWD, path, unix.W_OK, unix.AT_EACCESS)
}
