package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/lode/lode/internal/app/runner"
)

// Output is the end of what a trial's latest attempt printed.
type Output struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// Trace is what an attempt leaves besides its outcome.
type Trace struct {
	Output
	// Curve holds its interim reports of the result CurveOf, counted in steps of the name CurveBy.
	Curve            []runner.Interim
	CurveOf, CurveBy string
}

// keepTrace replaces a trial's trace.
func (tx transaction) keepTrace(study int64, number int, trace Trace) error {
	_, err := tx.Exec("DELETE FROM traces WHERE study_id = $1 AND number = $2", study, number)
	if err != nil || trace.Output == (Output{}) && trace.Curve == nil {
		return err
	}
	_, err = tx.Exec("INSERT INTO traces (study_id, number, curve_of, curve_by, curve, stdout, stderr) VALUES ($1, $2, $3, $4, $5, $6, $7)",
		study, number, trace.CurveOf, trace.CurveBy, asJSON(&trace.Curve), asText(&trace.Stdout), asText(&trace.Stderr))
	return err
}

// Output returns what is kept of a trial's output, or ErrNotFound if there is no such trial.
func (s *Store) Output(ctx context.Context, study int64, number int) (output Output, err error) {
	err = s.whenFree(ctx, func() error {
		return s.db.QueryRow(`SELECT coalesce(stdout, ''), coalesce(stderr, '') FROM trials LEFT JOIN traces USING (study_id, number)
			WHERE study_id = $1 AND number = $2`, study, number).Scan(asText(&output.Stdout), asText(&output.Stderr))
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return output, err
}

// Curves returns, by number, the curves of one result by one step, of the trials that changed after a revision.
func (s *Store) Curves(ctx context.Context, study, after int64, of, by string) (curves map[int][]runner.Interim, err error) {
	err = s.whenFree(ctx, func() error {
		curves = map[int][]runner.Interim{}
		return eachRow(s.db, func(rows *sql.Rows) error {
			var (
				number int
				curve  []runner.Interim
			)
			err := rows.Scan(&number, asJSON(&curve))
			curves[number] = curve
			return err
		}, `SELECT number, curve FROM trials JOIN traces USING (study_id, number)
			WHERE study_id = $1 AND revision > $2 AND curve_of = $3 AND curve_by = $4`, study, after, of, by)
	})
	return curves, err
}
