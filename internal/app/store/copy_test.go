package store

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

func copyStudy(t *testing.T, from, to *Store) Dump {
	t.Helper()
	dump, err := from.Dump(t.Context(), fixtureStudy.Name)
	check(t, err)
	check(t, to.Restore(t.Context(), dump))
	return dump
}

func testCopyIsWholeBothWays(t *testing.T, place string) {
	first := newFile(t)
	writeFixture(t, first)
	there, back := mustOpen(t, place), mustOpen(t, newFile(t))
	original, files := mustOpen(t, first), Files{"pool.csv": []byte("x\n1\n")}
	stored, err := original.Find(t.Context(), fixtureStudy.Name)
	check(t, err)
	check(t, original.PutFiles(t.Context(), stored.ID, files))
	dump := copyStudy(t, original, there)
	if dump.Trials != len(fixtureTrials) || dump.Running != 1 {
		t.Errorf("%d trials, %d of them running", dump.Trials, dump.Running)
	}
	if err := there.Restore(t.Context(), dump); !errors.Is(err, lode.ErrInvalid) {
		t.Errorf("a second copy gave %v", err)
	}
	copyStudy(t, there, back)

	wantStudy, wantTrials := fixtureStudy, slices.Clone(fixtureTrials)
	wantStudy.ID, wantTrials[3].State = 1, lode.Pending
	for _, s := range []*Store{there, back} {
		study, err := s.Find(t.Context(), fixtureStudy.Name)
		check(t, err)
		trials, revision, err := s.Changes(t.Context(), study.ID, 0)
		if err != nil || !reflect.DeepEqual(study, wantStudy) || !reflect.DeepEqual(trials, wantTrials) {
			t.Errorf("the copy is %+v with %+v: %v", study, trials, err)
		}
		checkOtherTables(t, s, study)
		if copied, err := s.Files(t.Context(), study.ID); !reflect.DeepEqual(copied, files) {
			t.Errorf("the copy has the files %q: %v", copied, err)
		}
		if claimed, _, err := s.Changes(t.Context(), study.ID, revision); len(claimed) != 2 {
			t.Errorf("since the copy, %+v have changed: %v", claimed, err)
		}
	}
}

func TestCopyKnowsEveryColumn(t *testing.T) {
	var want int
	check(t, mustOpen(t, newFile(t)).db.QueryRow(`SELECT count(*) FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT IN ('studies', 'receipts', 'files', 'lode_format', 'sqlite_sequence') AND c.name <> 'study_id'`).Scan(&want))
	got := 0
	for _, part := range studyTables {
		got += len(strings.Split(part.columns, ","))
	}
	if got != want {
		t.Errorf("a copy takes %d columns of %d", got, want)
	}
}

func testManyRowsGoInAtOnce(t *testing.T, place string) {
	s, _, study := twoStores(t, place)
	many := make([]lode.Trial, 1203)
	for number := range many {
		many[number] = lode.Trial{Number: number, Role: ledger.Search, State: lode.Complete, Results: lode.Results{"y": float64(number)}}
	}
	check(t, lockProposals(t, s, study).Commit(t.Context(), Change{Added: many}))
	if stored := allTrials(t, s, study); !reflect.DeepEqual(stored, many) {
		t.Errorf("%d trials are stored, or other ones", len(stored))
	}
	counts, err := s.Census(t.Context(), study)
	if err != nil || counts[lode.Complete] != len(many) {
		t.Errorf("the census is %v: %v", counts, err)
	}
}

func testAnyTextIsKept(t *testing.T, place string) {
	const text = "a\x00\xff'; --"
	ctx, s := t.Context(), mustOpen(t, place)
	study, err := s.FindOrCreate(ctx, Study{Name: text})
	check(t, err)
	check(t, s.UpdateSource(ctx, study.ID, text))
	check(t, start(t, s, study.ID, 0).Finish(ctx, ledger.Outcome{State: lode.Failed, Reason: text}, Output{text, text}))
	check(t, lockProposals(t, s, study.ID).Commit(ctx, Change{Added: []lode.Trial{{Number: 1}}, Keys: []string{text}}))

	listed, listErr := s.List(ctx, "", 10)
	output, outputErr := s.Output(ctx, study.ID, 0)
	asked, askErr := s.Requested(ctx, study.ID, text)
	times, timesErr := s.FinishTimes(ctx, study.ID)
	check(t, errors.Join(listErr, outputErr, askErr, timesErr))
	got := []string{listed[0].Name, listed[0].Source, output.Stdout, output.Stderr, allTrials(t, s, study.ID)[0].Reason}
	if !slices.Equal(got, slices.Repeat([]string{text}, len(got))) || !slices.Equal(asked, []int{1}) || len(times) != 1 {
		t.Errorf("read %q, the trials %v of the key, and the times %v", got, asked, times)
	}
}
