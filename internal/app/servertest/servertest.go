// Package servertest starts real PostgreSQL, PgBouncer and Temporal servers for tests, on loopback and in temporary folders.
// A test that asks for one is skipped under -short and, unless CI is true, where the program is missing.
package servertest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const patience = 2 * time.Minute

// Server is a process that keeps its port and its data across restarts. Its methods end the test on any failure.
type Server struct {
	// Address is its HOST:PORT.
	Address string

	t       testing.TB
	command func() *exec.Cmd
	ready   func() bool
	// crash is the signal that ends it, and all its processes, at once.
	crash   os.Signal
	process *os.Process
	exited  chan struct{}
}

// FreeAddress returns a HOST:PORT on loopback where nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	return listener.Addr().String()
}

// Start starts the server, and waits until it answers.
func (s *Server) Start() {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.t.TempDir(), "server.log"))
	check(s.t, err)
	command, exited := s.command(), make(chan struct{})
	command.Stdout, command.Stderr = log, log
	endWithTest(command, s.crash)
	check(s.t, command.Start())
	s.process, s.exited = command.Process, exited
	s.t.Cleanup(s.Crash)
	go func() {
		defer close(exited)
		_, _ = command.Wait(), log.Close() // A crash is no clean exit.
	}()
	for deadline := time.After(patience); !s.ready(); {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		output, _ := os.ReadFile(log.Name())
		s.t.Fatalf("%s did not start: %s", command.Path, output)
	}
}

// Crash ends the server with no chance to tidy up.
func (s *Server) Crash() {
	_ = s.process.Signal(s.crash) // It may have ended already.
	<-s.exited
}

// find returns the first of some paths, or names on PATH, that is a program.
func find(t testing.TB, advice string, candidates ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a server")
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	report := t.Skipf
	if os.Getenv("CI") == "true" {
		report = t.Fatalf
	}
	report("%s is not on PATH; %s", candidates[0], advice)
	return ""
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
