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
	// outagePatience is how long a lost server may take to come back.
	outagePatience = time.Hour
	// noStudy is the lock under which studies are created.
	noStudy = 0
)

// backend is all that differs between SQLite and PostgreSQL.
type backend interface {
	dialect() dialect
	// try makes one attempt at an access.
	try(access func() error) error
	// checkSight says why no table is to be seen, unless that is because there is none.
	checkSight(db *sql.DB) error
	// begin starts a transaction that no other on the same study overlaps. Even after an error, its Tx may need rolling back.
	begin(db *sql.DB, study int64) (transaction, error)
	// commit ends a transaction. If the answer can get lost, it stores the receipt with it.
	commit(tx transaction, study int64, receipt string) error
	// leaseClock returns SQL for the time up to which the leases have expired in the study $1, when it is $2.
	leaseClock() string
	presence() (*presence, error)
	// warning, unless empty, is what somebody who writes to the database should know.
	warning() string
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
	// now is the database's clock, in milliseconds since 1970.
	now string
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
	// lockout is an outage in which the server no longer lets the user in.
	lockout
)

// transaction holds a study's write lock. Its times are on the database's clock, in milliseconds.
type transaction struct {
	*sql.Tx
	dialect dialect
	now     int64
}

// write commits change exactly once, trying again if the study was locked or the connection dropped.
// What change last left in its variables is what was committed. ctx only ends the wait.
func (s *Store) write(ctx context.Context, study int64, change func(transaction) error) error {
	s.warned.Do(func() {
		if warning := s.backend.warning(); warning != "" {
			s.Notice(warning)
		}
	})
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

// readAtOnce has read see the database as it stood at one moment, and takes no lock.
func (s *Store) readAtOnce(ctx context.Context, read func(querier) error) error {
	return s.whenFree(ctx, func() error {
		tx, err := s.db.BeginTx(context.Background(), &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // Nothing was written.
		return read(tx)
	})
}

// whenFree repeats access for as long as it finds the database locked, or its server gone.
func (s *Store) whenFree(ctx context.Context, access func() error) error {
	defer s.line.waiting.Begin()()
	began := time.Now()
	for waits := 0; ; waits++ {
		err := s.backend.try(access)
		obstacle := s.backend.obstacle(err)
		if obstacle >= outage && s.line.parted.Err() != nil {
			return s.backend.explain(errParted)
		}
		if obstacle < outage && s.line.lost.Swap(int32(none)) != int32(none) {
			s.Notice("the database is back")
		}
		if time.Since(began) >= s.patienceWith(obstacle) {
			return s.backend.explain(err)
		}
		pause := waits
		// The first tries, if quick, only find out which pooled connections are dead.
		if obstacle >= outage && (waits > 1 || time.Since(began) > time.Second) {
			if pause += 5; s.line.lost.Swap(int32(obstacle)) != int32(obstacle) {
				s.Notice(fmt.Sprintf("waiting for the database, for up to an hour: %v", s.backend.explain(err)))
			}
		} else {
			pause = min(pause, 5)
		}
		if err := s.backOff(ctx, pause); err != nil {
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
	default:
		return outagePatience
	}
}

// backOff sleeps for a random time below 2 ms, doubled so many times, up to a second.
func (s *Store) backOff(ctx context.Context, doublings int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-s.line.parted.Done():
		return nil
	case <-time.After(mathrand.N(2 * time.Millisecond << min(doublings, 9))):
		return nil
	}
}

func explainLocked(name string, cause error) error {
	return fmt.Errorf("%s: another process has kept the database locked for %v: %w", name, busyPatience, cause)
}
