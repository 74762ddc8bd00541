package servertest

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Pause stops the server and its children until resume is called. Its connections stay open and silent, like those to a host that has vanished.
func (s *Server) Pause() (resume func()) {
	s.t.Helper()
	check(s.t, s.process.Signal(syscall.SIGSTOP))
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", s.process.Pid))
	signal := func(signal syscall.Signal) {
		for child := range strings.FieldsSeq(string(children)) {
			if id, err := strconv.Atoi(child); err == nil {
				_ = syscall.Kill(id, signal) // It may have ended. Its stopped parent keeps the id from being reused.
			}
		}
	}
	resume = sync.OnceFunc(func() {
		signal(syscall.SIGCONT)
		check(s.t, s.process.Signal(syscall.SIGCONT))
	})
	s.t.Cleanup(resume)
	check(s.t, err)
	signal(syscall.SIGSTOP)
	return resume
}
