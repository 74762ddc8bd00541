package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/lode/lode"
)

const planeStudy = `
minimize: y
parameters: {a: {min: 0, max: 1}, b: {min: 0, max: 1}}
policy: random
command: [tuned, bowl, "{a}", "{b}"]
`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// skipIfShort skips a test of many processes, each of which is slow to start under the race detector.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many processes")
	}
}

// enterStudy moves to a new folder that holds planeStudy as study.yaml.
func enterStudy(t testing.TB) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("LODE_DB", "")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	check(t, os.WriteFile("study.yaml", []byte(planeStudy), 0o644))
}

// writeRows writes a table of new results for planeStudy.
func writeRows(t testing.TB, path string, count int, random *rand.Rand) {
	t.Helper()
	var text strings.Builder
	text.WriteString("a,b,y\n")
	for range count {
		fmt.Fprintf(&text, "%v,%v,%v\n", random.Float64(), random.Float64(), random.Float64())
	}
	check(t, os.WriteFile(path, []byte(text.String()), 0o644))
}

// succeed runs lode as a process of its own, and returns its standard output.
func succeed(t testing.TB, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command("lode", args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("lode %q: %v: %s", args, err, &stderr)
	}
	return stdout
}

func decodeTrials(t testing.TB, text []byte) (trials []lode.Trial) {
	t.Helper()
	check(t, json.Unmarshal(text, &trials))
	return trials
}

// listed returns the trials of study.yaml, in the database or in a table.
func listed(t testing.TB, results ...string) []lode.Trial {
	t.Helper()
	return decodeTrials(t, succeed(t, append([]string{"trials", "study.yaml", "--json"}, results...)...))
}
