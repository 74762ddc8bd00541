package store

import (
	"context"

	"github.com/lode/lode"
)

// Reservation is the trials of one request, which [Store.Requested] finds by its Key unless that is empty.
type Reservation struct {
	Trials []lode.Trial
	Key    string
}

// Reserve is [Turn.Commit] for the trials of several requests.
func (t Turn) Reserve(ctx context.Context, reservations []Reservation) error {
	return t.end(ctx, func(tx transaction, revision int64) error {
		for _, reservation := range reservations {
			if err := tx.insertTrials(t.study, revision, reservation.Key, reservation.Trials...); err != nil {
				return err
			}
		}
		return nil
	})
}
