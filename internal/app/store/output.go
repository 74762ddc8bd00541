package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/lode/lode/internal/ledger"
)

// Output is the end of what a trial's latest attempt printed.
type Output struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// keepOutput replaces what is kept of a trial's output.
func (tx transaction) keepOutput(study int64, number int, output Output) error {
	_, err := tx.Exec("DELETE FROM traces WHERE study_id = $1 AND number = $2", study, number)
	if err != nil || output == (Output{}) {
		return err
	}
	_, err = tx.Exec("INSERT INTO traces (study_id, number, curve_of, curve_by, curve, stdout, stderr) VALUES ($1, $2, '', '', 'null', $3, $4)",
		study, number, asText(&output.Stdout), asText(&output.Stderr))
	return err
}

// Output returns what is kept of a trial's output.
func (s *Store) Output(ctx context.Context, study int64, number int) (output Output, err error) {
	err = s.whenFree(ctx, func() error {
		return s.db.QueryRow(`SELECT coalesce(stdout, ''), coalesce(stderr, '') FROM trials LEFT JOIN traces USING (study_id, number)
			WHERE study_id = $1 AND number = $2`, study, number).Scan(asText(&output.Stdout), asText(&output.Stderr))
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = ledger.NoTrial(number)
	}
	return output, err
}
