package store

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

var saveFormat = flag.Bool("save-format", false, "add a database of the latest format to testdata")

// What each database in testdata holds.
var (
	fixtureStudy = Study{
		ID: 2, Name: "resnet", Seed: 7, Command: []string{"train", "--rate={rate}"}, Source: "minimize: loss\n",
		Space: lode.Space{
			lode.LogReal("rate", 1e-5, 0.1), lode.Categories("solver", "adam", "=é'\""),
			{Name: "bias", Values: []lode.Value{lode.Bool(true), lode.Bool(false)}},
		},
		Objectives: []lode.Objective{{Name: "loss"}},
		Origins:    map[string]Origin{"rate": {Was: []string{"lr"}}, "bias": {Past: new(lode.Bool(false))}},
	}
	fixtureOutput = Output{"loss=0.31", "é"}
	fixtureCurves = map[string][]lode.Interim{"loss": {{Step: 1, Value: 0.9}, {Step: 2, Value: 0.31}}}
	fixtureTrials = []lode.Trial{
		{Number: 0, Role: ledger.Search, State: lode.Complete, Params: fixturePoint(1e-5, "adam"), Results: lode.Results{"loss": 0.31, "wall_seconds": 2}, Policy: "start", Step: "epoch", Curves: fixtureCurves},
		{Number: 1, Role: ledger.Search, State: lode.Failed, Params: fixturePoint(0.1, "=é'\""), Reason: "exit status 1", Policy: "sobol", Note: "a note", Step: "epoch", Curves: fixtureCurves},
		{
			Number: 2, Role: ledger.Search, State: lode.Pending, Params: fixturePoint(0.0012345678901234567, "adam"), Policy: "ei", Score: new(0.004),
			Predicted: map[string]lode.Estimate{"loss": {Mean: 0.33, SD: 0.02, NoiseSD: 0.05, Lower: 0.29, Upper: 0.37}},
		},
		{Number: 3, Role: ledger.Search, State: lode.Running, Params: fixturePoint(0.01, "adam"), Policy: "ei", Score: new(0.0)},
		{Number: 4, Role: ledger.Search, State: lode.Complete, Params: fixturePoint(0.02, "adam"), Results: lode.Results{"loss": 0.5}},
		{Number: 5, Role: ledger.Search, State: lode.Pending, Params: fixturePoint(0.03, "adam")},
	}
)

var archivedTrials = []lode.Trial{
	{Role: ledger.Search, State: lode.Complete, Params: fixturePoint(1e-5, "adam"), Results: fixtureTrials[0].Results, Policy: "start"},
}

func fixturePoint(rate float64, solver string) lode.Params {
	return lode.Params{"rate": lode.Number(rate), "solver": lode.Text(solver), "bias": lode.Bool(true)}
}

// writeFixture leaves a database as a process would that was killed in trial 3.
func writeFixture(t *testing.T, path string) {
	ctx, s := t.Context(), mustOpen(t, path)
	s.LeaseTime = 0
	archived, err := s.FindOrCreate(ctx, Study{Name: fixtureStudy.Name})
	check(t, err)
	check(t, lockProposals(t, s, archived.ID).Commit(ctx, Change{Added: archivedTrials}))
	study, err := s.Replace(ctx, fixtureStudy)
	check(t, err)

	var leases []Lease
	for _, trial := range fixtureTrials[:4] {
		trial = ledger.Outcome{}.Onto(trial)
		lease, err := lockProposals(t, s, study.ID).Start(ctx, trial)
		check(t, err)
		leases = append(leases, lease)
	}
	for i, trial := range fixtureTrials[:2] {
		check(t, leases[i].Finish(ctx, ledger.OutcomeOf(trial), fixtureOutput))
	}
	check(t, leases[2].Lose(ctx, Output{}))

	mistaken := fixtureTrials[4]
	mistaken.Results = lode.Results{"loss": 5}
	check(t, lockProposals(t, s, study.ID).Commit(ctx, Change{Added: []lode.Trial{mistaken, fixtureTrials[5]}, Keys: []string{"plate 1", "plate 1"}}))
	_, err = s.Apply(ctx, study.ID, func(lode.Trial) (lode.Trial, bool, error) { return fixtureTrials[4], true, nil }, 4)
	check(t, err)
	check(t, s.Close())
}

func checkFixture(t *testing.T, path string) {
	s := mustOpen(t, path)
	study, err := s.Find(t.Context(), "resnet")
	check(t, err)
	if !reflect.DeepEqual(study, fixtureStudy) {
		t.Errorf("the study is %+v", study)
	}
	if trials := allTrials(t, s, study.ID); !reflect.DeepEqual(trials, fixtureTrials) {
		t.Errorf("the trials are %+v", trials)
	}
	if archived := allTrials(t, s, 1); !reflect.DeepEqual(archived, archivedTrials) {
		t.Errorf("the archived trials are %+v", archived)
	}
	checkOtherTables(t, s, study)
}

func checkOtherTables(t *testing.T, s *Store, study Study) {
	asked, err := s.Requested(t.Context(), study.ID, "plate 1")
	check(t, err)
	superseded, err := s.Superseded(t.Context(), study.ID)
	check(t, err)
	if !reflect.DeepEqual(asked, []int{4, 5}) || len(superseded) != 1 || superseded[4][0].Results["loss"] != 5 {
		t.Errorf("the key has the trials %v, and %v is superseded", asked, superseded)
	}
	output, err := s.Output(t.Context(), study.ID, 0)
	check(t, err)
	if output != fixtureOutput {
		t.Errorf("the output is %+v", output)
	}
	if given, killed := claim(t, s, study.ID), claim(t, s, study.ID); given.LostAttempts != 1 || killed.Trial.Number != 3 {
		t.Errorf("claimed %+v and %+v", given, killed)
	}
}

func testAllThatIsWrittenReadsBack(t *testing.T, place string) {
	writeFixture(t, place)
	checkFixture(t, place)
}

func fixtureName(format int) string { return fmt.Sprintf("format%d.db", format) }

func TestEveryFormatOpensWhole(t *testing.T) {
	if *saveFormat {
		writeFixture(t, filepath.Join("testdata", fixtureName(latestFormat)))
	}
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS("testdata")))
	for format := range latestFormat {
		name := fixtureName(format + 1)
		t.Run(name, func(t *testing.T) { checkFixture(t, filepath.Join(folder, name)) })
	}
}
