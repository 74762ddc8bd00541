package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	mathrand "math/rand/v2"
	"time"

	"github.com/pressly/goose/v3/database"
)

const (
	// busyPatience is how long another process may keep the database locked.
	busyPatience = time.Minute
	// outagePatience is how long a lost server may take to come back, and partingPatience how long once lode is stopping.
	outagePatience, partingPatience = time.Hour, 3 * time.Second
	// noStudy is the lock under which studies are created.
	noStudy = 0
)

// backend is all that differs between SQLite and PostgreSQL.
type backend interface {
	dialect() dialect
	// begin starts a transaction that no other on the same study overlaps. Even after an error, its Tx may need rolling back.
	begin(db *sql.DB, study int64) (transaction, error)
	// commit ends a transaction. If the answer can get lost, it stores the receipt with it.
	commit(tx transaction, study int64, receipt string) error
	presence() (*presence, error)
	obstacle(err error) obstacle
	// explain adds the place and the likely cause to an error from the database.
	explain(err error) error
}

type dialect struct {
	migrations database.Dialect
	// setUp, unless empty, is run before the migrations.
	setUp string
	// tables is a query of the name of each table.
	tables string
	// marker stands for a statement's nth argument.
	marker        func(n int) string
	rowsPerInsert int
	// foreign is what to say of another program's database.
	foreign string
}

// obstacle is a cause of failure that may pass.
type obstacle int

const (
	none obstacle = iota
	locked
	outage
)

// transaction holds a study's write lock. Its times are on the database's clock, in milliseconds.
type transaction struct {
	*sql.Tx
	dialect dialect
	now     int64
	// graceEnds is the time before which no lease expires.
	graceEnds int64
}

// stands reports whether a lease is in force. One that was given back expires at 0.
func (tx transaction) stands(expires int64) bool {
	return expires > 0 && max(expires, tx.graceEnds) > tx.now
}

// write commits change exactly once, trying again if the study was locked or the connection dropped.
// What change last left in its variables is what was committed. ctx only ends the wait.
func (s *Store) write(ctx context.Context, study int64, change func(transaction) error) error {
	receipt, inDoubt := rand.Text(), false
	return s.whenFree(ctx, func() error {
		return s.locking(study, func(tx transaction) error {
			if inDoubt { // The lock has waited for the earlier try to end, one way or the other.
				var committed bool
				if err := tx.QueryRow("SELECT count(*) > 0 FROM receipts WHERE id = $1", receipt).Scan(&committed); err != nil || committed {
					return err
				}
			}
			if err := change(tx); err != nil {
				return err
			}
			inDoubt = true
			return s.backend.commit(tx, study, receipt)
		})
	})
}

// locking calls use in a transaction, and rolls back what it has not committed.
func (s *Store) locking(study int64, use func(transaction) error) error {
	tx, err := s.backend.begin(s.db, study)
	if tx.Tx != nil {
		defer tx.Rollback() //nolint:errcheck // Does nothing after Commit, and otherwise the first error is the cause.
	}
	if err != nil {
		return err
	}
	tx.dialect = s.backend.dialect()
	return use(tx)
}

// whenFree repeats access for as long as it finds the database locked, or its server gone.
func (s *Store) whenFree(ctx context.Context, access func() error) error {
	began := time.Now()
	for waits := 0; ; waits++ {
		err := access()
		obstacle := s.backend.obstacle(err)
		if obstacle != outage && s.lost.Swap(false) {
			s.Notice("the database is back")
		}
		if time.Since(began) >= s.patienceWith(obstacle) {
			return s.backend.explain(err)
		}
		pause := waits
		if obstacle == outage && waits > 1 { // The first tries only find out which pooled connections are dead.
			if pause += 5; !s.lost.Swap(true) {
				s.Notice(fmt.Sprintf("waiting for the database, for up to an hour: %v", s.backend.explain(err)))
			}
		} else {
			pause = min(pause, 5)
		}
		if err := backOff(ctx, pause); err != nil {
			return err
		}
	}
}

func (s *Store) patienceWith(obstacle obstacle) time.Duration {
	switch {
	case obstacle == locked:
		return busyPatience
	case obstacle == none || !s.reached: // A wrong address gets its answer at once.
		return 0
	}
	select {
	case <-s.stopping:
		return partingPatience
	default:
		return outagePatience
	}
}

// backOff sleeps for a random time below 2 ms, doubled so many times, up to a second.
func backOff(ctx context.Context, doublings int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(mathrand.N(2 * time.Millisecond << min(doublings, 9))):
		return nil
	}
}

func explainLocked(name string, cause error) error {
	return fmt.Errorf("%s: another process has kept the database locked for %v: %w", name, busyPatience, cause)
}
