package schedule

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

var unitLine = study.Definition{
	Name:    "line",
	Space:   lode.Space{lode.Real("x", 0, 1)},
	Options: lode.Options{Objectives: []lode.Objective{{Name: "y"}}, Initial: new(3), Budget: 12},
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// begin opens a database as a new process would.
func begin(t *testing.T, path string, definition study.Definition) *study.Study {
	t.Helper()
	db, err := store.Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	s, err := study.Begin(t.Context(), db, definition, study.Refuse)
	check(t, err)
	return s
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "study.db") }

func trialsOf(t *testing.T, s *study.Study) []lode.Trial {
	t.Helper()
	trials, err := s.Trials(t.Context())
	check(t, err)
	return trials
}

// recorder is an Observer.
type recorder struct {
	progress ledger.Progress
	notices  []string
}

func (r *recorder) Advanced(progress ledger.Progress) { r.progress = progress }
func (r *recorder) Finished(lode.Trial, string)       {}
func (r *recorder) Confirmed(lode.Trial, string)      {}
func (r *recorder) Notice(text string)                { r.notices = append(r.notices, text) }

func (r *recorder) said(part string) bool {
	return slices.ContainsFunc(r.notices, func(notice string) bool { return strings.Contains(notice, part) })
}

func runTo(t *testing.T, s *study.Study, budget int, evaluate Evaluate) *recorder {
	t.Helper()
	seen := &recorder{}
	_, err := Run(t.Context(), s, Options{Budget: budget, Workers: 1, Evaluate: evaluate, Observer: seen})
	check(t, err)
	return seen
}

func measured(y float64) (runner.Outcome, error) {
	return runner.Outcome{Results: lode.Results{"y": y}}, nil
}

// bowl fails every fourth trial.
func bowl(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
	if attempt.Trial%4 == 2 {
		return runner.Outcome{Failure: "broke"}, nil
	}
	offset := attempt.Params["x"].Float() - 0.3
	return measured(offset * offset)
}

func TestKeptOptimizerAgreesWithANewOneAtEveryTrial(t *testing.T) {
	seeded := unitLine
	seeded.Seed = new(int64(3))
	unbroken := begin(t, newPath(t), seeded)
	runTo(t, unbroken, 12, bowl)
	path := newPath(t)
	for budget := range 13 {
		runTo(t, begin(t, path, seeded), budget, bowl)
	}
	if got, want := trialsOf(t, begin(t, path, seeded)), trialsOf(t, unbroken); len(got) != 12 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestSeedIsDrawnOnceForAStoredStudy(t *testing.T) {
	unseeded := unitLine
	unseeded.Options.Policy.Name = "random"
	next := func(s *study.Study) lode.Value {
		trials, err := s.Suggest(t.Context(), study.Batch{Count: 1})
		check(t, err)
		return trials[0].Params["x"]
	}
	path := newPath(t)
	s := begin(t, path, unseeded)
	first := next(s)
	if again, reopened := next(s), next(begin(t, path, unseeded)); again != first || reopened != first {
		t.Errorf("suggested %v, then %v and %v", first, again, reopened)
	}
	if next(begin(t, newPath(t), unseeded)) == first {
		t.Error("two studies drew the same seed")
	}
	zero := unseeded
	zero.Seed = new(int64(0))
	if next(study.FromTrials(unseeded, nil)) != next(begin(t, path, zero)) {
		t.Error("a table does not use seed 0, or a given seed does not override the stored one")
	}
}

func TestProgressFollowsTheDirection(t *testing.T) {
	for maximize, want := range map[bool]float64{false: 0, true: 2} {
		definition := unitLine
		definition.Options.Objectives = []lode.Objective{{Name: "y", Maximize: maximize}}
		seen := runTo(t, begin(t, newPath(t), definition), 4, func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
			return measured(float64((attempt.Trial + 1) % 3))
		})
		if seen.progress.Complete != 4 || *seen.progress.Best != want {
			t.Errorf("maximize %v: %d complete, best %v", maximize, seen.progress.Complete, *seen.progress.Best)
		}
	}
}

func TestRunShowsANote(t *testing.T) {
	exact := unitLine
	exact.Options.Model.Noise = new(0.0)
	exact.Options.Start = []lode.Params{{"x": lode.Number(0.4)}, {"x": lode.Number(0.4 + 1e-12)}, {"x": lode.Number(0.8)}}
	s := begin(t, newPath(t), exact)
	seen := runTo(t, s, 4, func(_ context.Context, attempt runner.Attempt) (runner.Outcome, error) {
		return measured(float64(attempt.Trial))
	})
	if note := trialsOf(t, s)[3].Note; note == "" || !seen.said("trial 3: "+note) {
		t.Errorf("the note is %q, and the run said %q", note, seen.notices)
	}
}

func TestReportAfterATakeoverDoesNotCount(t *testing.T) {
	path := newPath(t)
	paused, other := begin(t, path, unitLine), begin(t, path, unitLine)
	paused.Store.LeaseTime = -time.Second // expired from the start, and never renewed
	seen := runTo(t, paused, 1, func(context.Context, runner.Attempt) (runner.Outcome, error) {
		_, err := Run(t.Context(), other, Options{Budget: 1, Workers: 1, Observer: &recorder{},
			Evaluate: func(context.Context, runner.Attempt) (runner.Outcome, error) { return measured(2) }})
		if err != nil {
			t.Error(err)
		}
		return measured(1)
	})
	if trials := trialsOf(t, paused); len(trials) != 1 || trials[0].Results["y"] != 2 || !seen.said("taken over") {
		t.Errorf("stored %+v, and said %q", trials, seen.notices)
	}
}

func TestHeartbeatOutlastsAFaultAndEndsWithTheLease(t *testing.T) {
	s := begin(t, newPath(t), unitLine)
	s.Store.LeaseTime = time.Millisecond
	replies := []error{nil, errors.New("disk full"), nil, store.ErrLeaseLost}
	beats := 0
	held, stop := s.Store.KeepAlive(t.Context(), func(context.Context) error {
		beats++
		return replies[min(beats, len(replies))-1]
	})
	<-held.Done()
	stop()
	if beats < len(replies) || !errors.Is(context.Cause(held), store.ErrLeaseLost) {
		t.Errorf("ended after %d beats with %v", beats, context.Cause(held))
	}
}

func TestResultThatCannotBeStoredIsInTheError(t *testing.T) {
	s := begin(t, newPath(t), unitLine)
	_, err := Run(t.Context(), s, Options{Budget: 2, Workers: 1, Observer: &recorder{},
		Evaluate: func(context.Context, runner.Attempt) (runner.Outcome, error) {
			return runner.Outcome{Results: lode.Results{"y": 0.125}}, s.Store.Close()
		}})
	if err == nil || !strings.Contains(err.Error(), "y:0.125") {
		t.Errorf("got %v", err)
	}
}

func TestTrialCutShortIsCanceledIfAnEditExcludesIt(t *testing.T) {
	path := newPath(t)
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := Run(ctx, begin(t, path, unitLine), Options{Budget: 1, Workers: 1, Observer: &recorder{},
		Evaluate: func(context.Context, runner.Attempt) (runner.Outcome, error) {
			interrupt()
			return runner.Outcome{}, ctx.Err()
		}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	moved := unitLine
	moved.Space = lode.Space{lode.Real("x", 2, 3)}
	s := begin(t, path, moved)
	runTo(t, s, 1, bowl)
	if trials := trialsOf(t, s); len(trials) != 2 || trials[0].State != lode.Canceled || trials[1].Params["x"].Float() < 2 {
		t.Errorf("stored %+v", trials)
	}
}

func TestPoolIsNotCopiedIntoTheDatabase(t *testing.T) {
	pooled := unitLine
	pooled.Space = lode.Space{lode.Levels("x", 1, 2)}
	pooled.Options.Candidates = slices.Values([]lode.Params{{"x": lode.Number(2)}})
	stored, err := begin(t, newPath(t), pooled).Store.Find(t.Context(), pooled.Name)
	check(t, err)
	if !reflect.DeepEqual(stored.Space, lode.Space{{Name: "x"}}) || len(pooled.Space[0].Values) != 2 {
		t.Errorf("stored %+v of %+v", stored.Space, pooled.Space)
	}
}
