package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// localSettings hold for one transaction. lode bounds its own waits, so a server's limit on a statement could only
// refuse a large study. The server ends the transaction of a client that stalls, which would otherwise keep its lock.
const localSettings = "SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '5s'; " +
	"SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL extra_float_digits = 3"

var errReadOnly = errors.New("the server takes no writes")

// Driver implements [driver.Connector].
func (*postgres) Driver() driver.Driver { return stdlib.GetDefaultDriver() }

// Connect implements [driver.Connector]. It reads the address anew, and with it the files of passwords and certificates.
func (p *postgres) Connect(ctx context.Context) (driver.Conn, error) {
	if p.line.parted.Err() != nil {
		return nil, errParted
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.line.parted, cancel)()
	config, err := parseAddress(p.address)
	if err != nil {
		config = p.config.Copy() // A file is being replaced.
	}
	conn, err := p.connect(ctx, config)
	if _, refused := errors.AsType[*pgconn.PgError](err); refused && p.admitted.Load() {
		// Nobody can change a password in the address or the environment of a running process.
		if filed, _ := parseAddress(withOption(p.address, "password", "")); filed != nil && filed.Password != "" && filed.Password != config.Password {
			return p.connect(ctx, filed)
		}
	}
	return conn, err
}

func (p *postgres) connect(ctx context.Context, config *pgx.ConnConfig) (driver.Conn, error) {
	s := &session{server: p, breaks: p.breaks.Load(), settings: localSettings, patience: config.ConnectTimeout, holds: map[rune]bool{}}
	if path := take(config, "search_path"); path != "" {
		s.settings += "; SELECT set_config('search_path', E'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(path) + "', true)"
	}
	dial, validate, survives := config.DialFunc, config.ValidateConnect, config.OnPgError
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatient{conn, p.line, p.silence}, nil
	}
	config.ValidateConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		if validate != nil {
			if err := validate(ctx, conn); err != nil {
				return err
			}
		}
		return s.examine(ctx, conn)
	}
	// A new connection may lead to the new primary.
	config.OnPgError = func(conn *pgconn.PgConn, refusal *pgconn.PgError) bool {
		return refusal.Code != readOnlyTransaction && survives(conn, refusal)
	}
	conn, err := stdlib.GetConnector(*config).Connect(ctx)
	if err != nil {
		return nil, err
	}
	p.admitted.Store(true)
	s.Conn = conn.(*stdlib.Conn)
	return s, nil
}

// examine passes over a standby once a primary has been seen, whose trials it may lack.
// It knows a pooler by the process id that it makes up, as no one process is the client's.
func (s *session) examine(ctx context.Context, conn *pgconn.PgConn) error {
	answers, err := conn.Exec(ctx, "SELECT current_setting('transaction_read_only'), pg_backend_pid()").ReadAll()
	if err != nil {
		return err
	}
	row := answers[0].Rows[0]
	if s.pooled = string(row[1]) != fmt.Sprint(conn.PID()); string(row[0]) == "off" {
		s.server.writable.Store(true)
	} else if s.server.writable.Load() {
		return errReadOnly
	}
	return nil
}

// impatient gives up on a host that has vanished, for which TCP would wait a quarter of an hour.
type impatient struct {
	net.Conn
	line    *line
	silence time.Duration
}

func (c impatient) Read(buffer []byte) (int, error) {
	defer time.AfterFunc(c.silence, c.hangUp).Stop()
	defer context.AfterFunc(c.line.parted, c.hangUp)()
	n, err := c.Conn.Read(buffer)
	c.line.heard.Add(int64(n))
	return n, err
}

func (c impatient) Write(buffer []byte) (int, error) {
	defer context.AfterFunc(c.line.parted, c.hangUp)()
	return c.Conn.Write(buffer)
}

func (c impatient) hangUp() { _ = c.Close() }

// session is a connection that counts on no setting from one transaction to the next, as a pooler such as PgBouncer
// may give each to another of its own. So every statement is in a transaction, which starts with the settings.
type session struct {
	*stdlib.Conn
	server   *postgres
	breaks   int64 // the server's, when it was opened
	settings string
	pooled   bool
	// patience is for the start of a transaction. It is short, so that a run finds a new primary before its leases end.
	patience time.Duration
	holds    map[rune]bool // whether the database's encoding has a character
}

func (s *session) wire() *pgconn.PgConn { return s.Conn.Conn().PgConn() }

func (s *session) inTransaction() bool { return s.wire().TxStatus() != 'I' }

// withMode has a pooler's statements parsed anew each time. Prepared ones are quicker, but stay with the server's process.
func (s *session) withMode(args []driver.NamedValue) []driver.NamedValue {
	if !s.pooled {
		return args
	}
	return append([]driver.NamedValue{{Value: pgx.QueryExecModeCacheDescribe}}, args...)
}

// ResetSession implements [driver.SessionResetter]. What broke one connection has most likely broken the other.
func (s *session) ResetSession(context.Context) error {
	if s.wire().IsClosed() || s.inTransaction() || s.breaks != s.server.breaks.Load() {
		return driver.ErrBadConn
	}
	return nil
}

// BeginTx implements [driver.ConnBeginTx].
func (s *session) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	level := "READ COMMITTED"
	if sql.IsolationLevel(options.Isolation) == sql.LevelRepeatableRead {
		level = "REPEATABLE READ"
	}
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	tx, err := s.Conn.Conn().BeginTx(ctx, pgx.TxOptions{BeginQuery: "BEGIN ISOLATION LEVEL " + level + "; " + s.settings})
	if err != nil {
		s.server.breaks.Add(1)
		return nil, err
	}
	return sessionTx{tx}, nil
}

type sessionTx struct{ tx pgx.Tx }

func (t sessionTx) Commit() error   { return t.tx.Commit(context.Background()) }
func (t sessionTx) Rollback() error { return t.tx.Rollback(context.Background()) }

// ExecContext implements [driver.ExecerContext].
func (s *session) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if args = s.withMode(args); s.inTransaction() {
		return s.Conn.ExecContext(ctx, query, args)
	}
	tx, err := s.BeginTx(ctx, driver.TxOptions{})
	if err != nil {
		return nil, err
	}
	result, err := s.Conn.ExecContext(ctx, query, args)
	return result, conclude(tx, err)
}

// QueryContext implements [driver.QueryerContext].
func (s *session) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if args = s.withMode(args); s.inTransaction() {
		return s.Conn.QueryContext(ctx, query, args)
	}
	tx, err := s.BeginTx(ctx, driver.TxOptions{})
	if err != nil {
		return nil, err
	}
	rows, err := s.Conn.QueryContext(ctx, query, args)
	if err != nil {
		return nil, conclude(tx, err)
	}
	return committingRows{rows, tx}, nil
}

// committingRows are those of a statement that has a transaction to itself.
type committingRows struct {
	driver.Rows
	tx driver.Tx
}

func (r committingRows) Close() error { return conclude(r.tx, r.Rows.Close()) }

// conclude commits a transaction, unless its statement gave an error.
func conclude(tx driver.Tx, err error) error {
	if err != nil {
		_ = tx.Rollback() // The first error is the cause.
		return err
	}
	return tx.Commit()
}
