package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
)

// Mark names who has asked a worker to run a waiting trial. It keeps the other lanes of its
// group from asking too, and gives no right: any worker may claim the trial.
type Mark struct {
	Group string
	Lane  int
}

func (m Mark) prefix() string { return "for " + m.Group + "/" }
func (m Mark) holder() string { return m.prefix() + strconv.Itoa(m.Lane) }

// Queue gives up the lock by storing a trial that waits for a worker, under a mark.
func (l ProposalLock) Queue(ctx context.Context, trial lode.Trial, mark Mark) error {
	return l.end(ctx, func(tx transaction, revision int64) error {
		if err := tx.insertTrials(l.study, revision, nil, trial); err != nil {
			return err
		}
		return tx.queue(l.study, revision, trial.Number, mark.holder())
	})
}

// Earmark returns the trial that has a mark, or puts the mark on one that waits for a worker. With
// none it returns -1, and the number of trials that are running or marked by the rest of the group.
func (s *Store) Earmark(ctx context.Context, study int64, mark Mark) (number, others int, err error) {
	self, err := s.join(ctx)
	if err != nil {
		return 0, 0, err
	}
	err = s.write(ctx, study, func(tx transaction) error {
		leases, err := tx.leases(study)
		if err != nil {
			return err
		}
		number, others = -1, 0
		for _, lease := range leases {
			switch {
			case lease.holder == mark.holder():
				number = lease.number
				return nil
			case strings.HasPrefix(lease.holder, mark.prefix()), !tx.isAbandoned(lease, self):
				others++
			case number < 0:
				number = lease.number
			}
		}
		if number < 0 {
			return nil
		}
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		return tx.queue(study, revision, number, mark.holder())
	})
	return number, others, err
}

// ClaimTrial is [Store.Claim] for one trial. It returns nil if that does not wait for a worker.
func (s *Store) ClaimTrial(ctx context.Context, study int64, number int) (claimed *Lease, err error) {
	self, err := s.join(ctx)
	if err != nil {
		return nil, err
	}
	err = s.write(ctx, study, func(tx transaction) error {
		claimed = nil
		leases, err := tx.leases(study)
		if err != nil || !slices.ContainsFunc(leases, func(l leaseRow) bool { return l.number == number && tx.isAbandoned(l, self) }) {
			return err
		}
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		if err := tx.queue(study, revision, number, ""); err != nil {
			return err
		}
		lease, err := s.grant(tx, self, study, revision, number)
		claimed = &lease
		return err
	})
	return claimed, err
}

// queue makes a trial wait. One that was running has lost an attempt with its worker: nobody
// restarts a fleet by hand, so a trial that kills each of its workers has to run out of attempts.
func (tx transaction) queue(study, revision int64, number int, holder string) error {
	_, err := tx.Exec(`UPDATE trials
		SET lost_attempts = lost_attempts + CASE state WHEN 'running' THEN 1 ELSE 0 END, state = 'pending', holder = $3, lease_expires = 0, revision = $4
		WHERE study_id = $1 AND number = $2`, study, number, holder, revision)
	return err
}
