package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/lode/lode"
)

var errLocked = errors.New("another proposer has the lock")

// ProposalLock is the right to add trials to a study. One proposer at a time holds it, from reading
// the history to storing the trial, so numbers are distinct, a budget is exact, and each
// suggestion knows of all before it.
type ProposalLock struct {
	// Trials is how many the study has.
	Trials int

	store  *Store
	holder *presence
	study  int64
	number int64
}

// LockProposals waits until nobody else is proposing for a study.
func (s *Store) LockProposals(ctx context.Context, study int64) (ProposalLock, error) {
	self, err := s.join(ctx)
	if err != nil {
		return ProposalLock{}, err
	}
	lock := ProposalLock{store: s, holder: self, study: study}
	for waits := 0; ; waits++ {
		// A mere look keeps those who wait out of the holder's way, but cannot tell that it has gone.
		if waits%8 == 0 || !s.looksTaken(ctx, study) {
			if err := s.write(ctx, study, lock.take); !errors.Is(err, errLocked) {
				return lock, err
			}
		}
		if err := s.backOff(ctx, min(waits, 5)); err != nil {
			return ProposalLock{}, err
		}
	}
}

func (s *Store) looksTaken(ctx context.Context, study int64) (taken bool) {
	err := s.whenFree(ctx, func() error {
		return s.db.QueryRow("SELECT turn_expires > 0 FROM studies WHERE id = $1", study).Scan(&taken)
	})
	return err == nil && taken
}

func (l *ProposalLock) take(tx transaction) error {
	var (
		name, holder string
		expires      int64
		archived     bool
	)
	err := tx.QueryRow(`SELECT name, turn + 1, turn_holder, turn_expires, archived_at IS NOT NULL,
		(SELECT coalesce(max(number) + 1, 0) FROM trials WHERE study_id = $1) FROM studies WHERE id = $1`, l.study).
		Scan(asText(&name), &l.number, &holder, &expires, &archived, &l.Trials)
	switch {
	case err != nil:
		return err
	case archived:
		return fmt.Errorf("another process has archived the study %q and started it afresh", name)
	case expires > tx.now && !l.holder.hasDied(holder): // It needs no grace: a proposal is soon made again.
		return errLocked
	}
	_, err = tx.Exec("UPDATE studies SET turn = $1, turn_holder = $2, turn_expires = $3 WHERE id = $4",
		l.number, l.holder.id, l.store.expiry(tx), l.study)
	return err
}

// Renew extends the lock, or returns ErrLeaseLost.
func (l ProposalLock) Renew(ctx context.Context) error {
	return l.store.write(ctx, l.study, func(tx transaction) error { return l.expireAt(tx, l.store.expiry(tx)) })
}

// Unlock gives up the lock with no trial, or returns ErrLeaseLost.
func (l ProposalLock) Unlock(ctx context.Context) error {
	return l.store.write(ctx, l.study, func(tx transaction) error { return l.expireAt(tx, 0) })
}

// Start gives up the lock by storing a trial that the caller will run. It returns ErrLeaseLost,
// and stores nothing, if another proposer has had the lock meanwhile.
func (l ProposalLock) Start(ctx context.Context, trial lode.Trial) (lease Lease, err error) {
	err = l.end(ctx, func(tx transaction, revision int64) error {
		if err := tx.insertTrials(l.study, revision, nil, trial); err != nil {
			return err
		}
		lease, err = l.store.grant(tx, l.holder.id, l.study, revision, trial.Number)
		return err
	})
	return lease, err
}

// Change is what the holder of the lock stores at once.
type Change struct {
	// Added trials have no lease, so no worker takes them, and they never expire.
	Added []lode.Trial
	// Keys, unless nil, holds for each added trial the key that [Store.Requested] finds it by, or "".
	Keys []string
	// Revised are stored trials with new outcomes, decided as they stood at the revision Seen.
	Revised []lode.Trial
	Seen    int64
}

// Commit gives up the lock with a change. It returns ErrLeaseLost, and stores nothing, if another
// proposer has had the lock meanwhile, or a revised trial has changed.
func (l ProposalLock) Commit(ctx context.Context, change Change) error {
	return l.end(ctx, func(tx transaction, revision int64) error {
		if err := tx.replaceOutcomes(l.study, change.Seen, revision, change.Revised...); err != nil {
			return err
		}
		return tx.insertTrials(l.study, revision, change.Keys, change.Added...)
	})
}

func (l ProposalLock) end(ctx context.Context, change func(tx transaction, revision int64) error) error {
	return l.store.write(ctx, l.study, func(tx transaction) error {
		if err := l.expireAt(tx, 0); err != nil {
			return err
		}
		revision, err := tx.nextRevision(l.study)
		if err != nil {
			return err
		}
		return change(tx, revision)
	})
}

func (l ProposalLock) expireAt(tx transaction, expires int64) error {
	return fenced(tx.Exec("UPDATE studies SET turn_expires = $1 WHERE id = $2 AND turn = $3 AND turn_holder = $4 AND turn_expires > 0",
		expires, l.study, l.number, l.holder.id))
}
