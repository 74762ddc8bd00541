package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/servertest"
)

func TestScriptsOnPostgres(t *testing.T) {
	server := servertest.StartPostgres(t)
	scripts := []string{"testdata/servers/postgres.txtar", "testdata/edits.txtar", "testdata/failures.txtar", "testdata/tuning.txtar"}
	runScripts(t, scripts, func(env *testscript.Env) {
		env.Setenv("LODE_DB", server.NewPlace(t))
		env.Setenv("PASSWORD", servertest.Password)
	})
}

func TestRunsOnSeveralHostsKeepOneBudgetThroughARestart(t *testing.T) {
	const hosts, budget = 3, 40
	server := servertest.StartPostgres(t)
	enterStudy(t)
	t.Setenv("LODE_DB", server.NewPlace(t))
	check(t, os.WriteFile("hold-10", nil, 0o644))
	temporary := t.TempDir()
	var group sync.WaitGroup
	for host := range hosts {
		own := filepath.Join(temporary, fmt.Sprint(host))
		check(t, os.Mkdir(own, 0o755))
		command := exec.Command("lode", "run", "study.yaml", "--workers", "2", "--budget", fmt.Sprint(budget))
		command.Env = append(os.Environ(), "TMPDIR="+own) // where a host's processes see each other
		group.Go(func() {
			if output, err := command.CombinedOutput(); err != nil || strings.Contains(string(output), servertest.Password) {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	if !eventually(func() bool {
		return calls("trial 10 ") > 0 && len(must(filepath.Glob(temporary+"/*/lode-worker-*"))) == hosts
	}) {
		t.Error("trial 10 never started")
	}
	server.Crash()
	check(t, os.Remove("hold-10"))
	server.Start()
	group.Wait()
	checkAllComplete(t, budget)
	if started := calls("trial "); started != budget {
		t.Errorf("%d attempts", started)
	}
}

// calls counts the lines of the tuned program's log that start with some text.
func calls(start string) int {
	log, _ := os.ReadFile("calls.log")
	return strings.Count("\n"+string(log), "\n"+start)
}

// checkAllComplete checks that planeStudy has so many trials, each with the result of its own point.
func checkAllComplete(t testing.TB, count int) {
	t.Helper()
	trials := listed(t)
	if len(trials) != count {
		t.Errorf("%d trials, want %d", len(trials), count)
	}
	for _, trial := range trials {
		a, b := trial.Params["a"].Float()-0.3, trial.Params["b"].Float()-0.3
		if miss := trial.Results["y"] - a*a - b*b; trial.State != lode.Complete || miss*miss > 1e-24 {
			t.Errorf("stored %+v", trial)
		}
	}
}
