package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// networkSystem returns the kind of network file system that a file is on, or "".
func networkSystem(path string) string {
	path, _ = filepath.Abs(path) // It was opened by that name.
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(path) + `\`)
	if err != nil || windows.GetDriveType(root) != windows.DRIVE_REMOTE {
		return ""
	}
	return "a shared drive"
}
