package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/servertest"
	"github.com/lode/lode/internal/ledger"
)

func TestPostgres(t *testing.T) {
	server := servertest.StartPostgres(t)
	for name, test := range map[string]func(*testing.T, *servertest.Postgres){
		"a commit in doubt counts once":         testCommitInDoubt,
		"a restart loses no result":             testRestart,
		"another host's lease has to expire":    testOtherHost,
		"mistakes are named, with no password":  testMistakes,
		"one study's lock holds up no other":    testLockIsPerStudy,
		"a lost server does not hold up an end": testParting,
		"a read-only spell loses no result":     testReadOnlySpell,
		"statement_timeout ends nothing":        testStatementTimeout,
		"a rotated password is picked up":       testRotatedPassword,
		"any encoding holds any text":           testEncodings,
		"psql's options are taken":              testOptions,
		"each role does what it may":            testRoles,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

// fault is what a faulty network does at the next commit.
type fault = int32

const (
	noFault fault = iota
	dropRequest
	dropAnswer
	fallSilent
)

// faultyNetwork returns an address that leads to a server.
func faultyNetwork(t *testing.T, server string, next *atomic.Int32) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { check(t, listener.Close()) })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if upstream, err := net.Dial("tcp", server); err == nil {
				go relay(client, upstream, next)
			}
		}
	}()
	return listener.Addr().String()
}

func relay(client, server net.Conn, next *atomic.Int32) {
	defer func() { _, _ = client.Close(), server.Close() }()
	go func() { _, _ = io.Copy(client, server) }()
	buffer := make([]byte, 1<<16)
	for n, err := client.Read(buffer); err == nil; n, err = client.Read(buffer) {
		if bytes.Contains(buffer[:n], []byte("commit\x00")) {
			switch next.Swap(noFault) {
			case dropRequest:
				return
			case dropAnswer:
				_ = client.Close()
			case fallSilent:
				continue
			}
		}
		_, _ = server.Write(buffer[:n])
	}
}

func testCommitInDoubt(t *testing.T, server *servertest.Postgres) {
	var next atomic.Int32
	s, _, study := twoStores(t, strings.Replace(server.NewPlace(t), server.Address, faultyNetwork(t, server.Address, &next), 1)+"&sslmode=disable")
	s.backend.(*postgres).silence = 500 * time.Millisecond
	s.db.SetMaxIdleConns(0) // so that it applies
	for number, fault := range []fault{dropRequest, dropAnswer, fallSilent} {
		lock := lockProposals(t, s, study)
		next.Store(fault)
		lease, err := lock.Start(t.Context(), lode.Trial{Number: number})
		check(t, err)
		if next.Swap(fault) != noFault {
			t.Fatal("the fault did not strike")
		}
		check(t, lease.Finish(t.Context(), ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": 1}}, Output{}))
	}
	if revision, err := s.Revision(t.Context(), study); revision != 6 || allTrials(t, s, study)[2].State != lode.Complete {
		t.Errorf("six changes counted as %d: %v", revision, err)
	}
}

func testRestart(t *testing.T, server *servertest.Postgres) {
	worker, other, study := twoStores(t, server.NewPlace(t))
	worker.LeaseTime, other.backend.(*postgres).grace = 0, time.Hour
	ending, running := start(t, worker, study, 0), start(t, worker, study, 1)
	notices, finished := make(chan string, 10), make(chan error)
	worker.Notice = func(line string) { notices <- line }

	server.Crash()
	go func() { finished <- ending.Finish(t.Context(), ledger.Outcome{State: lode.Complete}, Output{}) }()
	if line := <-notices; !strings.Contains(line, "waiting for the database") || strings.Contains(line, servertest.Password) {
		t.Errorf("it said %q", line)
	}
	server.Start()
	check(t, <-finished)
	claimNothing(t, other, study, 1) // The lease ran out, but its holder had no way to renew it.
	check(t, running.Finish(t.Context(), ledger.Outcome{State: lode.Complete}, Output{}))
}

func testParting(t *testing.T, server *servertest.Postgres) {
	ctx, stop := context.WithCancel(t.Context())
	s, err := Open(ctx, server.NewPlace(t))
	check(t, err)
	server.Crash()
	defer server.Start()
	stop()
	_, err = s.Find(t.Context(), "a")
	wantError(t, err, "cannot reach the server")
	check(t, s.Close())
}

func testOtherHost(t *testing.T, server *servertest.Postgres) {
	here, there, study := twoStores(t, server.NewPlace(t))
	t.Setenv("TMPDIR", t.TempDir())
	lease := start(t, there, study, 0)
	t.Setenv("TMPDIR", t.TempDir())
	claimNothing(t, here, study, 1)
	there.LeaseTime = 0
	check(t, lease.Renew(t.Context()))
	claim(t, here, study)
}

func testLockIsPerStudy(t *testing.T, server *servertest.Postgres) {
	first, second, study := twoStores(t, server.NewPlace(t))
	check(t, first.write(t.Context(), study, func(transaction) error {
		other, err := second.FindOrCreate(t.Context(), Study{Name: "b"})
		if err == nil {
			start(t, second, other.ID, 0)
		}
		return err
	}))
}

func testMistakes(t *testing.T, server *servertest.Postgres) {
	place, foreign := server.NewPlace(t), server.NewPlace(t)
	if _, err := OpenExisting(t.Context(), place); !errors.Is(err, ErrNotFound) {
		t.Errorf("an empty schema gave %v", err)
	}
	_, schema, _ := strings.Cut(foreign, "search_path=")
	check(t, server.Exec("CREATE TABLE "+schema+".trials (id INT)"))
	for address, want := range map[string]string{
		foreign:        "tables of another program",
		place + "none": "the schema does not exist",
		strings.Replace(place, "/postgres?", "/absent?", 1):                  "`createdb` makes one",
		strings.Replace(place, "@", "-wrong@", 1):                            "password authentication failed",
		strings.Replace(place, server.Address, servertest.FreeAddress(t), 1): "cannot reach the server",
		place + "&sslmode=verify-full&sslrootcert=absent.pem":                "absent.pem",
	} {
		if _, err := Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), servertest.Password) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFaultyAddressIsNotQuoted(t *testing.T) {
	for _, address := range []string{
		"postgres://u:a@secret@h/d", "postgres://u:12/secret@h/d", "postgres://u:1?secret@h/d", "postgres://u:secret%zz@h/d",
		"postgres://u:secret", "postgres://u:secret@h:port/d", "postgres://h/d?password=secret&sslmode=odd",
		"postgres:/u:secret@h/d", "POSTGRES://u:secret@h/d", "mysql://u:secret@h/d", "host=h password=secret",
	} {
		if _, err := parseAddress(address); !IsServer(address) || !errors.Is(err, lode.ErrInvalid) || strings.Contains(err.Error()+Describe(address), "secret") {
			t.Errorf("%s: got %v, described as %s", address, err, Describe(address))
		}
	}
	if got := Describe("postgresql://u:secret@h:1/d?password=secret&search_path=s"); got != "postgres://u@h:1/d?search_path=s" {
		t.Errorf("described as %s", got)
	}
}
