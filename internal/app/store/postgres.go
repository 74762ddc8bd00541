package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3/database"
)

const (
	// connections is how many a process opens: one may wait for a study's lock while the other reads.
	connections = 2
	// lockClass, "lode" in ASCII, keeps the advisory locks apart from those of other programs.
	lockClass = 0x6c6f6465
	// receiptLife outlasts the longest wait for a lost server.
	receiptLife = 2 * outagePatience
)

// postgres is the backend of a PostgreSQL server.
type postgres struct {
	name string
	// grace is how long after the server's start no lease expires, as none could be renewed before.
	grace time.Duration
	// silence is how long the server may leave a request unanswered before it counts as lost.
	silence time.Duration
}

func openPostgres(address string) (*sql.DB, backend, error) {
	config, err := parseAddress(address)
	if err != nil {
		return nil, nil, err
	}
	p := &postgres{name: describeServer(config), grace: defaultLeaseTime, silence: time.Minute}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 10*time.Second)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "lode")
	config.RuntimeParams["client_encoding"] = "UTF8"
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatient{conn, p.silence}, nil
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(connections)
	return db, p, nil
}

// impatient gives up on a host that has vanished, for which TCP would wait a quarter of an hour.
type impatient struct {
	net.Conn
	silence time.Duration
}

func (c impatient) Read(buffer []byte) (int, error) {
	defer time.AfterFunc(c.silence, func() { _ = c.Close() }).Stop()
	return c.Conn.Read(buffer)
}

func (*postgres) dialect() dialect {
	return dialect{
		migrations: database.DialectPostgres,
		tables:     "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()",
		marker:     func(n int) string { return "$" + strconv.Itoa(n) },
		// Each statement costs a round trip.
		rowsPerInsert: 500,
		foreign:       "holds the tables of another program, so it was left as it is; name an empty database, or add ?search_path=SCHEMA for an empty schema",
	}
}

// begin locks one study. Each later statement sees all that was committed before the lock was got.
// The server ends the transaction of a client that stalls, which would otherwise keep the lock.
func (p *postgres) begin(db *sql.DB, study int64) (tx transaction, err error) {
	if tx.Tx, err = db.BeginTx(context.Background(), &sql.TxOptions{Isolation: sql.LevelReadCommitted}); err != nil {
		return tx, err
	}
	var started int64
	err = tx.QueryRow(`
		WITH limits AS MATERIALIZED (
			SELECT set_config('lock_timeout', '5s', true), set_config('idle_in_transaction_session_timeout', '15s', true)),
		locked AS MATERIALIZED (SELECT pg_advisory_xact_lock($1::int, $2::int) FROM limits)
		SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint, (extract(epoch FROM pg_postmaster_start_time()) * 1000)::bigint
		FROM locked`, lockClass, study).Scan(&tx.now, &started)
	tx.graceEnds = started + p.grace.Milliseconds()
	return tx, err
}

// commit leaves a receipt if the transaction has written anything.
func (*postgres) commit(tx transaction, study int64, receipt string) error {
	_, err := tx.Exec(`
		WITH old AS (DELETE FROM receipts WHERE study_id = $2 AND given_at < $4)
		INSERT INTO receipts (id, study_id, given_at) SELECT $1, $2, $3 WHERE pg_current_xact_id_if_assigned() IS NOT NULL`,
		receipt, study, tx.now, tx.now-receiptLife.Milliseconds())
	if err != nil {
		return err
	}
	return tx.Commit()
}

// presence can only tell of the holders on this host.
func (*postgres) presence() (*presence, error) {
	return newPresence(filepath.Join(os.TempDir(), "lode-worker-"), false), nil
}

// The codes are those of appendix A of PostgreSQL's manual.
func (*postgres) obstacle(err error) obstacle {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch code := refusal.Code; {
		case code == "55P03", code == "40P01": // lock_not_available, deadlock_detected
			return locked
		case strings.HasPrefix(code, "08"), // connection_exception
			code == "57P01", code == "57P02", code == "57P03", // shutting down, crashed, starting up
			code == "25P03", code == "57P05", // an idle transaction or session was ended
			code == "53300": // too_many_connections
			return outage
		default:
			return none
		}
	}
	_, unconnected := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	if unconnected || broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) {
		return outage
	}
	return none
}

func (p *postgres) explain(err error) error {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case refused && refusal.Code == "3D000":
		return refuse(p.name, refusal.Message+"; `createdb` makes one")
	case refused && refusal.Code == "3F000":
		return refuse(p.name, "the schema does not exist; CREATE SCHEMA makes one")
	case refused && refusal.Code == "55P03":
		return explainLocked(p.name, refusal)
	case refused:
		return fmt.Errorf("%s: %w", p.name, refusal)
	case p.obstacle(err) != outage:
		return err
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok { // pgx lists it once for each way that it tried.
		err = cause
	}
	return fmt.Errorf("%s: cannot reach the server: %w", p.name, err)
}
