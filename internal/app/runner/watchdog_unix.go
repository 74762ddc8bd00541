//go:build unix

package runner

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// watchdogScript waits for the end of its input, and then kills the process groups on the last whole line.
const watchdogScript = `while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done`

// watchdog kills process groups when lode dies, on systems whose kernel cannot be asked to. It is a shell
// in a session of its own, which reads a pipe that only lode writes. The zero watchdog has not started.
type watchdog struct {
	mutex  sync.Mutex
	input  io.WriteCloser
	groups []string
}

// start does nothing if the watchdog runs.
func (w *watchdog) start() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.input != nil {
		return nil
	}
	shell := &exec.Cmd{
		Path: "/bin/sh", Args: []string{"sh", "-c", watchdogScript, "watchdog"}, Dir: "/", Env: []string{},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	input, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return fmt.Errorf("the watchdog of its processes: %w", err)
	}
	go func() { _ = shell.Wait() }()
	w.input = input
	return nil
}

// watch adds a process group to those that are to die with lode, or takes it off.
func (w *watchdog) watch(processGroup int, watched bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	id := strconv.Itoa(processGroup)
	if w.groups = slices.DeleteFunc(w.groups, func(other string) bool { return other == id }); watched {
		w.groups = append(w.groups, id)
	}
	if w.input == nil {
		return
	}
	if _, err := fmt.Fprintln(w.input, strings.Join(w.groups, " ")); err != nil {
		w.input = nil // It was killed. The next trial starts another.
	}
}
