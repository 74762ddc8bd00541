package store

import (
	"database/sql"
	"reflect"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// addAsFormat2 adds a trial with the columns that format 2 has.
func addAsFormat2(t *testing.T, db *sql.DB, number int, state, results, reason, policy string) {
	t.Helper()
	_, err := db.Exec(`INSERT INTO trials (study_id, number, revision, state, params, results, reason, predicted, policy, note, created_at)
		VALUES (1, $1, 1, $2, '{"x":1}', $3, $4, 'null', $5, '', 0)`, number, state, results, reason, policy)
	check(t, err)
}

// writeFormat2 makes a database of format 2 with one trial in the study "old", and returns it open.
func writeFormat2(t *testing.T, place string) *Store {
	old, err := connect(t.Context(), place, true)
	check(t, err)
	t.Cleanup(func() { check(t, old.Close()) })
	check(t, old.migrate(t.Context(), 2))
	_, err = old.db.Exec(`INSERT INTO studies (id, name, seed, space, objectives, origins, command, source, created_at) VALUES (1, 'old', 7, '[]', '[]', '{}', '["run"]', '', 0)`)
	check(t, err)
	addAsFormat2(t, old.db, 0, "complete", "null", "", "baseline")
	return old
}

func testFormat2IsMigrated(t *testing.T, place string) {
	old := writeFormat2(t, place)
	const loss, lost = `val "loss\`, "lost 4 attempts: exit status 75"
	addAsFormat2(t, old.db, 1, "failed", "null", lost, "ei")
	addAsFormat2(t, old.db, 2, "failed", "null", "broke", "confirm-baseline")
	addAsFormat2(t, old.db, 3, "pruned", `{"epoch":2}`, "", "ei")
	_, err := old.db.Exec(`INSERT INTO traces (study_id, number, curve_of, curve_by, curve, stdout, stderr)
		VALUES (1, 3, $1, 'epoch', '[{"step":1,"value":0.9},{"step":2,"value":0.8}]', 'out', ''), (1, 2, $1, '', 'null', '', 'err')`, loss)
	check(t, err)

	s := mustOpen(t, place)
	addAsFormat2(t, old.db, 4, "failed", "null", lost, "confirm-winner") // by a process that has had it open all along
	addAsFormat2(t, old.db, 5, "pruned", `{"epoch":1}`, "", "ei")
	_, err = old.db.Exec(`INSERT INTO traces (study_id, number, curve_of, curve_by, curve, stdout, stderr) VALUES (1, 5, 'loss', 'epoch', '[{"step":1,"value":2}]', '', '')`)
	check(t, err)
	x := lode.Params{"x": lode.Number(1)}
	want := []lode.Trial{
		{Number: 0, State: lode.Complete, Role: ledger.Baseline, Params: x, Policy: "baseline"},
		{Number: 1, State: lode.Failed, Role: ledger.Search, Params: x, Policy: "ei", Reason: lost, Lost: true},
		{Number: 2, State: lode.Failed, Role: ledger.ConfirmBaseline, Params: x, Policy: "confirm-baseline", Reason: "broke"},
		{
			Number: 3, State: lode.Pruned, Role: ledger.Search, Params: x, Policy: "ei", Results: lode.Results{"epoch": 2, loss: 0.8},
			Step: "epoch", Curves: map[string][]lode.Interim{loss: {{Step: 1, Value: 0.9}, {Step: 2, Value: 0.8}}},
		},
		{Number: 4, State: lode.Failed, Role: ledger.ConfirmWinner, Params: x, Policy: "confirm-winner", Reason: lost, Lost: true},
		{
			Number: 5, State: lode.Pruned, Role: ledger.Search, Params: x, Policy: "ei", Results: lode.Results{"epoch": 1, "loss": 2},
			Step: "epoch", Curves: map[string][]lode.Interim{"loss": {{Step: 1, Value: 2}}},
		},
	}
	if got := allTrials(t, s, 1); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if output, err := s.Output(t.Context(), 1, 3); err != nil || output.Stdout != "out" {
		t.Errorf("the output is %+v: %v", output, err)
	}
}
