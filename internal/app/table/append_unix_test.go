//go:build unix

package table

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAppendFollowsLinkAndKeepsMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.csv")
	link := filepath.Join(t.TempDir(), "link.csv")
	relative, err := filepath.Rel(filepath.Dir(link), path)
	check(t, err)
	check(t, os.Symlink(relative, link))

	check(t, Append(link, oneReal, only("y"), suggesting(atX(1))))
	check(t, os.Chmod(path, 0o662))
	check(t, Append(link, oneReal, only("y"), suggesting(atX(2))))

	wantEqual(t, content(t, path), "x,y,lode_number\n1,,0\n2,,1\n")
	info, err := os.Stat(path)
	check(t, err)
	wantEqual(t, info.Mode(), fs.FileMode(0o662))
}

func TestAppendInReadOnlyFolder(t *testing.T) {
	path, user := write(t, "r.csv", "x,y\n"), os.Geteuid()
	check(t, os.Chmod(path, 0o666))
	check(t, os.Chmod(filepath.Dir(path), 0o555))
	if user == 0 { // Root writes anywhere.
		const nobody = 65534
		check(t, os.Chmod(filepath.Dir(filepath.Dir(path)), 0o755))
		check(t, syscall.Seteuid(nobody))
	}
	err := Append(path, oneReal, only("y"), suggesting(atX(1)))
	check(t, syscall.Seteuid(user))
	check(t, os.Chmod(filepath.Dir(path), 0o755))
	wantUntouched(t, err, "cannot be written, and is unchanged: permission denied", path, "x,y\n")
}

// A limit on the size of files cuts a write short, as a full disk does.
func TestAppendCutShort(t *testing.T) {
	const size = 1 << 20
	before := "x,y,notes\n1,2," + strings.Repeat("a", size) + "\n"
	path := write(t, "r.csv", before)
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: limit.Max}))
	err := Append(path, oneReal, only("y"), suggesting(atX(1)))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	wantUntouched(t, err, "cannot be written, and is unchanged", path, before)
}
