package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/lode/lode"
)

// List returns up to limit studies, in order of name, from the first whose name is after the one given.
func (s *Store) List(ctx context.Context, after string, limit int) (studies []Study, err error) {
	err = s.whenFree(ctx, func() error {
		studies = nil
		return eachRow(s.db, func(rows *sql.Rows) error {
			var study Study
			err := rows.Scan(study.definitionFields(&study.ID, asText(&study.Name), &study.Seed)...)
			studies = append(studies, study)
			return err
		}, "SELECT id, name, seed, "+definitionColumns+" FROM studies WHERE name > $1 AND archived_at IS NULL ORDER BY name LIMIT $2", asText(&after), limit)
	})
	return studies, err
}

// Census counts a study's trials by state.
func (s *Store) Census(ctx context.Context, study int64) (counts map[lode.State]int, err error) {
	err = s.whenFree(ctx, func() error {
		counts = map[lode.State]int{}
		return eachRow(s.db, func(rows *sql.Rows) error {
			var (
				state lode.State
				count int
			)
			err := rows.Scan(&state, &count)
			counts[state] = count
			return err
		}, "SELECT state, count(*) FROM trials WHERE study_id = $1 GROUP BY state", study)
	})
	return counts, err
}

// Revision returns a number that grows with every change to a study's trials.
func (s *Store) Revision(ctx context.Context, study int64) (revision int64, err error) {
	err = s.whenFree(ctx, func() error {
		return s.db.QueryRow("SELECT revision FROM studies WHERE id = $1", study).Scan(&revision)
	})
	return revision, err
}

// FinishTimes returns, by number, when each trial got its outcome, from the time that the
// first of them was stored. A trial that was stored with its outcome has no such time.
func (s *Store) FinishTimes(ctx context.Context, study int64) (times map[int]time.Duration, err error) {
	err = s.whenFree(ctx, func() error {
		times = map[int]time.Duration{}
		return eachRow(s.db, func(rows *sql.Rows) error {
			var number, milliseconds int64
			err := rows.Scan(&number, &milliseconds)
			times[int(number)] = time.Duration(milliseconds) * time.Millisecond
			return err
		}, `SELECT number, finished_at - min(created_at) OVER () FROM trials WHERE study_id = $1 AND finished_at IS NOT NULL`, study)
	})
	return times, err
}
