//go:build unix

package runner

import (
	"io"
	"os/exec"
	"syscall"
	"testing"
)

func TestWatchdogKillsTheGroupsThatItWatches(t *testing.T) {
	var w watchdog
	if err := w.start(); err != nil {
		t.Fatal(err)
	}
	start := func(script string) (*exec.Cmd, io.Closer, io.Reader) {
		cmd := exec.Command("sh", "-c", script)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		input, _ := cmd.StdinPipe()
		output, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		w.watch(cmd.Process.Pid, true)
		_, _ = output.Read(make([]byte, 1))
		return cmd, input, output
	}
	released, input, _ := start("echo; cat")
	watched, _, output := start("(echo; sleep 20; echo survived) & wait")
	w.watch(released.Process.Pid, false)

	_ = w.input.Close() // as lode's death does
	if said, _ := io.ReadAll(output); len(said) > 0 || watched.Wait() == nil {
		t.Errorf("a watched group went on, and said %q", said)
	}
	if _ = input.Close(); released.Wait() != nil {
		t.Errorf("a released group ended with %v", released.ProcessState)
	}
}
