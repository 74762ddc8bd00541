//go:build unix && !linux

package runner

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// group is the process group that a program leads, in a session with no terminal.
type group struct{ leader int }

// guard stands in for Linux's tripwire.
var guard watchdog

// startGroup also returns when the program began.
func startGroup(cmd *exec.Cmd) (_ *group, began time.Time, err error) {
	if err := guard.start(); err != nil {
		return nil, began, err
	}
	cmd.SysProcAttr, began = &syscall.SysProcAttr{Setsid: true}, time.Now()
	if err := cmd.Start(); err != nil {
		return nil, began, err
	}
	guard.watch(cmd.Process.Pid, true)
	return &group{leader: cmd.Process.Pid}, began, nil
}

func (g *group) release() { guard.watch(g.leader, false) }

func (g *group) signal(signal syscall.Signal) { _ = syscall.Kill(-g.leader, signal) }

func (g *group) alive() bool { return syscall.Kill(-g.leader, 0) == nil }

// sampleMemory is never due, because the kernel keeps the peak.
func (g *group) sampleMemory(time.Duration) <-chan time.Time { return nil }

func (g *group) usage(state *os.ProcessState) (cpu time.Duration, peakBytes int64) {
	peakBytes = int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // int32 on 32-bit systems
	if runtime.GOOS != "darwin" {
		peakBytes <<= 10
	}
	return state.UserTime() + state.SystemTime(), peakBytes
}

// enlarge does nothing, as a pipe's size cannot be changed here.
func enlarge(*os.File) {}
