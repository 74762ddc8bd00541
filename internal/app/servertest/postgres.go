package servertest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Password is that of the user "lode". No output may hold it.
const Password = "hunter2secret"

// Postgres is a PostgreSQL server.
type Postgres struct {
	*Server
	schemas atomic.Int64
}

// StartPostgres starts a server until the end of the test.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	initdb, err := filepath.EvalSymlinks(find(t, "the package is postgresql, in Debian and conda-forge", append([]string{"initdb"}, debian...)...))
	check(t, err)
	folder, err := os.MkdirTemp("", "lode-postgres-") //nolint:usetesting // Another user could not enter t.TempDir.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(folder)) })
	check(t, os.WriteFile(filepath.Join(folder, "password"), []byte(Password), 0o644))
	inFolder := func(program string, args ...string) *exec.Cmd {
		command := exec.Command(program, args...)
		command.Dir = folder
		check(t, dropRoot(command))
		return command
	}
	output, err := inFolder(initdb, "-D", "data", "-U", "lode", "--pwfile", "password", "--auth", "scram-sha-256", "-E", "UTF8", "--locale", "C", "--no-sync").CombinedOutput()
	if err != nil {
		t.Fatalf("initdb: %v: %s", err, output)
	}

	p := &Postgres{Server: &Server{Address: FreeAddress(t), t: t, crash: syscall.SIGQUIT}}
	host, port, _ := net.SplitHostPort(p.Address)
	p.command = func() *exec.Cmd {
		return inFolder(filepath.Join(filepath.Dir(initdb), "postgres"), "-D", "data", "-h", host, "-p", port, "-k", "")
	}
	p.ready = func() bool { return p.Exec("SELECT 1") == nil }
	p.Start()
	return p
}

func (p *Postgres) url() string {
	return fmt.Sprintf("postgres://lode:%s@%s/postgres", Password, p.Address)
}

// NewPlace returns the postgres:// address of a new, empty schema.
func (p *Postgres) NewPlace(t testing.TB) string {
	t.Helper()
	schema := fmt.Sprint("test", p.schemas.Add(1))
	check(t, p.Exec("CREATE SCHEMA "+schema))
	return p.url() + "?search_path=" + schema
}

// Exec runs a statement as the superuser.
func (p *Postgres) Exec(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, p.url())
	if err != nil {
		return err
	}
	defer conn.Close(ctx) //nolint:errcheck // Exec has reported what matters.
	_, err = conn.Exec(ctx, statement)
	return err
}
