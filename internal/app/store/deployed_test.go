package store

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/servertest"
	"github.com/lode/lode/internal/ledger"
)

var completed = ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": 1}}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), servertest.Password) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// finishDespite has a trial finish during an outage, and mends that once the store has named its cause.
func finishDespite(t *testing.T, lease Lease, cause string, mend func()) {
	t.Helper()
	notices, finished := make(chan string, 10), make(chan error, 1)
	lease.store.Notice = func(line string) { notices <- line }
	go func() { finished <- lease.Finish(t.Context(), completed, Output{}) }()
	for named := false; !named; {
		select {
		case line := <-notices:
			named = strings.Contains(line, "waiting for the database") && strings.Contains(line, cause)
		case err := <-finished:
			mend()
			t.Fatalf("it did not wait for %q: %v", cause, err)
		}
	}
	mend()
	check(t, <-finished)
	if trial := allTrials(t, lease.store, lease.study)[lease.Trial.Number]; trial.State != lode.Complete {
		t.Errorf("stored %+v", trial)
	}
}

// asRole returns a place as a new role would name it, after some statements in which <role> and <schema> stand for those.
func asRole(t *testing.T, server *servertest.Postgres, place, role, statements string) string {
	t.Helper()
	_, schema, _ := strings.Cut(place, "search_path=")
	check(t, server.Exec(fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'; ", role, servertest.Password)+
		strings.NewReplacer("<role>", role, "<schema>", schema).Replace(statements)))
	return strings.Replace(place, "//lode:", "//"+role+":", 1)
}

func testReadOnlySpell(t *testing.T, server *servertest.Postgres) {
	s, _, study := twoStores(t, server.NewPlace(t))
	lease := start(t, s, study, 0)
	server.RefuseWrites(t, true)
	finishDespite(t, lease, "takes no writes", func() { server.RefuseWrites(t, false) })
}

func testStatementTimeout(t *testing.T, server *servertest.Postgres) {
	place := server.NewPlace(t)
	hurried := asRole(t, server, place, "hurried", "GRANT ALL ON SCHEMA <schema> TO <role>; ALTER ROLE <role> SET statement_timeout = '100ms'")
	s, other, study := twoStores(t, hurried)
	lease, finished := start(t, s, study, 0), make(chan error, 1)
	check(t, other.write(t.Context(), study, func(transaction) error {
		go func() { finished <- lease.Finish(t.Context(), completed, Output{}) }()
		_, err := other.db.Exec("SELECT pg_sleep(0.3)") // as a large study takes to read
		return err
	}))
	check(t, <-finished)
}

func testRotatedPassword(t *testing.T, server *servertest.Postgres) {
	passwords := filepath.Join(t.TempDir(), "pgpass")
	t.Setenv("PGPASSFILE", passwords)
	file := func(password string) { check(t, os.WriteFile(passwords, []byte("*:*:*:*:"+password+"\n"), 0o600)) }
	for _, role := range []string{"in_address", "in_file"} {
		file(servertest.Password)
		place := asRole(t, server, server.NewPlace(t), role, "GRANT ALL ON SCHEMA <schema> TO <role>")
		if role == "in_file" {
			place = strings.Replace(place, ":"+servertest.Password, "", 1)
		}
		s, _, study := twoStores(t, place)
		lease := start(t, s, study, 0)
		check(t, server.Exec("ALTER ROLE "+role+" PASSWORD 'rotated'"))
		check(t, server.Exec("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = '"+role+"'"))
		finishDespite(t, lease, "put the new one in ~/.pgpass", func() { file("rotated") })
	}
}

func testEncodings(t *testing.T, server *servertest.Postgres) {
	for _, encoding := range []string{"latin1", "euc_jp", "sql_ascii"} {
		check(t, server.Exec(fmt.Sprintf("CREATE DATABASE %s ENCODING '%[1]s' TEMPLATE template0", encoding)))
		place, _, _ := strings.Cut(server.NewPlace(t), "/postgres?")
		s := mustOpen(t, place+"/"+encoding)
		for _, text := range []string{"é", "█ é 日本 😀", "¦", asciiMark + `"a"`, quotedMark + "█\x00\xff"} {
			valid := strings.ToValidUTF8(text, "")
			want, err := s.FindOrCreate(t.Context(), Study{Name: text, Source: text, Command: []string{valid}})
			check(t, err)
			outcome := ledger.Outcome{State: lode.Failed, Reason: text, Text: map[string]string{valid: valid}}
			check(t, start(t, s, want.ID, 0).Finish(t.Context(), outcome, Output{text, text}))
			dump, err := s.Dump(t.Context(), text)
			check(t, err)
			copied := mustOpen(t, newFile(t))
			check(t, copied.Restore(t.Context(), dump))
			for _, s := range []*Store{s, copied} {
				got, err := s.Find(t.Context(), text)
				check(t, err)
				output, err := s.Output(t.Context(), got.ID, 0)
				trial := allTrials(t, s, got.ID)[0]
				if want.ID = got.ID; err != nil || !reflect.DeepEqual(got, want) || output != (Output{text, text}) || trial.Reason != text || trial.Text[valid] != valid {
					t.Errorf("%s: %q came back as %+v, %+v and %q: %v", encoding, text, got, trial, output, err)
				}
			}
		}
		var plain int // An older lode, and SQL, see what the encoding holds as it is.
		if check(t, s.db.QueryRow("SELECT count(*) FROM studies WHERE name = 'é'").Scan(&plain)); plain != 1 {
			t.Errorf("%s: é was quoted", encoding)
		}
	}
}

func testOptions(t *testing.T, server *servertest.Postgres) {
	place := server.NewPlace(t)
	host, port, _ := net.SplitHostPort(server.Address)
	for _, address := range []string{
		place + "&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=3&tcp_user_timeout=9000",
		place + "&keepalives=0&gssencmode=disable&sslcompression=0&fallback_application_name=x&client_encoding=auto",
		place + "&gssencmode=prefer&ssl_min_protocol_version=TLSv1.2&load_balance_hosts=disable",
		strings.Replace(place, host, "localhost", 1) + "&hostaddr=" + host,
		strings.Replace(place, server.Address, "", 1) + "&hostaddr=" + host + "&port=" + port,
	} {
		mustOpen(t, address)
	}
	for options, want := range map[string]string{
		"gssencmode=require": "gssencmode", "sslcrl=revoked.pem": "sslcrl", "keepalives_idle=soon": "whole number", "hostaddr=db": "numeric",
		"hostaddr=127.0.0.1,127.0.0.1": "2 addresses for 1", "ssl_min_protocol_version=9": "TLSv1", "colour=red": `"colour"`,
	} {
		_, err := Open(t.Context(), place+"&"+options)
		wantError(t, err, want)
	}
}

func TestHostAddressTakesThePlaceOfALookUp(t *testing.T) {
	config, err := parseAddress("postgres://u@first.invalid,second.invalid/d?hostaddr=127.0.0.1,::1&sslmode=verify-full")
	check(t, err)
	for host, want := range map[string]string{"first.invalid": "127.0.0.1", "second.invalid": "::1"} {
		ended, cancel := context.WithCancel(t.Context())
		cancel() // No resolver may be asked.
		if got, err := config.LookupFunc(ended, host); err != nil || len(got) != 1 || got[0] != want || config.TLSConfig.ServerName != "first.invalid" {
			t.Errorf("%s is at %v, and the certificate is for %s: %v", host, got, config.TLSConfig.ServerName, err)
		}
	}
}

func testRoles(t *testing.T, server *servertest.Postgres) {
	ctx, place := t.Context(), server.NewPlace(t)
	_, schema, _ := strings.Cut(place, "search_path=")
	blind, user := asRole(t, server, place, "blind", ""), asRole(t, server, place, "mere_user", "GRANT USAGE ON SCHEMA <schema> TO <role>")
	_, err := Open(ctx, user)
	wantError(t, err, "GRANT CREATE ON SCHEMA "+schema+` TO "mere_user"`)

	owner, _, study := twoStores(t, place)
	start(t, owner, study, 0)
	for _, address := range []string{blind, blind + ",public"} {
		_, err = OpenExisting(ctx, address)
		wantError(t, err, `GRANT USAGE ON SCHEMA "`+schema+`" TO "blind"`)
	}
	_, err = OpenExisting(ctx, user)
	wantError(t, err, "GRANT SELECT ON ALL TABLES IN SCHEMA "+schema)

	const reads = "GRANT USAGE ON SCHEMA <schema> TO <role>; GRANT SELECT ON ALL TABLES IN SCHEMA <schema> TO <role>; "
	const writes = reads + "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA <schema> TO <role>; "
	check(t, start(t, mustOpen(t, asRole(t, server, place, "writer", writes)), study, 1).Finish(ctx, completed, Output{}))

	older := server.NewPlace(t)
	writeFormat2(t, older)
	for role, c := range map[string]struct{ grants, remedy string }{
		"reader":  {reads, "GRANT SELECT, INSERT, UPDATE, DELETE"},
		"limited": {writes + "ALTER ROLE <role> SET default_transaction_read_only = on", "the role is read-only"},
	} {
		checkOnlyReads(t, asRole(t, server, place, role, c.grants), "a", 2, c.remedy)
		checkOnlyReads(t, asRole(t, server, older, role+"_of_older", c.grants), "old", 1, c.remedy)
	}
}

// checkOnlyReads checks that a study can be read and copied whole, and that a change is refused with a remedy.
func checkOnlyReads(t *testing.T, place, name string, trials int, remedy string) {
	t.Helper()
	s, err := OpenExisting(t.Context(), place)
	check(t, err)
	defer func() { check(t, s.Close()) }()
	dump, err := s.Dump(t.Context(), name)
	check(t, err)
	check(t, mustOpen(t, newFile(t)).Restore(t.Context(), dump))
	_, earlier, readErr := ReadStudy(t.Context(), place, name)
	dead, deadErr := s.Interrupted(t.Context(), dump.study.ID)
	if err := errors.Join(readErr, deadErr); err != nil || dump.Trials != trials || len(earlier) != trials || len(dead) > 0 {
		t.Errorf("copied %d trials and read %d, with %v interrupted: %v", dump.Trials, len(earlier), dead, err)
	}
	_, err = s.LockProposals(t.Context(), dump.study.ID)
	wantError(t, err, remedy)
}
