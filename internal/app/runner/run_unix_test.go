//go:build unix

package runner

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func script(text string) []string { return []string{"sh", "-c", text} }

func TestSetupAndCleanupSurroundEveryAttempt(t *testing.T) {
	for _, test := range []struct {
		setup, command, cleanup, log string
		want                         Outcome
	}{
		{"echo loss=9", "echo loss=1", "true", "s2 r c", Outcome{Output: "loss=1"}},
		{"true", `printf 'a\0b'; exit 1`, "true", "s2 r c", Outcome{Failure: "exit status 1", Output: "(3 bytes of binary output)"}},
		{"true", "exit 1", "true", "s2 r c", Outcome{Failure: "exit status 1"}},
		{"echo no >&2; exit 2", "true", "true", "s2 c", Outcome{Failure: "setup: exit status 2", Lost: true, ErrorOutput: "no"}},
		{"true", "echo loss=1", "echo busy >&2; exit 3", "s2 r c", Outcome{Output: "loss=1", CleanupFailure: `exit status 3: "busy"`}},
	} {
		c := Command{
			Setup: script("printf s{slot} >log; " + test.setup), Args: script("printf ' r' >>log; " + test.command),
			Cleanup: script("printf ' c' >>log; " + test.cleanup), Dir: t.TempDir(), Objectives: []string{"loss"},
		}
		got := run(t, c, Attempt{Slot: 2})
		if (got.Failure == "") != (got.Results["loss"] == 1) {
			t.Errorf("%+v has the results %v", test, got.Results)
		}
		if failed := map[bool]string{true: test.setup, false: test.command}[got.Lost]; (got.Failure != "") != strings.Contains(got.Line, failed[:4]) {
			t.Errorf("%+v ran as %q", test, got.Line)
		}
		got.Results, got.Line = nil, ""
		if log, _ := os.ReadFile(filepath.Join(c.Dir, "log")); string(log) != test.log || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%+v logged %q and gave %+v", test, log, got)
		}
	}
}

func TestCleanupRunsAfterAnInterruption(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := Command{Args: script("echo step=1 loss=1; sleep 300"), Cleanup: script("touch done"), Dir: t.TempDir(), Objectives: []string{"loss"}, Step: "step"}
	_, err := c.Run(ctx, Attempt{ShouldPrune: func(map[string][]lode.Interim) bool {
		interrupt()
		return false
	}})
	if _, missing := os.Stat(filepath.Join(c.Dir, "done")); err == nil || missing != nil {
		t.Errorf("the run gave %v, and the cleanup %v", err, missing)
	}
}

func TestPatterns(t *testing.T) {
	const output = `echo 'loss=9 val: 7'; printf 'val: 3 val: \033[1m1\033[0m\nval: 5\rval: 2' >&2`
	for take, want := range map[string]float64{"": 2, "last": 2, "first": 3, "min": 1, "max": 5, "mean": 2.75, "sum": 11} {
		c := shell(output)
		c.Patterns = map[string]Pattern{"loss": {regexp.MustCompile(`val: (\S+)`), true, take}, "other": {Regexp: regexp.MustCompile(`val: (\S+)`)}}
		if got := run(t, c, Attempt{}); got.Results["loss"] != want || got.Results["other"] != 7 {
			t.Errorf("take %q gave %+v", take, got)
		}
	}
	for _, test := range []struct{ take, output, failure string }{
		{"min", "val: nan val: 4 val: nan", ""},
		{"last", "val: 4 val: nan", "not a finite number"},
		{"mean", "val: 4 val: nan val: 4", "not a finite number"},
		{"last", "4", "no line of standard output matches"},
	} {
		c := shell("echo " + test.output)
		c.Patterns = map[string]Pattern{"loss": {Regexp: regexp.MustCompile(`val: (\S+)`), Take: test.take}}
		if got := run(t, c, Attempt{}); !strings.Contains(got.Failure, test.failure) || (test.failure == "") != (got.Results["loss"] == 4) {
			t.Errorf("%+v gave %+v", test, got)
		}
	}
}

func TestRequiredResults(t *testing.T) {
	for output, failure := range map[string]string{"loss=1 gb=2": "", "gb=2; echo 1": "", "loss=1": "gb was not reported, only loss", "1": "gb was not reported"} {
		c := shell("echo " + output)
		c.Required = []string{"gb", "wall_seconds"}
		if got := run(t, c, Attempt{}); !strings.HasPrefix(got.Failure, failure) || (failure == "") != (got.Results["gb"] == 2) {
			t.Errorf("%s gave %+v", output, got)
		}
	}
}

func TestInactiveParametersAreLeftOut(t *testing.T) {
	c := Command{Args: []string{"go", "-a={a}", "-b={b}", "{{b}}", "{a}{b}"}, Env: map[string]string{"A": "{a}", "B": "x{b}"}, Parameters: []string{"a", "b"}}
	args, env := c.expand(Attempt{Params: lode.Params{"a": lode.Number(1)}})
	if !slices.Equal(args, []string{"go", "-a=1", "{b}"}) || !slices.Equal(env, []string{"A=1"}) {
		t.Errorf("got %q and %q", args, env)
	}
}

func TestPrunedAttemptIsEnded(t *testing.T) {
	c := shell(`echo loss=9; echo epoch=1; echo loss=3; echo '{"loss": 2, "epoch": 2, "acc": 0.5, "path": "a b"}'; echo epoch=3 loss=1; sleep 300`)
	c.Step = "epoch"
	got := run(t, c, Attempt{ShouldPrune: func(curves map[string][]lode.Interim) bool { return len(curves["loss"]) == 2 }})
	if !got.Pruned || got.Results["loss"] != 2 || got.Results["acc"] != 0.5 || got.Results["wall_seconds"] <= 0 || got.Results["max_rss_mb"] <= 0 ||
		got.Text["path"] != "a b" || got.Failure != "" || !slices.Equal(got.Curves["loss"], []lode.Interim{{Step: 1, Value: 3}, {Step: 2, Value: 2}}) {
		t.Errorf("got %+v", got)
	}
}

func TestTextIsKeptButNotTheEnvironment(t *testing.T) {
	t.Setenv("INHERITED", "secret")
	t.Setenv("NESTED", "a user=me key=secret path=elsewhere\n"+`{"pin": "secret"}`)
	c := shell(`env; echo path=a; echo path=ckpt/0.pt Loss=high rate=nan size=0,5 count=many; echo count=3 loss=1`)
	c.Env = map[string]string{"GIVEN": "secret", "OPTIONS": "a token=secret"}
	got := run(t, c, Attempt{})
	delete(got.Text, "PWD") // The shell may set these itself.
	delete(got.Text, "_")
	if !maps.Equal(got.Text, map[string]string{"path": "ckpt/0.pt"}) || got.Results["count"] != 3 {
		t.Errorf("got %v and %v", got.Text, got.Results)
	}
}

func TestAProgressBarOnStandardErrorIsRead(t *testing.T) {
	got := run(t, shell(`printf ' 50%%|#| 5/10 [00:01, 4.9it/s, loss=0.7]\r100%%|##| 10/10 [00:02, 4.9it/s, loss=0.53]\n' >&2`), Attempt{})
	if got.Results["loss"] != 0.53 {
		t.Errorf("got %+v", got)
	}
}

func TestSecretsOfLodesOwnAreNotKept(t *testing.T) {
	t.Setenv("LODE_DB", "postgres://me:s3cr%40t-one@db/lode")
	t.Setenv("PGPASSWORD", "90817263")
	t.Setenv("LODE_TOKEN", "s3cr-token")
	for _, script := range []string{
		"env; env >&2; echo loss=1", `echo "db=$LODE_DB pin=$PGPASSWORD key=$LODE_TOKEN s3cr@t-one s3cr-flag loss=1"`, `echo "loss=$LODE_TOKEN"`, `echo "$LODE_DB"`,
		`echo "$LODE_TOKEN"; head -c 8184 /dev/zero | tr '\0' x`, `echo "{\"loss\": 1, \"$LODE_TOKEN\": 2, \"url\": \"$LODE_DB\"}"`,
	} {
		c := shell(script)
		c.Database, c.Cleanup = "host=db password='s3cr-flag'", []string{"sh", "-c", "echo $LODE_DB >&2; false"}
		got := run(t, c, Attempt{})
		kept := fmt.Sprintf("%+v %.0f", got, got.Results["pin"])
		if strings.Contains(kept, "s3cr") || strings.Contains(kept, "90817263") || strings.Contains(kept, "-token") || got.Output == "" {
			t.Errorf("%s left %s", script, kept)
		}
	}
}
