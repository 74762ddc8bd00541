//go:build linux

package cli

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
)

// unprivileged makes file permissions count until the test ends, also for the superuser.
func unprivileged(t *testing.T) {
	const nobody = 65534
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

func TestWhatIsReadOnlyIsNamedAndLeftAlone(t *testing.T) {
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
			unprivileged(t)
			before := folderContent(t)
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
