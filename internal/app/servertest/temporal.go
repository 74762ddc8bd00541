package servertest

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// StartTemporal starts a development server until the end of the test, with the namespaces "default" and "other".
// From then on it hides the user's own Temporal configuration.
func StartTemporal(t testing.TB) *Server {
	t.Helper()
	program, folder := find(t, "conda-forge's package is temporalio-cli", "temporal"), t.TempDir()
	check(t, hideConfiguration())
	s := &Server{Address: FreeAddress(t), t: t, crash: os.Kill}
	host, port, _ := net.SplitHostPort(s.Address)
	s.command = func() *exec.Cmd {
		return exec.Command(program, "server", "start-dev", "--headless", "--ip", host, "--port", port, "--namespace", "other",
			"--db-filename", filepath.Join(folder, "temporal.db"), "--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=NORMAL")
	}
	s.ready = func() bool {
		conn, err := net.Dial("tcp", s.Address)
		return err == nil && conn.Close() == nil && exec.Command(program, "workflow", "list", "--address", s.Address).Run() == nil
	}
	s.Start()
	return s
}

// hideConfiguration does without t.Setenv, which a parallel test may not call.
var hideConfiguration = sync.OnceValue(func() (err error) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TEMPORAL_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	return errors.Join(err, os.Setenv("TEMPORAL_CONFIG_FILE", os.DevNull))
})
