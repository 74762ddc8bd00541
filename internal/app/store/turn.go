package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/lode/lode"
)

var errTurnTaken = errors.New("another proposer has the turn")

// Turn is the right to add trials to a study. One proposer at a time holds it, from reading
// the history to storing the trial, so numbers are distinct, a budget is exact, and each
// suggestion knows of all before it.
type Turn struct {
	store  *Store
	holder *presence
	study  int64
	number int64
}

// TakeTurn waits until nobody else is proposing for a study.
func (s *Store) TakeTurn(ctx context.Context, study int64) (Turn, error) {
	self, err := s.join(ctx)
	if err != nil {
		return Turn{}, err
	}
	turn := Turn{store: s, holder: self, study: study}
	for waits := 0; ; waits++ {
		// A mere look keeps those who wait out of the holder's way, but cannot tell that it has gone.
		if waits%8 == 0 || !s.looksTaken(study) {
			if err := s.write(ctx, study, turn.take); !errors.Is(err, errTurnTaken) {
				return turn, err
			}
		}
		if err := backOff(ctx, min(waits, 5)); err != nil {
			return Turn{}, err
		}
	}
}

func (s *Store) looksTaken(study int64) (taken bool) {
	err := s.db.QueryRow("SELECT turn_expires > 0 FROM studies WHERE id = $1", study).Scan(&taken)
	return err == nil && taken
}

func (t *Turn) take(tx transaction) error {
	var (
		name, holder string
		expires      int64
		archived     bool
	)
	err := tx.QueryRow("SELECT name, turn + 1, turn_holder, turn_expires, archived_at IS NOT NULL FROM studies WHERE id = $1", t.study).
		Scan(asText(&name), &t.number, &holder, &expires, &archived)
	switch {
	case err != nil:
		return err
	case archived:
		return fmt.Errorf("another process has archived the study %q and started it afresh", name)
	case tx.stands(expires) && !t.holder.hasDied(holder):
		return errTurnTaken
	}
	_, err = tx.Exec("UPDATE studies SET turn = $1, turn_holder = $2, turn_expires = $3 WHERE id = $4",
		t.number, t.holder.id, t.store.expiry(tx), t.study)
	return err
}

// Renew extends the turn, or returns ErrLeaseLost.
func (t Turn) Renew(ctx context.Context) error {
	return t.store.write(ctx, t.study, func(tx transaction) error { return t.expireAt(tx, t.store.expiry(tx)) })
}

// Pass ends the turn with no trial, or returns ErrLeaseLost.
func (t Turn) Pass(ctx context.Context) error {
	return t.store.write(ctx, t.study, func(tx transaction) error { return t.expireAt(tx, 0) })
}

// Start ends the turn by storing a trial that the caller will run. It returns ErrLeaseLost,
// and stores nothing, if another proposer has had a turn meanwhile.
func (t Turn) Start(ctx context.Context, trial lode.Trial) (lease Lease, err error) {
	err = t.end(ctx, func(tx transaction, revision int64) error {
		if err := tx.insertTrials(t.study, revision, "", trial); err != nil {
			return err
		}
		lease, err = t.store.grant(tx, t.holder, t.study, revision, trial.Number)
		return err
	})
	return lease, err
}

// Change is what a turn stores at once.
type Change struct {
	// Added trials have no lease, so no worker takes them, and they never expire.
	Added []lode.Trial
	// Key, if not empty, is what [Store.Requested] finds the added trials by.
	Key string
	// Revised are stored trials with new outcomes, decided as they stood at the revision Seen.
	Revised []lode.Trial
	Seen    int64
}

// Commit ends the turn with a change. It returns ErrLeaseLost, and stores nothing, if another
// proposer has had a turn meanwhile, or a revised trial has changed.
func (t Turn) Commit(ctx context.Context, change Change) error {
	return t.end(ctx, func(tx transaction, revision int64) error {
		if err := tx.replaceOutcomes(t.study, change.Seen, revision, change.Revised...); err != nil {
			return err
		}
		return tx.insertTrials(t.study, revision, change.Key, change.Added...)
	})
}

func (t Turn) end(ctx context.Context, change func(tx transaction, revision int64) error) error {
	return t.store.write(ctx, t.study, func(tx transaction) error {
		if err := t.expireAt(tx, 0); err != nil {
			return err
		}
		revision, err := tx.nextRevision(t.study)
		if err != nil {
			return err
		}
		return change(tx, revision)
	})
}

func (t Turn) expireAt(tx transaction, expires int64) error {
	return fenced(tx.Exec("UPDATE studies SET turn_expires = $1 WHERE id = $2 AND turn = $3 AND turn_expires > 0",
		expires, t.study, t.number))
}
