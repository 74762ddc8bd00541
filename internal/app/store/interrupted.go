package store

import (
	"context"
	"database/sql"
	"slices"
)

// Interrupted returns, in order, the running trials whose worker has died or let its lease expire. It changes nothing.
func (s *Store) Interrupted(ctx context.Context, study int64) (numbers []int, err error) {
	running := map[int]bool{}
	err = s.whenFree(ctx, func() error {
		return eachRow(s.db, func(rows *sql.Rows) error {
			var number int
			err := rows.Scan(&number)
			running[number] = true
			return err
		}, "SELECT number FROM trials WHERE study_id = $1 AND lease_expires IS NOT NULL AND state = 'running'", study)
	})
	if err != nil || len(running) == 0 { // Most calls end here, with no lock.
		return nil, err
	}
	onlooker, err := s.backend.presence()
	if err != nil {
		return nil, err
	}
	err = s.whenFree(ctx, func() error {
		return s.locking(study, func(tx transaction) error {
			leases, err := tx.leases(study)
			numbers = nil
			for _, lease := range slices.DeleteFunc(leases, func(l leaseRow) bool { return !running[l.number] || l.expires == 0 }) {
				if tx.isAbandoned(lease, onlooker) {
					numbers = append(numbers, lease.number)
				}
			}
			return err
		})
	})
	return numbers, err
}
