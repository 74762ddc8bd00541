//go:build compat

package compat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// releases lists the commit of every release, and so covers every released database format.
var releases = []string{
	"a7374e3", // format 2
}

// version is a source tree, and the binary built from it.
type version struct{ source, binary string }

func TestPromises(t *testing.T) {
	current := build(t, "../../..")
	for _, commit := range releases {
		t.Run(commit, func(t *testing.T) {
			source, archive := t.TempDir(), filepath.Join(t.TempDir(), "source.tar")
			run(t, current.source, "git", "archive", "-o", archive, commit)
			run(t, source, "tar", "-xf", archive)
			released := build(t, source)
			for name, list := range map[string]func(*testing.T, version) facts{
				"Go API": goAPI, "commands and flags": commandsAndFlags, "study keys and output": outputs, "routes": routes,
			} {
				t.Run(name, func(t *testing.T) { wantKept(t, list(t, released), list(t, current)) })
			}
			t.Run("databases", func(t *testing.T) { testDatabases(t, released, current) })
		})
	}
}

func build(t *testing.T, source string) version {
	v := version{source, filepath.Join(t.TempDir(), "lode")}
	run(t, source, "go", "build", "-buildvcs=false", "-o", v.binary, "./cmd/lode")
	return v
}

// facts is a set of statements about a version, one a line. A later version may only add to them.
type facts map[string]bool

func (f facts) add(format string, args ...any) { f[fmt.Sprintf(format, args...)] = true }

func (f facts) missingFrom(later facts) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(fact string) bool { return later[fact] })
}

func wantKept(t *testing.T, released, current facts) {
	t.Helper()
	t.Logf("the release has %d facts, and the working tree %d", len(released), len(current))
	if len(released) == 0 {
		t.Error("nothing was compared")
	}
	if gone := released.missingFrom(current); len(gone) > 0 {
		t.Errorf("no longer true:\n%s", strings.Join(gone, "\n"))
	}
}

// leaves calls visit for each number, text, boolean and null of some JSON. The path of an array's item has its index if indexed is set.
func leaves(t *testing.T, text []byte, indexed bool, visit func(path string, leaf any)) {
	t.Helper()
	var walk func(string, any)
	walk = func(path string, node any) {
		switch node := node.(type) {
		case map[string]any:
			for key, child := range node {
				walk(path+"."+key, child)
			}
		case []any:
			for i, child := range node {
				if indexed {
					walk(fmt.Sprintf("%s[%d]", path, i), child)
				} else {
					walk(path+"[]", child)
				}
			}
		default:
			visit(path, node)
		}
	}
	var root any
	if err := json.Unmarshal(text, &root); err != nil {
		t.Errorf("%v in %q", err, text)
	}
	walk("", root)
}

// workspace returns a new folder with the files of testdata.
func workspace(t *testing.T) string {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS("testdata")))
	t.Setenv("LODE_DB", "")
	return folder
}

// attempt runs a program, and returns its standard output, its error output and its exit status.
func attempt(t *testing.T, folder, program string, args ...string) (stdout []byte, stderr string, status int) {
	t.Helper()
	var messages bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = folder, &messages
	stdout, err := command.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		check(t, err)
	}
	return stdout, messages.String(), command.ProcessState.ExitCode()
}

// run runs a program that must succeed, and returns its standard output.
func run(t *testing.T, folder, program string, args ...string) []byte {
	t.Helper()
	stdout, stderr, status := attempt(t, folder, program, args...)
	if status != 0 {
		t.Fatalf("%s %q: exit status %d: %s", program, args, status, stderr)
	}
	return stdout
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
