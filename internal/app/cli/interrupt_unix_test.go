//go:build unix

package cli

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// A table that never ends stands for any step that does not look whether to stop.
func TestCtrlCEndsACommandInALongStep(t *testing.T) {
	enterStudy(t)
	check(t, syscall.Mkfifo("results.csv", 0o644))
	command := exec.Command("lode", "suggest", "study.yaml", "results.csv")
	check(t, command.Start())
	defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
	opened, ended := make(chan *os.File, 1), make(chan error, 1)
	go func() { ended <- command.Wait() }()
	go func() {
		writer, _ := os.OpenFile("results.csv", os.O_WRONLY, 0) // This waits for lode to open it.
		opened <- writer
	}()
	select {
	case err := <-ended:
		t.Fatal("lode did not read the table: ", err)
	case writer := <-opened:
		defer func() { _ = writer.Close() }()
	}
	check(t, command.Process.Signal(os.Interrupt))
	if err := <-ended; command.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("it ended with %v", err)
	}
}
