//go:build unix

package runner

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func shell(script string) Command {
	return Command{Args: []string{"sh", "-c", script}, Objectives: []string{"loss"}}
}

func run(t *testing.T, c Command, attempt Attempt) Outcome {
	t.Helper()
	outcome, err := c.Run(t.Context(), attempt)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func writeScript(t *testing.T, path, script string, mode os.FileMode) {
	t.Helper()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), mode); err != nil {
		t.Fatal(err)
	}
}

func TestProgramGetsItsSettingsInItsFolder(t *testing.T) {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, "job"), `cat; test -f job && echo loss=$1; echo "$A $LODE_TRIAL $LODE_SLOT $LODE_PARAMS" >&2`, 0o755)
	c := Command{Args: []string{"./job", "{x}"}, Env: map[string]string{"A": "{s}!"}, Dir: dir, Objectives: []string{"loss"}}
	got := run(t, c, Attempt{Trial: 3, Slot: 1, Params: lode.Params{"x": lode.Number(0.5), "s": lode.Text("$(a) *")}})
	if want := `$(a) *! 3 1 {"s":"$(a) *","x":0.5}`; got.Results["loss"] != 0.5 || got.ErrorOutput != want {
		t.Errorf("got %+v", got)
	}
	if got.Results["wall_seconds"] <= 0 || got.Results["max_rss_mb"] <= 0 || len(got.Results) != 4 {
		t.Errorf("measured %v", got.Results)
	}
}

func TestEndings(t *testing.T) {
	for script, want := range map[string]Outcome{
		"echo loss=1; echo oops >&2; exit 1": {Failure: "exit status 1", ErrorOutput: "oops"},
		"echo loss=1; exit 75":               {Failure: "exit status 75", Lost: true},
		"echo loss=1; kill -9 $$":            {Failure: "signal: killed"},
		"echo loss=1 >&2":                    {Failure: "loss was not reported: standard output was empty; to read it from standard error, write `results: {loss: {from: stderr}}`", ErrorOutput: "loss=1"},
	} {
		got := run(t, shell(script), Attempt{})
		if got.Results != nil || got.Failure != want.Failure || got.Lost != want.Lost || got.ErrorOutput != want.ErrorOutput {
			t.Errorf("%s gave %+v, want %+v", script, got, want)
		}
	}
}

func TestMuchOutputOnBothStreams(t *testing.T) {
	got := run(t, shell("head -c 5000000 /dev/zero >&2; head -c 5000000 /dev/zero; printf ' loss=2'"), Attempt{})
	if got.Results["loss"] != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, "job"), "", 0o755)
	writeScript(t, filepath.Join(dir, "plain"), "", 0o644)
	for program, want := range map[string]string{
		"sh": "", "./job": "", filepath.Join(dir, "job"): "", "{compiler}": "",
		"job": `write "./job"`, "./absent": "there is no file", "./plain": "permission denied",
		"sh job": "no shell splits", "lode-absent-program": "not found in $PATH", "": "cannot run",
	} {
		err := Command{Args: []string{program}, Dir: dir}.Find()
		if want == "" && err != nil || want != "" && (!errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gave %v, want %q", program, err, want)
		}
	}
	if err := (Command{}).Find(); !errors.Is(err, lode.ErrInvalid) {
		t.Errorf("no command gave %v", err)
	}
	if err := (Command{Setup: []string{"./job"}, Args: []string{"./built"}, Cleanup: []string{"./built"}, Dir: dir}).Find(); err != nil {
		t.Errorf("a program that the setup may build gave %v", err)
	}
	if err := (Command{Setup: []string{"./absent"}, Args: []string{"sh"}, Dir: dir}).Find(); !errors.Is(err, lode.ErrInvalid) {
		t.Errorf("an absent setup gave %v", err)
	}
	if got := run(t, Command{Args: []string{"./absent"}, Dir: dir}, Attempt{}); !strings.Contains(got.Failure, "cannot run") || got.Lost {
		t.Errorf("running an absent program gave %+v", got)
	}
}

func TestReproducedLineDoesWhatRunDid(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's here")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	writeScript(t, filepath.Join(dir, "job"), `printf '[%s]' "$@" "$A" "$LODE_PARAMS" >&2`, 0o755)
	for _, text := range []string{"plain", "", "a b", "it's", `"$HOME" \ $(id) *`, "~", "a\nb", "#x", "a;b|c", "é"} {
		for _, other := range []string{"B", "not.an.identifier"} {
			c := Command{Args: []string{"./job", "{s}", ""}, Env: map[string]string{"A": "{s}", other: "1"}, Dir: dir}
			attempt := Attempt{Params: lode.Params{"s": lode.Text(text), "unplaced": lode.Number(1)}}
			line := c.Reproduce(attempt)
			got, err := exec.Command("sh", "-c", line).CombinedOutput()
			if want := run(t, c, attempt).ErrorOutput; err != nil || string(got) != want {
				t.Errorf("%s printed %q (%v), want %q", line, got, err, want)
			}
		}
	}
}

func TestReproducedLineIsPlainWhereItCanBe(t *testing.T) {
	c := Command{Args: []string{"go", "run", ".", "-n={n}"}, Env: map[string]string{"GOGC": "{n}"}, Dir: "."}
	if got := c.Reproduce(Attempt{Params: lode.Params{"n": lode.Number(5)}}); got != "GOGC=5 go run . -n=5" {
		t.Errorf("got %s", got)
	}
}

// BenchmarkOverhead compares a trial with a bare start of the same program.
func BenchmarkOverhead(b *testing.B) {
	b.Run("exec", func(b *testing.B) {
		for b.Loop() {
			if _, err := exec.Command("echo", "loss=1").Output(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("trial", func(b *testing.B) {
		c := Command{Args: []string{"echo", "loss={x}"}, Objectives: []string{"loss"}}
		for b.Loop() {
			if got, _ := c.Run(b.Context(), Attempt{Params: lode.Params{"x": lode.Number(1)}}); got.Results == nil {
				b.Fatal(got.Failure)
			}
		}
	})
}
