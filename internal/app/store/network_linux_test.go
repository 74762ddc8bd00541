package store

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A test cannot mount NFS, so the temporary folder's file system is listed as a network's.
func TestWritingOnANetworkFileSystemIsWarnedOfOnce(t *testing.T) {
	var info unix.Statfs_t
	check(t, unix.Statfs(t.TempDir(), &info))
	for want, system := range []string{"", "Lustre"} {
		networkSystems[uint32(info.Type)] = system
		t.Cleanup(func() { delete(networkSystems, uint32(info.Type)) })
		var said []string
		s := mustOpen(t, newFile(t))
		s.Notice = func(line string) { said = append(said, line) }
		study, err := s.FindOrCreate(t.Context(), Study{Name: "a"})
		check(t, err)
		if start(t, s, study.ID, 0); len(said) != want || want > 0 && !strings.Contains(said[0], "network file system (Lustre)") {
			t.Errorf("on %q it said %q", system, said)
		}
	}
}
