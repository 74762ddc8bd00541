package store

import (
	"context"
	"errors"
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

const markSeparator = "for "

func (m Mark) name() string   { return m.Group + "/" + strconv.Itoa(m.Lane) }
func (m Mark) holder() string { return markSeparator + m.name() }

// ErrLaneBusy means that the trial which a lane last asked for is still running.
var ErrLaneBusy = errors.New("the lane's trial is still running")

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
// It returns ErrLaneBusy while a worker runs the trial that had the mark.
func (s *Store) Earmark(ctx context.Context, study int64, mark Mark) (number, others int, err error) {
	self, err := s.join(ctx)
	if err != nil {
		return 0, 0, err
	}
	var busy bool
	err = s.write(ctx, study, func(tx transaction) error {
		leases, err := s.leases(tx, study)
		if err != nil {
			return err
		}
		number, others, busy = -1, 0, false
		for _, lease := range leases {
			switch waits := lease.holder == ""; {
			case lease.mark == mark.name() && waits:
				number = lease.number
				return nil
			case lease.mark == mark.name() && !lease.isAbandoned(self):
				number, busy = -1, true
				return nil
			case waits && strings.HasPrefix(lease.mark, mark.Group+"/"), !lease.isAbandoned(self):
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
	if err == nil && busy {
		err = ErrLaneBusy
	}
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
		leases, err := s.leases(tx, study)
		at := slices.IndexFunc(leases, func(l leaseRow) bool { return l.number == number && l.isAbandoned(self) })
		if err != nil || at < 0 {
			return err
		}
		revision, err := tx.nextRevision(study)
		if err != nil {
			return err
		}
		if err := tx.queue(study, revision, number, ""); err != nil {
			return err
		}
		holder := self.id
		if mark := leases[at].mark; mark != "" {
			holder += " " + markSeparator + mark
		}
		lease, err := s.grant(tx, holder, study, revision, number)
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
