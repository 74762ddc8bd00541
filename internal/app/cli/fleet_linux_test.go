package cli

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lode/lode/internal/app/servertest"
)

var chaosTrials = flag.Int("chaos", 30, "how many trials the fleet runs while it is being broken")

// fleet is a study.yaml in a new folder, with both servers.
type fleet struct {
	t        testing.TB
	temporal *servertest.Server
	postgres *servertest.Postgres
}

func startFleet(t testing.TB, study string) fleet {
	f := fleet{t, servertest.StartTemporal(t), servertest.StartPostgres(t)}
	enterStudy(t)
	check(t, os.WriteFile("study.yaml", []byte(study), 0o644))
	t.Setenv("LODE_DB", f.postgres.NewPlace(t))
	t.Setenv("TMPDIR", t.TempDir())
	return f
}

// start starts a command of lode, with its messages in a file.
func (f fleet) start(verb string, flags ...string) *exec.Cmd {
	command := exec.CommandContext(f.t.Context(), "lode", append([]string{verb, "study.yaml", "--temporal", f.temporal.Address}, flags...)...)
	log := must(os.CreateTemp(".", "messages"))
	command.Stderr = log
	check(f.t, errors.Join(command.Start(), log.Close()))
	return command
}

func messagesOf(command *exec.Cmd) string {
	return string(must(os.ReadFile(command.Stderr.(*os.File).Name())))
}

func (f fleet) finish(commands ...*exec.Cmd) {
	f.t.Helper()
	for _, command := range commands {
		if err := command.Wait(); err != nil || strings.Contains(messagesOf(command), servertest.Password) {
			f.t.Errorf("%q: %v: %s", command.Args, err, messagesOf(command))
		}
	}
}

// processesHere lists the other processes whose folder is the current one.
func processesHere() (found []string) {
	here := must(filepath.EvalSymlinks(must(os.Getwd())))
	for _, link := range must(filepath.Glob("/proc/[0-9]*/cwd")) {
		if folder, _ := os.Readlink(link); folder == here && link != fmt.Sprintf("/proc/%d/cwd", os.Getpid()) {
			line, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline"))
			found = append(found, string(line))
		}
	}
	return found
}

func TestFleetScripts(t *testing.T) {
	server := servertest.StartTemporal(t)
	runScripts(t, must(filepath.Glob("testdata/servers/temporal-*.txtar")), func(env *testscript.Env) {
		env.Setenv("SERVER", server.Address)
		env.Setenv("LODE_TEST_HEARTBEAT", "12s")
	})
}

func TestFleetSurvivesKillsAndRestarts(t *testing.T) {
	// Each trial leaves a process behind, which only lode can end. It is not started at once, as the
	// kernel can be told to end a group with lode only when the group exists.
	f := startFleet(t, strings.Replace(planeStudy, `[tuned, bowl,`, `[sh, -c, 'echo >> attempts; sleep 0.1; sleep 300 >/dev/null & sleep 0.3; tuned bowl "$@"', sh,`, 1))
	t.Setenv("LODE_TEST_HEARTBEAT", "3s")
	budget, random := *chaosTrials, rand.New(rand.NewPCG(1, 2))
	run := f.start("run", "--workers", "6", "--budget", fmt.Sprint(budget))
	workers := []*exec.Cmd{f.start("worker", "--workers", "2"), f.start("worker", "--workers", "2"), f.start("worker", "--workers", "2")}
	// The last trial waits, so that every fault strikes a running study and every worker joins it.
	hold := fmt.Sprint("hold-", budget-1)
	check(t, os.WriteFile(hold, nil, 0o644))

	faults := budget/10 + 2
	for fault := range faults {
		due := (fault + 1) * (budget - 6) / (faults + 1)
		if !eventually(func() bool { return calls("trial ") >= due }) {
			t.Fatalf("the study stalled before result %d: %s", due, messagesOf(run))
		}
		time.Sleep(time.Duration(random.Int64N(int64(200 * time.Millisecond))))
		if server := map[int]*servertest.Server{faults / 3: f.postgres.Server, 2 * faults / 3: f.temporal}[fault]; server != nil {
			server.Crash()
			server.Start()
			continue
		}
		victim := random.IntN(len(workers))
		check(t, workers[victim].Process.Kill())
		_ = workers[victim].Wait() // It was killed.
		workers[victim] = f.start("worker", "--workers", "2")
	}
	for _, worker := range workers {
		if !eventually(func() bool { return strings.Contains(messagesOf(worker), "working on") }) {
			t.Fatalf("a worker did not join: %s", messagesOf(worker))
		}
	}
	check(t, os.Remove(hold))
	f.finish(append(workers, run)...)
	f.temporal.Crash()

	checkAllComplete(t, budget)
	if left := processesHere(); len(left) > 0 {
		t.Errorf("these processes are left: %q", left)
	}
	t.Logf("%d results from %d attempts, with %d workers killed", budget, len(must(os.ReadFile("attempts"))), faults-2)
}
