//go:build unix

package table

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner keeps at least the group, through which a table is usually shared.
func copyOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
