package runner

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// patience bounds waits that end at once when all is well.
const patience = 30 * time.Second

// sleeper starts a long-lived process that first writes its id to the file "pid".
const sleeper = `sh -c 'echo $$ >pid; exec sleep 300'`

// untilStarted holds a script back until the sleeper runs.
const untilStarted = ` until test -s pid; do sleep 0.01; done; `

func shellIn(dir, script string) Command {
	c := shell(script)
	c.Dir, c.grace = dir, 100*time.Millisecond
	return c
}

// awaitSleeper returns the sleeper's id once it runs, or 0.
func awaitSleeper(dir string) (pid int) {
	poll(patience, func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	return pid
}

func isRunning(pid int) bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return err == nil && !bytes.Contains(stat, []byte(") Z "))
}

func checkSleeperEnded(t *testing.T, dir string) {
	t.Helper()
	if pid := awaitSleeper(dir); pid == 0 {
		t.Error("the sleeper never ran")
	} else if isRunning(pid) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		t.Error("the sleeper outlived its trial")
	}
}

func TestCancelingLeavesNoDescendant(t *testing.T) {
	for name, script := range map[string]string{
		"child":               sleeper + " & wait",
		"deaf to SIGTERM":     "trap '' TERM; " + sleeper + " & wait",
		"other process group": "timeout 300 " + sleeper + " & wait",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				awaitSleeper(dir)
				cancel()
			}()
			if _, err := shellIn(dir, script).Run(ctx, Attempt{}); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			checkSleeperEnded(t, dir)
		})
	}
}

func TestTimeoutAsksFirstAndFailsTheTrial(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := shellIn(dir, "trap 'echo loss=1; echo tidied >&2; exit 0' TERM; "+sleeper+" & wait")
	c.Timeout, c.grace = time.Second, patience
	if got := run(t, c, Attempt{}); got.Failure != "timed out after 1s" || got.ErrorOutput != "tidied" || got.Results != nil {
		t.Errorf("got %+v", got)
	}
	checkSleeperEnded(t, dir)
}

func TestNormalExitLeavesNoDescendant(t *testing.T) {
	for name, start := range map[string]string{"holding the pipe": sleeper, "silent": sleeper + " >/dev/null 2>&1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if got := run(t, shellIn(dir, start+" &"+untilStarted+"echo loss=1"), Attempt{}); got.Results["loss"] != 1 {
				t.Errorf("got %+v", got)
			}
			checkSleeperEnded(t, dir)
		})
	}
}

func TestDaemonHoldingThePipeCausesNoHang(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	got := run(t, shellIn(dir, "setsid "+sleeper+" &"+untilStarted+"echo loss=1"), Attempt{})
	pid := awaitSleeper(dir)
	if got.Results["loss"] != 1 || !isRunning(pid) {
		t.Fatalf("got %+v; daemon running: %v", got, isRunning(pid))
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}

func TestProgramLeadsItsOwnGroup(t *testing.T) {
	got := run(t, shell(`echo loss=$$ group=$(cut -d' ' -f5 /proc/$$/stat)`), Attempt{})
	if got.Failure != "" || got.Results["group"] != got.Results["loss"] {
		t.Errorf("got %+v", got)
	}
}

// The program starts a child and kills lode at once, well before the child has started up.
func TestDescendantsDieWithLode(t *testing.T) {
	const dirVariable = "RUNNER_TEST_DIR"
	if dir := os.Getenv(dirVariable); dir != "" {
		run(t, shellIn(dir, "sleep 300 & echo $! >pid; kill -9 $PPID; wait"), Attempt{})
		return
	}
	t.Parallel()
	for range 10 {
		dir := t.TempDir()
		lode := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		lode.Env = append(os.Environ(), dirVariable+"="+dir, "GOMAXPROCS=1")
		_ = lode.Run()
		pid := awaitSleeper(dir)
		poll(patience, func() bool { return !isRunning(pid) })
		checkSleeperEnded(t, dir)
	}
}

func TestProgramRunsUntraced(t *testing.T) {
	if got := run(t, shell(`awk '/TracerPid/ {print "loss=" $2}' /proc/$$/status`), Attempt{}); got.Failure != "" || got.Results["loss"] != 0 {
		t.Errorf("got %+v", got)
	}
	path := filepath.Join(t.TempDir(), "privileged")
	writeScript(t, path, "echo loss=1", 0o755)
	if gainsPrivileges(path) || os.Chmod(path, 0o755|os.ModeSetuid) != nil || !gainsPrivileges(path) {
		t.Error("the set-user-ID bit was misjudged")
	}
	if got := run(t, Command{Args: []string{path}, Objectives: []string{"loss"}}, Attempt{}); got.Results["loss"] != 1 {
		t.Errorf("a set-user-ID program gave %+v", got)
	}
}

func TestProgramRunsWhereTracingIsRefused(t *testing.T) {
	for _, action := range []uint32{unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM), unix.SECCOMP_RET_KILL_PROCESS} {
		outcomes := make(chan Outcome)
		go func() {
			runtime.LockOSThread() // The filter is this thread's and its children's, and ends with it.
			filter := []unix.SockFilter{
				{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, {Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.SYS_PTRACE, Jf: 1},
				{Code: unix.BPF_RET, K: action}, {Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
			}
			program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
			_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
			if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
				close(outcomes)
				return
			}
			outcome, _ := shellIn(t.TempDir(), "echo >>runs; echo loss=$(wc -l <runs)").Run(t.Context(), Attempt{})
			outcomes <- outcome
		}()
		if got, filtered := <-outcomes; !filtered {
			t.Skip("this kernel takes no seccomp filter")
		} else if got.Results["loss"] != 1 {
			t.Errorf("action %x gave %+v", action, got)
		}
	}
}

func TestPeakMemoryIsTheProgramsOwn(t *testing.T) {
	ballast := bytes.Repeat([]byte{1}, 64<<20)
	for script, megabytes := range map[string]float64{
		"sleep 0.2": 0,
		"dd if=/dev/zero bs=20M count=1 | sleep 0.5": 20,
	} {
		got := run(t, shell(script+"; echo loss=1"), Attempt{}).Results["max_rss_mb"]
		if got < megabytes || got > megabytes+10 {
			t.Errorf("%s took %v MB, want just over %v", script, got, megabytes)
		}
	}
	runtime.KeepAlive(ballast)

	large := peakMemory(os.Getpid())>>20*5/4 + 1
	got := run(t, shell("dd if=/dev/zero of=/dev/null count=1 bs="+strconv.Itoa(int(large))+"M; echo loss=1"), Attempt{}).Results
	if got["max_rss_mb"] < float64(large) || got["max_rss_mb"] > float64(large)+10 || got["cpu_seconds"] <= 0 {
		t.Errorf("a buffer of %d MB gave %v", large, got)
	}
}
