// Package store keeps studies and their trials in a database that many processes share.
//
// Every change is one short transaction. Work that takes long, which is proposing a trial
// and running it, is covered by a lease instead: a [Turn] or a [Lease]. A lease ends when it
// is not renewed or its process dies, and whatever its holder then reports is refused.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

var (
	// ErrNotFound means that there is no such database, study or trial.
	ErrNotFound = errors.New("not found")
	// ErrLeaseLost means that another worker has taken a lease over.
	ErrLeaseLost = errors.New("another worker has taken over")
)

const (
	defaultLeaseTime = 30 * time.Second
	// busyPatience is how long another process may keep the database locked.
	busyPatience = time.Minute
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	// LeaseTime is how long a lease lasts unless it is renewed.
	LeaseTime time.Duration

	db   *sql.DB
	path string

	joining sync.Mutex
	self    *presence // nil until the first lease
}

// Close closes the database. Leases still held are free for others at once.
func (s *Store) Close() error {
	err := s.db.Close()
	if s.self != nil {
		err = errors.Join(err, s.self.leave())
	}
	return err
}

// transaction holds the write lock.
type transaction struct {
	*sql.Tx
	now int64 // the database's clock at the start, in milliseconds
}

// write runs change in a transaction, again if the database was busy. ctx only ends the
// wait: a transaction that has begun is never left in doubt.
func (s *Store) write(ctx context.Context, change func(transaction) error) error {
	return s.whenFree(ctx, func() error {
		begun, err := s.db.Begin()
		if err != nil {
			return err
		}
		defer begun.Rollback() //nolint:errcheck // Does nothing after Commit, and otherwise the first error is the cause.
		tx := transaction{Tx: begun}
		if err := tx.QueryRow("SELECT " + clockSQL).Scan(&tx.now); err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// whenFree repeats access for as long as it finds the database locked.
func (s *Store) whenFree(ctx context.Context, access func() error) error {
	deadline := time.Now().Add(busyPatience)
	for waits := 0; ; waits++ {
		err := access()
		if !isBusy(err) || time.Now().After(deadline) {
			return s.explain(err)
		}
		if err := backOff(ctx, waits); err != nil {
			return err
		}
	}
}

// backOff sleeps for a random time below a limit that doubles with each wait, from 2 to 64 ms.
func backOff(ctx context.Context, waits int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(rand.N(2 * time.Millisecond << min(waits, 5))):
		return nil
	}
}

// querier is a database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// eachRow calls scan at each row of a query.
func eachRow(from querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := from.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // rows.Err reports it.
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// fenced turns the outcome of an update that is conditional on a lease into ErrLeaseLost
// if it matched no row.
func fenced(result sql.Result, err error) error {
	if err != nil {
		return err
	}
	rows, err := result.RowsAffected()
	if err == nil && rows == 0 {
		return ErrLeaseLost
	}
	return err
}

// expiry is when a lease that is taken or renewed in tx ends.
func (s *Store) expiry(tx transaction) int64 { return tx.now + s.LeaseTime.Milliseconds() }

// nextRevision counts a change to a study's trials.
func (tx transaction) nextRevision(study int64) (revision int64, err error) {
	err = tx.QueryRow("UPDATE studies SET revision = revision + 1 WHERE id = $1 RETURNING revision", study).Scan(&revision)
	if err != nil {
		return 0, fmt.Errorf("count a change: %w", err)
	}
	return revision, nil
}
