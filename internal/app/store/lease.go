package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// Lease is the right to run a trial and to report its outcome. Its methods return
// ErrLeaseLost, and change nothing, once it has ended or another worker has taken it over.
type Lease struct {
	Trial lode.Trial
	// LostAttempts counts the earlier attempts that ended in [Lease.Lose].
	LostAttempts int

	store   *Store
	study   int64
	attempt int64
}

// held selects a lease's trial for as long as the lease stands.
const held = " WHERE study_id = $1 AND number = $2 AND attempt = $3 AND state = 'running'"

// Claim takes over the first trial that waits for a worker: one that was given back, whose
// lease has expired, or whose worker has died. With none it returns nil, and the number of
// trials that other processes are running.
func (s *Store) Claim(ctx context.Context, study int64) (claimed *Lease, elsewhere int, err error) {
	self, err := s.join(ctx)
	if err != nil {
		return nil, 0, err
	}
	err = s.write(ctx, study, func(tx transaction) error {
		var number int
		claimed = nil
		if number, elsewhere, err = tx.firstAbandoned(self, study); err != nil || number < 0 {
			return err
		}
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		lease, err := s.grant(tx, self, study, revision, number)
		claimed = &lease
		return err
	})
	return claimed, elsewhere, err
}

// firstAbandoned returns -1 if there is none.
func (tx transaction) firstAbandoned(self *presence, study int64) (first, elsewhere int, err error) {
	leases, err := tx.leases(study)
	first = -1
	for _, lease := range leases {
		switch {
		case lease.holder == self.id:
		case !tx.isAbandoned(lease, self):
			elsewhere++
		case first < 0:
			first = lease.number
		}
	}
	return first, elsewhere, err
}

// leaseRow is a trial that a worker is running, or that waits for one.
type leaseRow struct {
	number  int
	holder  string
	expires int64
}

// leases returns them in order of number.
func (tx transaction) leases(study int64) (leases []leaseRow, err error) {
	err = eachRow(tx, func(rows *sql.Rows) error {
		var lease leaseRow
		err := rows.Scan(&lease.number, &lease.holder, &lease.expires)
		leases = append(leases, lease)
		return err
	}, "SELECT number, holder, lease_expires FROM trials WHERE study_id = $1 AND lease_expires IS NOT NULL", study)
	slices.SortFunc(leases, func(a, b leaseRow) int { return a.number - b.number })
	return leases, err
}

// isAbandoned is false of the caller's own trials, which are still running even if their leases ran out while the machine slept.
func (tx transaction) isAbandoned(lease leaseRow, self *presence) bool {
	return lease.holder != self.id && (!tx.stands(lease.expires) || self.hasDied(lease.holder))
}

// grant starts a new attempt at a trial, which fences off all earlier ones.
func (s *Store) grant(tx transaction, to *presence, study, revision int64, number int) (Lease, error) {
	lease := Lease{store: s, study: study}
	row := tx.QueryRow(`
		UPDATE trials SET state = 'running', attempt = attempt + 1, holder = $1, lease_expires = $2, started_at = $3, revision = $4
		WHERE study_id = $5 AND number = $6 RETURNING `+trialColumns+", attempt, lost_attempts",
		to.id, s.expiry(tx), tx.now, revision, study, number)
	err := scanTrial(row.Scan, &lease.Trial, &lease.attempt, &lease.LostAttempts)
	return lease, err
}

// Renew extends the lease.
func (l Lease) Renew(ctx context.Context) error {
	return l.store.write(ctx, l.study, func(tx transaction) error {
		return fenced(tx.Exec("UPDATE trials SET lease_expires = $4"+held, l.study, l.Trial.Number, l.attempt, l.store.expiry(tx)))
	})
}

// Finish stores the trial's outcome.
func (l Lease) Finish(ctx context.Context, outcome ledger.Outcome, output Output) error {
	return l.end(ctx, output, func(tx transaction, revision int64) error {
		return fenced(tx.Exec(`UPDATE trials
			SET revision = $4, finished_at = $5, (`+outcomeColumns+`) = ($6, $7, $8, $9, $10, $11, $12), holder = '', lease_expires = NULL`+held,
			outcomeFields(new(outcome.Onto(l.Trial)), l.study, l.Trial.Number, l.attempt, revision, tx.now)...))
	})
}

// Release gives the trial back, for any worker to claim.
func (l Lease) Release(ctx context.Context) error { return l.giveBack(ctx, l.LostAttempts, Output{}) }

// Lose is like Release, and counts a lost attempt.
func (l Lease) Lose(ctx context.Context, output Output) error {
	return l.giveBack(ctx, l.LostAttempts+1, output)
}

func (l Lease) giveBack(ctx context.Context, lostAttempts int, output Output) error {
	return l.end(ctx, output, func(tx transaction, revision int64) error {
		return fenced(tx.Exec("UPDATE trials SET revision = $4, state = 'pending', lost_attempts = $5, holder = '', lease_expires = 0"+held,
			l.study, l.Trial.Number, l.attempt, revision, lostAttempts))
	})
}

func (l Lease) end(ctx context.Context, output Output, update func(tx transaction, revision int64) error) error {
	return l.store.write(ctx, l.study, func(tx transaction) error {
		revision, err := tx.nextRevision(l.study)
		if err != nil {
			return err
		}
		if err := update(tx, revision); err != nil {
			return err
		}
		return tx.keepOutput(l.study, l.Trial.Number, output)
	})
}

// beatsPerLease is how often a lease is renewed within its time, so that a few may be missed.
const beatsPerLease = 6

// KeepAlive renews a lease until stop is called. The context that it returns ends, with
// [ErrLeaseLost] as its cause, if another worker takes over. A renewal that fails
// for any other reason is left to the next.
func (s *Store) KeepAlive(ctx context.Context, renew func(context.Context) error) (held context.Context, stop func()) {
	held, cancel := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for beats := time.Tick(s.LeaseTime / beatsPerLease); ; {
			select {
			case <-held.Done():
				return
			case <-beats:
				if err := renew(held); errors.Is(err, ErrLeaseLost) {
					cancel(err)
				}
			}
		}
	}()
	return held, func() {
		cancel(nil)
		<-stopped
	}
}
