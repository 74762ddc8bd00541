package runner

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// group is a program and its descendants: a session, whose first process group the program leads.
// A session has no terminal, so Ctrl-C does not reach it and a password prompt fails instead of hanging.
type group struct {
	leader   int
	tripwire []int
	memory   memoryWatch
}

// setTripwire makes the kernel kill a process group when lode dies, however it dies;
// the parent-death signal reaches the leader alone. Closing one end of a pipe signals
// the owner of the other (O_ASYNC in fcntl(2)). Only lode holds these two ends, and
// both are armed, so it does not matter which is closed first.
func setTripwire(processGroup int) (ends []int) {
	ends = make([]int, 2)
	if unix.Pipe2(ends, unix.O_CLOEXEC) != nil {
		return nil
	}
	for _, end := range ends {
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -processGroup)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
	}
	return ends
}

func (g *group) release() {
	for _, end := range g.tripwire {
		_ = unix.Close(end)
	}
}

// signal also reaches the session's other process groups, such as timeout(1) and job control make.
func (g *group) signal(signal syscall.Signal) {
	_ = unix.Kill(-g.leader, signal)
	for _, pid := range g.members() {
		if processGroup, err := unix.Getpgid(pid); err == nil && processGroup != g.leader {
			_ = unix.Kill(pid, signal)
		}
	}
}

// alive leaves zombies out: in a container there may be nobody to reap them.
func (g *group) alive() bool {
	for _, pid := range g.members() {
		if state := statusField(pid, "State"); state != "" && state != "Z" {
			return true
		}
	}
	return false
}

func (g *group) members() (pids []int) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer func() { _ = proc.Close() }()
	names, _ := proc.Readdirnames(-1)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if session, err := unix.Getsid(pid); err == nil && session == g.leader {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// statusField returns the first word of a field in proc_pid_status(5), or "" if there is none.
func statusField(pid int, name string) string {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := bytes.Cut(status, []byte("\n"+name+":"))
	for word := range bytes.FieldsSeq(rest) {
		return string(word)
	}
	return ""
}

// enlarge lets a pipe hold 1 MB, if the system allows, so that a program seldom waits for lode to be scheduled.
func enlarge(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
