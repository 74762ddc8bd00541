package runner

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var errNotHeld = errors.New("the program ended before it stopped")

// startGroup also returns when the program began. The calling thread must be locked.
//
// The program is held at exec until the tripwire is set, so that it has no child which could outlive lode.
// Where tracing is refused, as under strace or seccomp, the tripwire is set just after the start.
func startGroup(cmd *exec.Cmd) (*group, time.Time, error) {
	if !gainsPrivileges(cmd.Path) {
		if g, began, err := startHeld(cmd); err == nil {
			return g, began, nil
		}
		*cmd = exec.Cmd{Path: cmd.Path, Args: cmd.Args, Dir: cmd.Dir, Env: cmd.Env, Stdout: cmd.Stdout, Stderr: cmd.Stderr} // A Cmd starts once.
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, began, err
	}
	return &group{leader: cmd.Process.Pid, tripwire: setTripwire(cmd.Process.Pid)}, began, nil
}

// startHeld has run none of the program if it fails.
func startHeld(cmd *exec.Cmd) (_ *group, began time.Time, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL, Ptrace: true}
	if err := cmd.Start(); err != nil {
		return nil, began, err
	}
	g := &group{leader: cmd.Process.Pid}
	if err = awaitStop(g.leader); err == nil {
		g.tripwire, began = setTripwire(g.leader), time.Now()
		err = unix.PtraceDetach(g.leader)
	}
	if err != nil {
		g.release()
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
	return g, began, err
}

// awaitStop leaves a child that has ended, as by seccomp's SIGSYS, to be waited for.
func awaitStop(pid int) error {
	const trapped = 4 // CLD_TRAPPED
	for {
		var info unix.Siginfo
		switch err := unix.Waitid(unix.P_PID, pid, &info, unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT, nil); {
		case errors.Is(err, unix.EINTR):
		case err == nil && info.Code != trapped:
			return errNotHeld
		default:
			return err
		}
	}
}

// gainsPrivileges reports a program such as sudo, or perf with capabilities, which would start without them if it were traced.
func gainsPrivileges(path string) bool {
	if _, err := unix.Getxattr(path, "security.capability", nil); err == nil {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(os.ModeSetuid|os.ModeSetgid) != 0
}
