package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// studyTables lists every column of a study's rows besides study_id, by table, parents first.
var studyTables = []struct{ table, columns string }{
	{"trials", trialColumns + ", revision, request_key, attempt, lost_attempts, holder, lease_expires, created_at, started_at, finished_at"},
	{"superseded", "number, state, results, text_results, reason, superseded_at"},
	{"traces", "number, curve_of, curve_by, curve, stdout, stderr"},
}

// Dump is a whole study, as it stood at one moment.
type Dump struct {
	// Trials counts its trials, and Running those of them that were running.
	Trials, Running int

	study    Study
	revision int64
	files    Files
	rows     [][][]any // in the order of studyTables
}

// Dump returns the study of a name, or ErrNotFound.
func (s *Store) Dump(ctx context.Context, name string) (dump Dump, err error) {
	if dump.study, err = s.Find(ctx, name); err != nil {
		return dump, err
	}
	err = s.readAtOnce(ctx, func(tx querier) error {
		dump.rows = make([][][]any, len(studyTables))
		for i, part := range studyTables {
			err := eachRow(tx, func(rows *sql.Rows) error {
				row, err := scanAll(rows, strings.Count(part.columns, ",")+1)
				dump.rows[i] = append(dump.rows[i], row)
				return err
			}, "SELECT "+part.columns+" FROM "+part.table+" WHERE study_id = $1", dump.study.ID)
			if err != nil {
				return err
			}
		}
		if dump.files, err = filesOf(tx, dump.study.ID); err != nil {
			return err
		}
		dump.Trials = len(dump.rows[0])
		return tx.QueryRow(`SELECT revision, (SELECT count(*) FROM trials WHERE study_id = $1 AND state = 'running' AND lease_expires IS NOT NULL)
			FROM studies WHERE id = $1`, dump.study.ID).Scan(&dump.revision, &dump.Running)
	})
	return dump, err
}

func scanAll(rows *sql.Rows, columns int) ([]any, error) {
	row, places := make([]any, columns), make([]any, columns)
	for i := range row {
		places[i] = &row[i]
	}
	if err := rows.Scan(places...); err != nil {
		return nil, err
	}
	for i, value := range row {
		if stored, isText := value.(string); isText { // Format 1 stored any bytes as they were.
			row[i] = asText(new(unquoted(stored)))
		}
	}
	return row, nil
}

// Restore stores a study, all or nothing, unless there is one of its name. The trials that were running wait for a worker.
func (s *Store) Restore(ctx context.Context, dump Dump) error {
	return s.write(ctx, noStudy, func(tx transaction) error {
		if _, err := tx.study(dump.study.Name); err == nil {
			return refuse(s.name, fmt.Sprintf("it has a study %q already, which was left as it is", dump.study.Name))
		} else if !errors.Is(err, ErrNotFound) {
			return err
		}
		study, err := tx.createStudy(dump.study)
		if err != nil {
			return err
		}
		if err := tx.putFiles(study.ID, dump.files); err != nil {
			return err
		}
		for i, part := range studyTables {
			rows := dump.rows[i]
			err := tx.insert(part.table, "study_id, "+part.columns, len(rows), func(i int) []any { return append([]any{study.ID}, rows[i]...) })
			if err != nil {
				return err
			}
		}
		_, err = tx.Exec("UPDATE trials SET state = 'pending', holder = '', lease_expires = 0 WHERE study_id = $1 AND lease_expires IS NOT NULL", study.ID)
		if err == nil {
			_, err = tx.Exec("UPDATE studies SET revision = $2 WHERE id = $1", study.ID, dump.revision)
		}
		return err
	})
}
