//go:build slow

package cli

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/servertest"
)

// heldStudy has trials that last until they are released, all at once or by number.
const heldStudy = `
minimize: y
parameters: {a: {min: 0, max: 1}}
policy: random
command: [sh, -c, 'echo >> attempts; until [ -e release ] || [ -e release-{trial} ]; do sleep 0.2; done; echo y={a}']
`

// site is a folder with heldStudy. It leaves the test's own folder and environment alone, so many may be in use at once.
type site struct {
	t      *testing.T
	folder string
	env    []string
}

func newSite(t *testing.T, database string, env ...string) site {
	s := site{t, t.TempDir(), append(env, "LODE_DB="+database)}
	s.write("study.yaml", heldStudy)
	return s
}

func (s site) path(name string) string { return filepath.Join(s.folder, name) }

func (s site) write(name, content string) {
	check(s.t, os.WriteFile(s.path(name), []byte(content), 0o644))
}

func (s site) release() { s.write("release", "") }

func (s site) attempts() int {
	lines, _ := os.ReadFile(s.path("attempts"))
	return len(lines)
}

func (s site) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			for _, log := range must(filepath.Glob(s.path("output*"))) {
				s.t.Logf("%s", must(os.ReadFile(log)))
			}
			s.t.Fatal("waited in vain until " + what)
		}
	}
}

func (s site) awaitAttempts(count int) {
	s.t.Helper()
	s.await("the trials start", func() bool { return s.attempts() >= count })
}

// check checks that so many trials are stored, each with the result of its own point, and how many attempts they took.
func (s site) check(count, attempts int) {
	s.t.Helper()
	listing := s.start("trials", "--json")
	listing.succeed()
	trials := decodeTrials(s.t, []byte(listing.output()))
	if len(trials) != count || s.attempts() != attempts {
		s.t.Errorf("%d trials from %d attempts, want %d from %d", len(trials), s.attempts(), count, attempts)
	}
	for _, trial := range trials {
		if trial.State != lode.Complete || trial.Results["y"] != trial.Params["a"].Float() {
			s.t.Errorf("stored %+v", trial)
		}
	}
}

// process is a command of lode, as if on a host of its own.
type process struct {
	*exec.Cmd
	site site
}

func (s site) start(verb string, flags ...string) process {
	return s.startLine(append([]string{verb, "study.yaml"}, flags...)...)
}

func (s site) startLine(args ...string) process {
	// A test in a shell's background would pass on that it ignores Ctrl-C.
	p := process{exec.CommandContext(s.t.Context(), "env", append([]string{"--default-signal=INT", "lode"}, args...)...), s}
	log := must(os.CreateTemp(s.folder, "output"))
	p.Dir, p.Stdout, p.Stderr = s.folder, log, log
	p.Env = append(append(os.Environ(), s.env...), "TMPDIR="+s.t.TempDir())
	p.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(s.t, p.Start())
	check(s.t, log.Close())
	s.t.Cleanup(func() { _ = p.Wait() }) // It has been waited for, or killed.
	return p
}

func (p process) output() string { return messagesOf(p.Cmd) }

func (p process) await(text string) {
	p.site.t.Helper()
	p.site.await(strings.Join(p.Args[2:], " ")+" says: "+text, func() bool { return strings.Contains(p.output(), text) })
}

func (p process) waitAtMost(patience time.Duration) error {
	defer time.AfterFunc(patience, func() { _ = p.Process.Kill() }).Stop()
	return p.Wait()
}

// succeed waits for the command to end well, and to have said some things.
func (p process) succeed(said ...string) {
	p.site.t.Helper()
	if err := p.waitAtMost(2 * time.Minute); err != nil || strings.Contains(p.output(), servertest.Password) {
		p.site.t.Fatalf("%q: %v: %s", p.Args[2:], err, p.output())
	}
	for _, text := range said {
		if !strings.Contains(p.output(), text) {
			p.site.t.Errorf("%q did not say %q: %s", p.Args[2:], text, p.output())
		}
	}
}

func (p process) hasSocket() bool {
	return slices.ContainsFunc(must(filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Process.Pid))), func(link string) bool {
		target, _ := os.Readlink(link)
		return strings.HasPrefix(target, "socket:")
	})
}

// interrupt presses Ctrl-C, and returns how long the command took to end with a status.
func (p process) interrupt(status int) time.Duration {
	p.site.t.Helper()
	began := time.Now()
	check(p.site.t, p.Process.Signal(os.Interrupt))
	if err := p.waitAtMost(8 * time.Second); p.ProcessState.ExitCode() != status {
		p.site.t.Errorf("%q: %v: %s", p.Args[2:], err, p.output())
	}
	return time.Since(began)
}

// sleepingLanes counts the workflows on a server that have started a timer.
func sleepingLanes(t *testing.T, address string) (count int) {
	temporal, err := client.Dial(client.Options{HostPort: address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	check(t, err)
	defer temporal.Close()
	open, err := temporal.ListOpenWorkflow(t.Context(), &workflowservice.ListOpenWorkflowExecutionsRequest{})
	check(t, err)
	for _, workflow := range open.GetExecutions() {
		for events := temporal.GetWorkflowHistory(t.Context(), workflow.GetExecution().GetWorkflowId(), "", false, 0); events.HasNext(); {
			if event, err := events.Next(); err == nil && event.GetTimerStartedEventAttributes() != nil {
				count++
				break
			}
		}
	}
	return count
}
