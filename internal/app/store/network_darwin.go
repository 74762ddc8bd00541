package store

import "golang.org/x/sys/unix"

// networkSystem returns the kind of network file system that a file is on, or "".
func networkSystem(path string) string {
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil || info.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(info.Fstypename[:])
}
