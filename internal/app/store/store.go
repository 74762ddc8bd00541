// Package store keeps studies and their trials in an SQLite or PostgreSQL database that many processes share.
//
// Every change is one short transaction. Work that takes long, which is proposing a trial
// and running it, is covered by a lease instead: a [ProposalLock] or a [Lease]. A lease ends when it
// is not renewed or its process dies, and whatever its holder then reports is refused.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/lode/lode/internal/app/silence"
)

var (
	// ErrNotFound means that there is no such database or study.
	ErrNotFound = errors.New("not found")
	// ErrLeaseLost means that another worker has taken a lease over.
	ErrLeaseLost = errors.New("another worker has taken over")
)

const defaultLeaseTime = 30 * time.Second

// Store is an open database. It is safe for concurrent use.
type Store struct {
	// LeaseTime is how long a lease lasts unless it is renewed.
	LeaseTime time.Duration
	// Notice is given a line for a person when the server is lost, when it is back, and when the place is unsafe.
	Notice func(string)

	db      *sql.DB
	backend backend
	name    string // the place, with no password

	reached   bool // the database has answered once
	line      *line
	warned    sync.Once
	attending silence.Gauge

	// afterClose is set for a temporary database.
	afterClose func() error

	joining sync.Mutex
	self    *presence // nil until the first lease
}

// Close closes the database. Leases still held in a file are free for others at once; on a server they expire.
func (s *Store) Close() error {
	err := s.db.Close()
	s.line.part()
	if s.self != nil {
		err = errors.Join(err, s.self.leave())
	}
	if s.afterClose != nil {
		err = errors.Join(err, s.afterClose())
	}
	return err
}

// querier is a database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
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
