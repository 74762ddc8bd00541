package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// format3 only adds a table, and columns that have defaults, so that an older lode which has the database open
// can finish its trials. For the same reason traces keeps its curve columns, where that one still writes.
const format3 = `
ALTER TABLE studies ADD COLUMN method TEXT NOT NULL DEFAULT 'null'; -- JSON: setup, env and results, as last run

ALTER TABLE trials ADD COLUMN role         TEXT    NOT NULL DEFAULT '';
ALTER TABLE trials ADD COLUMN lost         BIGINT  NOT NULL DEFAULT 0;      -- 1 if its failure says nothing about its point
ALTER TABLE trials ADD COLUMN text_results TEXT    NOT NULL DEFAULT 'null'; -- JSON
ALTER TABLE trials ADD COLUMN step         TEXT    NOT NULL DEFAULT '';     -- the name of what its curves count
ALTER TABLE trials ADD COLUMN curves       TEXT    NOT NULL DEFAULT 'null'; -- JSON: the interim reports of each result

ALTER TABLE superseded ADD COLUMN text_results TEXT NOT NULL DEFAULT 'null'; -- JSON

-- A table that was uploaded for a study: its candidates, descriptors, or an earlier study.
CREATE TABLE files (
    study_id BIGINT NOT NULL REFERENCES studies (id),
    name     TEXT   NOT NULL, -- as the study's text names it
    digest   TEXT   NOT NULL, -- SHA-256 of the content
    content  BYTEA,
    PRIMARY KEY (study_id, name)
);

UPDATE trials SET
    role = CASE WHEN policy IN ('baseline', 'confirm-baseline', 'confirm-winner') THEN policy ELSE 'search' END,
    lost = CASE WHEN state = 'failed' AND substr(reason, 1, 17) = 'lost 4 attempts: ' THEN 1 ELSE 0 END`

// toFormat3 gives each trial a role, and moves its curve into its row. A pruned trial gains its last report as a result.
func toFormat3(_ context.Context, tx *sql.Tx) error {
	if _, err := tx.Exec(format3); err != nil {
		return err
	}
	var (
		studies []int64
		trials  []lode.Trial
	)
	err := eachTraced(tx, func(study int64, t lode.Trial) { studies, trials = append(studies, study), append(trials, t) }, "")
	for i := 0; i < len(trials) && err == nil; i++ {
		t := &trials[i]
		_, err = tx.Exec("UPDATE trials SET results = $3, step = $4, curves = $5 WHERE study_id = $1 AND number = $2",
			studies[i], t.Number, asJSON(&t.Results), asText(&t.Step), asJSON(&t.Curves))
	}
	return err
}

// eachTraced visits the finished trials whose curve is in traces alone, with their number, state, results and curve as format 3 has them.
func eachTraced(from querier, visit func(study int64, t lode.Trial), condition string, args ...any) error {
	return eachRow(from, func(rows *sql.Rows) error {
		var (
			study  int64
			t      lode.Trial
			result string
			curve  []lode.Interim
		)
		if err := rows.Scan(&study, &t.Number, &t.State, asJSON(&t.Results), &result, &t.Step, asJSON(&curve)); err != nil || len(curve) == 0 {
			return err
		}
		if t.Curves = map[string][]lode.Interim{result: curve}; t.State == lode.Pruned {
			t.Results = ledger.Join(lode.Results{result: curve[len(curve)-1].Value}, t.Results)
		}
		visit(study, t)
		return nil
	}, `SELECT study_id, number, state, results, curve_of, curve_by, curve FROM trials JOIN traces USING (study_id, number)
		WHERE state NOT IN ('pending', 'running') AND step = '' AND curve_by <> '' `+condition, args...)
}

// addTraced gives their curves to those of a study's changed trials, in order of number, that an older lode finished after the upgrade.
func (s *Store) addTraced(trials []lode.Trial, study, after, upTo int64) error {
	if !slices.ContainsFunc(trials, func(t lode.Trial) bool { return !ledger.IsOpen(t) && t.Step == "" }) {
		return nil
	}
	return eachTraced(s.db, func(_ int64, traced lode.Trial) {
		if i, found := slices.BinarySearchFunc(trials, traced.Number, func(t lode.Trial, number int) int { return t.Number - number }); found {
			trials[i].Results, trials[i].Step, trials[i].Curves = traced.Results, traced.Step, traced.Curves
		}
	}, "AND study_id = $1 AND revision > $2 AND revision <= $3", study, after, upTo)
}
