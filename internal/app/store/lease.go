package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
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
	started int64
}

// held selects a lease's trial for as long as the lease stands. A standby that was promoted
// while it was behind gives out numbers and attempts a second time, but not at the same time.
const held = " WHERE study_id = $1 AND number = $2 AND attempt = $3 AND started_at = $4 AND state = 'running'"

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
		if number, elsewhere, err = s.firstAbandoned(tx, self, study); err != nil || number < 0 {
			return err
		}
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		lease, err := s.grant(tx, self.id, study, revision, number)
		claimed = &lease
		return err
	})
	return claimed, elsewhere, err
}

// firstAbandoned returns -1 if there is none.
func (s *Store) firstAbandoned(tx transaction, self *presence, study int64) (first, elsewhere int, err error) {
	leases, err := s.leases(tx, study)
	first = -1
	for _, lease := range leases {
		switch {
		case lease.holder == self.id:
		case !lease.isAbandoned(self):
			elsewhere++
		case first < 0:
			first = lease.number
		}
	}
	return first, elsewhere, err
}

// leaseRow is a trial that a worker is running, or that waits for one.
type leaseRow struct {
	number int
	// The column holder has the worker's id, and then the [Mark] of the lane that waits for the trial. Either may be empty.
	holder, mark string
	// expired is also true of a lease that was given back, which expires at 0.
	expired bool
}

func (s *Store) leases(tx transaction, study int64) ([]leaseRow, error) {
	return readLeases(tx, s.backend.leaseClock(), "", study, tx.now)
}

// readLeases returns those of the study $1 that meet a condition, in order of number, as they stand by a clock.
func readLeases(from querier, clock, condition string, args ...any) (leases []leaseRow, err error) {
	err = eachRow(from, func(rows *sql.Rows) error {
		var lease leaseRow
		err := rows.Scan(&lease.number, &lease.holder, &lease.expired)
		lease.holder, lease.mark, _ = strings.Cut(lease.holder, markSeparator)
		lease.holder = strings.TrimSpace(lease.holder)
		leases = append(leases, lease)
		return err
	}, "SELECT number, holder, lease_expires <= "+clock+" FROM trials WHERE study_id = $1 AND lease_expires IS NOT NULL"+condition, args...)
	slices.SortFunc(leases, func(a, b leaseRow) int { return a.number - b.number })
	return leases, err
}

// isAbandoned is false of the caller's own trials, which are still running even if their leases ran out while the machine slept.
func (l leaseRow) isAbandoned(self *presence) bool {
	return l.holder != self.id && (l.expired || self.hasDied(l.holder))
}

// grant starts a new attempt at a trial, which fences off all earlier ones.
func (s *Store) grant(tx transaction, holder string, study, revision int64, number int) (Lease, error) {
	lease := Lease{store: s, study: study, started: tx.now}
	row := tx.QueryRow(`
		UPDATE trials SET state = 'running', attempt = attempt + 1, holder = $1, lease_expires = $2, started_at = $3, revision = $4
		WHERE study_id = $5 AND number = $6 RETURNING `+trialColumns+", attempt, lost_attempts",
		holder, s.expiry(tx), tx.now, revision, study, number)
	err := scanTrial(row.Scan, &lease.Trial, &lease.attempt, &lease.LostAttempts)
	return lease, err
}

// Renew extends the lease.
func (l Lease) Renew(ctx context.Context) error {
	return l.store.write(ctx, l.study, func(tx transaction) error {
		return fenced(tx.Exec("UPDATE trials SET lease_expires = $5"+held, l.study, l.Trial.Number, l.attempt, l.started, l.store.expiry(tx)))
	})
}

// Finish stores the trial's outcome.
func (l Lease) Finish(ctx context.Context, outcome ledger.Outcome, output Output) error {
	return l.end(ctx, output, func(tx transaction, revision int64) error {
		return fenced(tx.Exec(`UPDATE trials
			SET revision = $5, finished_at = $6, (`+outcomeColumns+`) = ($7, $8, $9, $10, $11, $12, $13), holder = '', lease_expires = NULL`+held,
			outcomeFields(new(outcome.Onto(l.Trial)), l.study, l.Trial.Number, l.attempt, l.started, revision, tx.now)...))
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
		return fenced(tx.Exec("UPDATE trials SET revision = $5, state = 'pending', lost_attempts = $6, holder = '', lease_expires = 0"+held,
			l.study, l.Trial.Number, l.attempt, l.started, revision, lostAttempts))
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
			case <-s.line.parted.Done(): // No result could be stored.
				cancel(errParted)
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
