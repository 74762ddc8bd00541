package store

import (
	"context"
	"slices"
)

// Interrupted returns, in order, the running trials whose worker has died or let its lease expire. It only reads.
func (s *Store) Interrupted(ctx context.Context, study int64) (numbers []int, err error) {
	abandoned, err := s.running(ctx, study)
	if err != nil || len(abandoned) == 0 {
		return nil, err
	}
	onlooker, err := s.backend.presence()
	if err != nil {
		return nil, err
	}
	if abandoned = slices.DeleteFunc(abandoned, func(l leaseRow) bool { return !l.isAbandoned(onlooker) }); len(abandoned) == 0 {
		return nil, nil
	}
	still, err := s.running(ctx, study) // A worker may have finished its trial and left since the first look.
	for _, lease := range abandoned {
		if slices.Contains(still, lease) {
			numbers = append(numbers, lease.number)
		}
	}
	return numbers, err
}

func (s *Store) running(ctx context.Context, study int64) (leases []leaseRow, err error) {
	err = s.whenFree(ctx, func() error {
		leases, err = readLeases(s.db, s.backend.dialect().now, " AND state = 'running'", study)
		return err
	})
	return leases, err
}
