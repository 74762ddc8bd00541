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
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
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

// These codes, and those in [postgres.obstacle], are from appendix A of PostgreSQL's manual.
const (
	untranslatableCharacter = "22P05"
	readOnlyTransaction     = "25006"
	invalidPassword         = "28P01"
	noSuchDatabase          = "3D000"
	noSuchSchema            = "3F000"
	insufficientPrivilege   = "42501"
	lockNotAvailable        = "55P03"
)

const missingSchema = "the schema does not exist; CREATE SCHEMA makes one"

// postgres is the backend of a PostgreSQL server.
type postgres struct {
	name, address string
	config        *pgx.ConnConfig
	line          *line
	// grace is how long a holder that has missed two renewals still has, from when the server is next seen to take a write.
	grace time.Duration
	// silence is how long the server may leave a request unanswered before it counts as lost.
	silence time.Duration

	// admitted and writable tell what the server has done before, and so may do again: let lode in, and take writes.
	admitted, writable atomic.Bool
	breaks             atomic.Int64 // counts the connections found broken
}

func openPostgres(address string, line *line) (*sql.DB, backend, error) {
	config, err := parseAddress(address)
	if err != nil {
		return nil, nil, err
	}
	p := &postgres{
		name: describeServer(config), address: address, config: config, line: line,
		grace: defaultLeaseTime - 2*defaultLeaseTime/beatsPerLease, silence: time.Minute,
	}
	db := sql.OpenDB(p)
	db.SetMaxOpenConns(connections)
	return db, p, nil
}

func (*postgres) dialect() dialect {
	return dialect{
		migrations: database.DialectPostgres,
		tables:     "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()",
		now:        "(extract(epoch FROM clock_timestamp()) * 1000)::bigint",
		marker:     func(n int) string { return "$" + strconv.Itoa(n) },
		// Each statement costs a round trip.
		rowsPerInsert: 500,
		foreign:       "holds the tables of another program, so it was left as it is; name an empty database, or add ?search_path=SCHEMA for an empty schema",
	}
}

func (*postgres) try(access func() error) error { return access() }

// checkSight finds a schema that the server has left out of the search path without a word.
func (p *postgres) checkSight(db *sql.DB) error {
	var (
		hidden sql.Null[string]
		none   bool
	)
	err := db.QueryRow(`SELECT min(nspname::text), current_schema() IS NULL
		FROM pg_namespace, unnest(string_to_array(replace(current_setting('search_path'), '$user', current_user), ',')) AS entry
		WHERE NOT has_schema_privilege(oid, 'USAGE') AND (lower(btrim(entry)) = nspname OR btrim(entry) = '"' || nspname || '"')`).Scan(&hidden, &none)
	switch {
	case err != nil:
		return err
	case hidden.Valid:
		return refuse(p.name, fmt.Sprintf("the role may not look into the schema; its owner can GRANT USAGE ON SCHEMA %s TO %s",
			pgx.Identifier{hidden.V}.Sanitize(), p.role()))
	case none:
		return refuse(p.name, missingSchema)
	}
	return nil
}

func (p *postgres) role() string { return pgx.Identifier{p.config.User}.Sanitize() }

// begin locks one study. Each later statement sees all that was committed before the lock was got.
func (p *postgres) begin(db *sql.DB, study int64) (tx transaction, err error) {
	if tx.Tx, err = db.BeginTx(context.Background(), &sql.TxOptions{Isolation: sql.LevelReadCommitted}); err != nil {
		return tx, err
	}
	err = tx.QueryRow("WITH locked AS MATERIALIZED (SELECT pg_advisory_xact_lock($1::int, $2::int)) SELECT "+p.dialect().now+" FROM locked",
		lockClass, study).Scan(&tx.now)
	return tx, err
}

// leaseClock stands still while no holder could renew, whatever the cause: it is never more than the grace
// ahead of a receipt, and counts a receipt only once that is as old as the grace.
func (p *postgres) leaseClock() string {
	return fmt.Sprintf("(SELECT coalesce(max(given_at), 0) + %d FROM receipts WHERE study_id = $1 AND given_at <= $2::bigint - %[1]d)", p.grace.Milliseconds())
}

// commit leaves a receipt if the transaction has written anything or, for the sake of leaseClock, if the study has no recent one.
func (p *postgres) commit(tx transaction, study int64, receipt string) error {
	_, err := tx.Exec(`
		WITH old AS (DELETE FROM receipts WHERE study_id = $2 AND given_at < $4)
		INSERT INTO receipts (id, study_id, given_at) SELECT $1, $2, $3
		WHERE pg_current_xact_id_if_assigned() IS NOT NULL OR NOT EXISTS (SELECT FROM receipts WHERE study_id = $2 AND given_at > $5)`,
		receipt, study, tx.now, tx.now-receiptLife.Milliseconds(), tx.now-p.grace.Milliseconds()/10)
	if err != nil {
		return err
	}
	p.writable.Store(true)
	return tx.Commit()
}

// presence can only tell of the holders on this host.
func (*postgres) presence() (*presence, error) {
	return newPresence(filepath.Join(os.TempDir(), "lode-worker-"), false), nil
}

func (*postgres) warning() string { return "" }

func (p *postgres) obstacle(err error) obstacle {
	_, unconnected := errors.AsType[*pgconn.ConnectError](err)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch code := refusal.Code; {
		case code == lockNotAvailable, code == "40P01", // deadlock_detected
			code == "40001", code == "57014": // a standby, or an administrator, canceled the statement
			return locked
		case strings.HasPrefix(code, "28"): // invalid_authorization_specification
			return lockout
		case unconnected && code != noSuchDatabase,
			code == readOnlyTransaction && p.writable.Load(),
			strings.HasPrefix(code, "08"),                     // connection_exception
			code == "57P01", code == "57P02", code == "57P03", // shutting down, crashed, starting up
			code == "25P03", code == "25P04", code == "57P05": // an idle or long transaction, or an idle session, was ended
			return outage
		default:
			return none
		}
	}
	_, broken := errors.AsType[*net.OpError](err)
	if unconnected || broken || pgconn.Timeout(err) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, errParted) || errors.Is(err, pgconn.ErrConnClosed) {
		return outage
	}
	return none
}

func (p *postgres) explain(err error) error {
	if errors.Is(err, errReadOnly) {
		return fmt.Errorf("%s: %w", p.name, errReadOnly)
	}
	if refusal, refused := errors.AsType[*pgconn.PgError](err); refused {
		return p.explainRefusal(refusal)
	}
	if p.obstacle(err) != outage {
		return err
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, net.ErrClosed) {
		err = errors.New("it does not answer")
	} else if cause, ok := errors.AsType[*net.OpError](err); ok { // pgx lists it once for each way that it tried.
		err = cause
	}
	return fmt.Errorf("%s: cannot reach the server: %w", p.name, err)
}

func (p *postgres) explainRefusal(refusal *pgconn.PgError) error {
	switch code := refusal.Code; {
	case code == noSuchDatabase:
		return refuse(p.name, refusal.Message+"; `createdb` makes one")
	case code == noSuchSchema:
		return refuse(p.name, missingSchema)
	case code == lockNotAvailable:
		return explainLocked(p.name, refusal)
	case code == invalidPassword && p.admitted.Load():
		return fmt.Errorf("%s: %s; if it was changed, put the new one in ~/.pgpass, which lode reads at each try", p.name, refusal.Message)
	case code == readOnlyTransaction:
		return deniedError{fmt.Errorf("%s: %w; the role is read-only, or the server a standby; "+
			"with several hosts in the address, target_session_attrs=read-write finds the primary", p.name, errReadOnly)}
	case code == insufficientPrivilege && p.admitted.Load():
		schema, _, _ := strings.Cut(cmp.Or(p.config.RuntimeParams["search_path"], "public"), ",")
		return deniedError{fmt.Errorf("%[1]s: %[2]s; a role needs\n"+
			"  to read:     GRANT SELECT ON ALL TABLES IN SCHEMA %[3]s TO %[4]s\n"+
			"  to write:    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %[3]s TO %[4]s\n"+
			"  to begin:    GRANT CREATE ON SCHEMA %[3]s TO %[4]s\n"+
			"  to upgrade:  to own lode's tables", p.name, refusal.Message, schema, p.role())}
	default:
		return fmt.Errorf("%s: %w", p.name, refusal)
	}
}
