//go:build linux

package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"
)

const nobody = 65534

// unprivileged makes file permissions count until the test ends, also for the superuser.
func unprivileged(t *testing.T) {
	if os.Geteuid() != 0 {
		return
	}
	check(t, os.Chmod("..", 0o755))
	check(t, syscall.Seteuid(nobody))
	t.Cleanup(func() { check(t, syscall.Seteuid(0)) })
}

func folderContent(t *testing.T) map[string]string {
	files := map[string]string{}
	for _, name := range must(filepath.Glob("*")) {
		content, err := os.ReadFile(name)
		check(t, err)
		files[name] = string(content)
	}
	return files
}

func TestWhatIsReadOnlyIsReadAndLeftAlone(t *testing.T) {
	for name, modes := range map[string]struct{ folder, file os.FileMode }{"folder": {0o555, 0o666}, "file": {0o777, 0o444}} {
		t.Run(name, func(t *testing.T) {
			enterStudy(t)
			t.Setenv("GOGC", "100")
			succeed(t, "ask", "study.yaml")
			succeed(t, "suggest", "study.yaml", "results.csv", "--append")
			check(t, os.Chmod("study.db", modes.file))
			check(t, os.Chmod("results.csv", modes.file))
			check(t, os.Chmod(".", modes.folder))
			t.Cleanup(func() { check(t, os.Chmod(".", 0o755)) })
			elsewhere := t.TempDir()
			check(t, os.Chmod(elsewhere, 0o777))
			unprivileged(t)
			before := folderContent(t)
			copied := filepath.Join(elsewhere, "copy.db")
			for _, line := range []string{"trials study.yaml", "suggest study.yaml", "copy study.yaml --to " + copied, "trials study.yaml --db " + copied} {
				var output strings.Builder
				if status := Main(strings.Fields(line), &output, &output); status != 0 || strings.HasPrefix(line, "trials") && !strings.Contains(output.String(), "pending") {
					t.Errorf("%s: exit status %d: %s", line, status, &output)
				}
			}
			for line, want := range map[string]string{
				"ask study.yaml":                          "study.db: the database and its folder must be writable",
				"tell study.yaml 0 y=1":                   "study.db: the database and its folder must be writable",
				"import study.yaml results.csv":           "study.db: the database and its folder must be writable",
				"suggest study.yaml results.csv --append": "results.csv",
			} {
				var output strings.Builder
				if status := Main(strings.Fields(line), &output, &output); status == 0 || !strings.Contains(output.String(), want) {
					t.Errorf("%s: exit status %d: %s", line, status, &output)
				}
				if after := folderContent(t); !reflect.DeepEqual(after, before) {
					t.Fatalf("%s: %d files changed into %d", line, len(before), len(after))
				}
			}
		})
	}
}

func TestReaderWhoMayNotWriteSeesEachResultAndStopsNoWriter(t *testing.T) {
	if skipIfShort(t); os.Geteuid() != 0 {
		t.Skip("needs two users")
	}
	enterStudy(t)
	check(t, errors.Join(os.Chmod("..", 0o755), os.Chmod(".", 0o777), askAndTell()))
	// The test's own program is in a folder that is closed to others.
	check(t, os.WriteFile("reader", must(os.ReadFile(must(exec.LookPath("lode")))), 0o755))
	var (
		writers errgroup.Group
		told    atomic.Int64
	)
	const rounds = 10
	writers.Go(func() (err error) {
		for ; told.Load() < rounds && err == nil; told.Add(1) {
			err = askAndTell()
		}
		told.Store(rounds)
		return err
	})
	for seen := int64(0); seen < rounds; {
		seen = told.Load()
		reader := &exec.Cmd{Path: "./reader", Args: []string{"lode", "trials", "study.yaml", "--json"}}
		reader.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		output, err := reader.CombinedOutput()
		if complete := int64(strings.Count(string(output), `"complete"`)); err != nil || complete <= seen {
			t.Errorf("after %d more results: %v: %s", seen, err, output)
		}
		for _, name := range must(filepath.Glob("study.db*")) {
			if info, err := os.Stat(name); err == nil && info.Sys().(*syscall.Stat_t).Uid == nobody {
				t.Errorf("the reader left %s", name)
			}
		}
	}
	check(t, writers.Wait())
}
