package store

import (
	"context"
	"errors"
	"strings"

	"github.com/lode/lode"
)

// Open opens the database at a place, which is the path of an SQLite file or a postgres:// address,
// and creates or upgrades its tables as needed. One of another program or of a newer lode is refused
// and left as it is. Once ctx has ended, the store soon gives up on a server that is silent or lost.
func Open(ctx context.Context, place string) (*Store, error) { return open(ctx, place, true) }

// OpenExisting is like [Open], but returns ErrNotFound instead of creating anything.
// An older database that the user may not upgrade is read as it stands now.
func OpenExisting(ctx context.Context, place string) (*Store, error) { return open(ctx, place, false) }

// connect returns a store that has not yet looked at its database.
func connect(ctx context.Context, place string, create bool) (*Store, error) {
	s := &Store{LeaseTime: defaultLeaseTime, Notice: func(string) {}, name: Describe(place), line: newLine()}
	var err error
	if IsServer(place) {
		if s.db, s.backend, err = openPostgres(place, s.line); err == nil {
			context.AfterFunc(ctx, func() { s.line.partWhenSilent(func() bool { return false }) })
		}
	} else {
		s.db, s.backend, err = openSQLite(place, create)
	}
	return s, err
}

func open(ctx context.Context, place string, create bool) (*Store, error) {
	s, err := connect(ctx, place, create)
	if err != nil {
		return nil, err
	}
	err = s.upgrade(ctx, create)
	if _, denied := errors.AsType[deniedError](err); denied && !create {
		err = s.upgradeInMemory(ctx, err)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.reached = true
	return s, nil
}

// IsServer reports whether a place is meant as a server's address, even if it is a faulty one.
func IsServer(place string) bool {
	lower := strings.ToLower(place)
	return strings.Contains(place, "://") || strings.Contains(lower, "password=") ||
		strings.HasPrefix(lower, "postgres:") || strings.HasPrefix(lower, "postgresql:")
}

// Describe returns a place as it may be shown: with no password.
func Describe(place string) string {
	if !IsServer(place) {
		return place
	}
	config, err := parseAddress(place)
	if err != nil {
		return faultyAddress
	}
	return describeServer(config)
}

func refuse(place, reason string) error {
	return &lode.InputError{Path: []string{place}, Reason: reason}
}
