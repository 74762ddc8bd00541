package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	if short, err := time.ParseDuration(os.Getenv("LODE_TEST_HEARTBEAT")); err == nil {
		heartbeat = short
	}
	testscript.Main(m, map[string]func(){
		"lode":  func() { os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr)) },
		"tuned": func() { os.Exit(tuned(os.Args[1], os.Args[2:])) },
	})
}

func TestScripts(t *testing.T) {
	scripts := must(filepath.Glob("testdata/*.txtar"))
	if testing.Short() { // those in which lode's own goroutines meet
		scripts = []string{"testdata/descendants.txtar", "testdata/resume.txtar"}
	}
	runScripts(t, scripts, func(*testscript.Env) {})
}

func runScripts(t *testing.T, scripts []string, setUp func(*testscript.Env)) {
	testscript.Run(t, testscript.Params{
		Files: scripts,
		Setup: func(env *testscript.Env) error {
			setUp(env)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[signaled{}] = &signaled{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "pick": pick, "between": between, "apart": apart, "near": near, "same": same,
			"await": await, "signal": sendSignal, "exited": exited,
		},
	})
}

// status N COMMAND... runs a command that must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d", code)
	}
}

// fields returns the JSON at a dotted path in each object that a file holds, alone or in arrays.
func fields(ts *testscript.TestScript, file, path string) []string {
	text := strings.ReplaceAll(ts.ReadFile(file), "]\n[", ",")
	if strings.HasPrefix(text, "{") {
		text = "[" + text + "]"
	}
	var items []json.RawMessage
	ts.Check(json.Unmarshal([]byte(text), &items))
	found := make([]string, len(items))
	for i, item := range items {
		for key := range strings.SplitSeq(path, ".") {
			var object map[string]json.RawMessage
			ts.Check(json.Unmarshal(item, &object))
			item = object[key]
		}
		found[i] = string(item)
	}
	return found
}

func numbers(ts *testscript.TestScript, texts []string) []float64 {
	if len(texts) == 0 {
		ts.Fatalf("no numbers")
	}
	parsed := make([]float64, len(texts))
	for i, text := range texts {
		var err error
		parsed[i], err = strconv.ParseFloat(text, 64)
		ts.Check(err)
	}
	return parsed
}

// pick PATH replaces the JSON in stdout with one line: that field of each object.
func pick(ts *testscript.TestScript, _ bool, args []string) {
	line := strings.Join(fields(ts, "stdout", args[0]), " ")
	fmt.Fprintln(ts.Stdout(), line)
}

// between PATH LOW HIGH checks that field of each object in stdout.
func between(ts *testscript.TestScript, _ bool, args []string) {
	bounds := numbers(ts, args[1:])
	for _, x := range numbers(ts, fields(ts, "stdout", args[0])) {
		if x < bounds[0] || x > bounds[1] {
			ts.Fatalf("%s is %v", args[0], x)
		}
	}
}

// apart PATH GAP X... checks that the field's values in stdout keep a gap from each other and from each X.
func apart(ts *testscript.TestScript, _ bool, args []string) {
	given := numbers(ts, args[1:])
	gap, others := given[0], given[1:]
	for _, x := range numbers(ts, fields(ts, "stdout", args[0])) {
		for _, other := range others {
			if max(x-other, other-x) < gap {
				ts.Fatalf("%v is next to %v", x, other)
			}
		}
		others = append(others, x)
	}
}

// same PATH checks that a field is equal in several objects of stdout.
func same(ts *testscript.TestScript, _ bool, args []string) {
	if values := fields(ts, "stdout", args[0]); len(values) < 2 || len(slices.Compact(values)) != 1 || values[0] == "" {
		ts.Fatalf("%s differs or is missing", args[0])
	}
}

// near PATH TOLERANCE FILE checks that a field of the first object is the same in stdout and in a file.
func near(ts *testscript.TestScript, _ bool, args []string) {
	n := numbers(ts, []string{fields(ts, "stdout", args[0])[0], fields(ts, args[2], args[0])[0], args[1]})
	if max(n[0]-n[1], n[1]-n[0]) > n[2] {
		ts.Fatalf("%v is not %v", n[0], n[1])
	}
}

// eventually reports whether a condition comes true in far longer than any test needs.
func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// await FILE TEXT waits until a file holds some text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	if !eventually(func() bool {
		content, _ := os.ReadFile(ts.MkAbs(args[0]))
		return strings.Contains(string(content), args[1])
	}) {
		ts.Fatalf("it never did")
	}
}

// signaled remembers a background command beyond the script's wait for it.
type signaled struct{ command *exec.Cmd }

// signal NAME sends a signal to the script's first background command.
func sendSignal(ts *testscript.TestScript, _ bool, args []string) {
	command := ts.BackgroundCmds()[0]
	ts.Value(signaled{}).(*signaled).command = command
	ts.Check(command.Process.Signal(map[string]os.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL}[args[0]]))
}

// exited N checks, after a wait, the exit status of the command last signaled.
func exited(ts *testscript.TestScript, _ bool, args []string) {
	if code := ts.Value(signaled{}).(*signaled).command.ProcessState.ExitCode(); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d", code)
	}
}
