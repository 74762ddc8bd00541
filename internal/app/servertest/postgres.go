package servertest

import (
	"context"
	"crypto/rand"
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
	programs string // the folder of its programs
	schemas  atomic.Int64
}

// StartPostgres starts a server until the end of the test.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	initdb, err := filepath.EvalSymlinks(find(t, "the package is postgresql, in Debian and conda-forge", append([]string{"initdb"}, debian...)...))
	check(t, err)
	return startPostgres(t, filepath.Dir(initdb), "initdb",
		"-U", "lode", "--pwfile", "password", "--auth", "scram-sha-256", "-E", "UTF8", "--locale", "C")
}

// StartStandby starts a server that follows p by streaming replication, until [Postgres.Promote].
func (p *Postgres) StartStandby(t testing.TB) *Postgres {
	t.Helper()
	return startPostgres(t, p.programs, "pg_basebackup", "-d", p.url(), "--write-recovery-conf", "--checkpoint", "fast")
}

// startPostgres starts a server on the data that a program makes.
func startPostgres(t testing.TB, programs, maker string, args ...string) *Postgres {
	t.Helper()
	inFolder := newFolder(t, "password", Password)
	if output, err := inFolder(filepath.Join(programs, maker), append(args, "-D", "data", "--no-sync")...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", maker, err, output)
	}
	p := &Postgres{Server: &Server{Address: FreeAddress(t), t: t, crash: syscall.SIGQUIT}, programs: programs}
	host, port, _ := net.SplitHostPort(p.Address)
	p.command = func() *exec.Cmd {
		return inFolder(filepath.Join(programs, "postgres"), "-D", "data", "-h", host, "-p", port, "-k", "")
	}
	p.ready = func() bool { return p.Exec("SELECT 1") == nil }
	p.Start()
	return p
}

// newFolder makes a folder with one file, and returns the means to run programs there, never as root.
func newFolder(t testing.TB, file, content string) func(program string, args ...string) *exec.Cmd {
	t.Helper()
	folder, err := os.MkdirTemp("", "lode-postgres-") //nolint:usetesting // Another user could not enter t.TempDir.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(folder)) })
	check(t, os.WriteFile(filepath.Join(folder, file), []byte(content), 0o644))
	return func(program string, args ...string) *exec.Cmd {
		command := exec.Command(program, args...)
		command.Dir = folder
		check(t, dropRoot(command))
		return command
	}
}

// Await waits until a standby has all that its primary has.
func (p *Postgres) Await(t testing.TB, primary *Postgres) {
	t.Helper()
	mark := "mark_" + rand.Text()
	check(t, primary.Exec("CREATE SEQUENCE "+mark))
	for deadline := time.Now().Add(patience); p.Exec("TABLE "+mark) != nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the standby did not catch up")
		}
	}
}

// RefuseWrites makes every transaction read-only, as a failover does for a while, or ends that.
func (p *Postgres) RefuseWrites(t testing.TB, refuse bool) {
	t.Helper()
	check(t, p.Exec(fmt.Sprint("ALTER SYSTEM SET default_transaction_read_only = ", refuse)))
	check(t, p.Exec("SELECT pg_reload_conf()"))
	for (p.Exec("CREATE TEMPORARY SEQUENCE probe") != nil) != refuse {
		time.Sleep(10 * time.Millisecond)
	}
}

// Promote makes a standby take writes.
func (p *Postgres) Promote(t testing.TB) {
	t.Helper()
	check(t, p.Exec("SELECT pg_promote()"))
}

// StartPgBouncer starts a pooler in transaction mode. Its clients take turns with two connections to p.
func (p *Postgres) StartPgBouncer(t testing.TB) *Server {
	t.Helper()
	program := find(t, "Debian's package is pgbouncer", "pgbouncer", "/usr/sbin/pgbouncer")
	s := &Server{Address: FreeAddress(t), t: t, crash: os.Kill}
	host, port, _ := net.SplitHostPort(s.Address)
	_, serverPort, _ := net.SplitHostPort(p.Address)
	inFolder := newFolder(t, "pgbouncer.ini", fmt.Sprintf(`[databases]
postgres = host=%[1]s port=%[3]s user=lode password=%[4]s
[pgbouncer]
listen_addr = %[1]s
listen_port = %[2]s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
server_login_retry = 1
`, host, port, serverPort, Password))
	s.command = func() *exec.Cmd { return inFolder(program, "pgbouncer.ini") }
	s.ready = func() bool { return (&Postgres{Server: s}).Exec("SELECT 1") == nil }
	s.Start()
	return s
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
