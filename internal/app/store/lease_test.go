package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// twoStores opens one new database twice, as two processes would, with a study in it.
func twoStores(t testing.TB, place string) (first, second *Store, study int64) {
	t.Helper()
	first, second = mustOpen(t, place), mustOpen(t, place)
	created, err := first.FindOrCreate(t.Context(), Study{Name: "a"})
	check(t, err)
	return first, second, created.ID
}

func lockProposals(t testing.TB, s *Store, study int64) ProposalLock {
	t.Helper()
	lock, err := s.LockProposals(t.Context(), study)
	check(t, err)
	return lock
}

func start(t testing.TB, s *Store, study int64, number int) Lease {
	t.Helper()
	lease, err := lockProposals(t, s, study).Start(t.Context(), lode.Trial{Number: number, Params: lode.Params{"x": lode.Number(0.1)}})
	check(t, err)
	return lease
}

func claim(t *testing.T, s *Store, study int64) Lease {
	t.Helper()
	lease, _, err := s.Claim(t.Context(), study)
	if lease == nil || err != nil {
		t.Fatalf("claimed nothing: %v", err)
	}
	return *lease
}

func claimNothing(t *testing.T, s *Store, study int64, wantElsewhere int) {
	t.Helper()
	if lease, elsewhere, err := s.Claim(t.Context(), study); lease != nil || elsewhere != wantElsewhere || err != nil {
		t.Fatalf("claimed %+v with %d elsewhere, want nothing with %d: %v", lease, elsewhere, wantElsewhere, err)
	}
}

func allTrials(t *testing.T, s *Store, study int64) []lode.Trial {
	t.Helper()
	trials, _, err := s.Changes(t.Context(), study, 0)
	check(t, err)
	return trials
}

func wantLost(t *testing.T, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if !errors.Is(err, ErrLeaseLost) {
			t.Errorf("call %d: got %v, want ErrLeaseLost", i, err)
		}
	}
}

func testStaleWorkerIsFencedOff(t *testing.T, place string) {
	ctx := t.Context()
	paused, other, study := twoStores(t, place)
	paused.LeaseTime = 0
	stale := start(t, paused, study, 0)
	claimNothing(t, paused, study, 0)

	fresh := claim(t, other, study)
	if !reflect.DeepEqual(fresh.Trial, stale.Trial) {
		t.Errorf("took over %+v, want %+v", fresh.Trial, stale.Trial)
	}
	wantLost(t, stale.Renew(ctx), stale.Release(ctx), stale.Finish(ctx, ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": 1}}, Output{}))
	check(t, fresh.Finish(ctx, ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": 2}}, Output{}))
	wantLost(t, fresh.Finish(ctx, ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": 3}}, Output{}))
	if trials := allTrials(t, other, study); len(trials) != 1 || trials[0].Results["y"] != 2 {
		t.Errorf("stored %+v", trials)
	}
	claimNothing(t, paused, study, 0)
}

func testRenewalKeepsALease(t *testing.T, place string) {
	worker, other, study := twoStores(t, place)
	worker.LeaseTime = 0
	lease := start(t, worker, study, 0)
	worker.LeaseTime = time.Hour
	check(t, lease.Renew(t.Context()))
	claimNothing(t, other, study, 1)
}

func testOneProposerAtATime(t *testing.T, place string) {
	ctx := t.Context()
	first, second, study := twoStores(t, place)
	lock := lockProposals(t, first, study)
	for _, s := range []*Store{first, second} {
		brief, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		if _, err := s.LockProposals(brief, study); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a second lock gave %v", err)
		}
		cancel()
	}
	first.LeaseTime = 0
	check(t, lock.Renew(ctx))
	next := lockProposals(t, second, study)
	_, err := lock.Start(ctx, lode.Trial{})
	wantLost(t, err, lock.Renew(ctx), lock.Unlock(ctx))
	check(t, next.Unlock(ctx))
	wantLost(t, next.Renew(ctx))
	if trials := allTrials(t, first, study); len(trials) != 0 {
		t.Errorf("stored %+v", trials)
	}
}

func testChangesGivesOnlyWhatIsNew(t *testing.T, place string) {
	s, _, study := twoStores(t, place)
	first := start(t, s, study, 0)
	start(t, s, study, 1)
	_, revision, err := s.Changes(t.Context(), study, 0)
	check(t, err)
	start(t, s, study, 2)
	check(t, first.Finish(t.Context(), ledger.Outcome{State: lode.Failed, Reason: "why"}, Output{}))
	trials, _, err := s.Changes(t.Context(), study, revision)
	if err != nil || len(trials) != 2 || trials[0].Reason != "why" || trials[1].Number != 2 {
		t.Errorf("got %+v, %v", trials, err)
	}
}

func testArchivedStudyTakesNoNewTrial(t *testing.T, place string) {
	old, other, study := twoStores(t, place)
	_, err := other.Replace(t.Context(), Study{Name: "a"})
	check(t, err)
	if _, err := old.LockProposals(t.Context(), study); err == nil || !strings.Contains(err.Error(), "archived") {
		t.Errorf("got %v", err)
	}
}

func testValuesSurviveExactly(t *testing.T, place string) {
	s, _, study := twoStores(t, place)
	number := 0
	rapid.Check(t, func(r *rapid.T) {
		x, text := rapid.Float64().Draw(r, "x"), rapid.String().Draw(r, "text")
		note := rapid.SampledFrom([]string{"", quotedMark}).Draw(r, "mark") + string(rapid.SliceOf(rapid.Byte()).Draw(r, "bytes"))
		want := lode.Trial{
			Number: number, State: lode.Running, Role: ledger.Baseline, Lost: x > 0, Text: map[string]string{text: text}, Step: note,
			Curves: map[string][]lode.Interim{text: {{Step: x, Value: -x}}}, Score: &x, Reason: text, Note: note, Results: lode.Results{text: x},
			Params: lode.Params{"x": lode.Number(x), "text": lode.Text(text), "digits": lode.Text("1"), "flag": lode.Bool(x > 0)},
		}
		number++
		if lease, err := lockProposals(t, s, study).Start(t.Context(), want); err != nil || !reflect.DeepEqual(lease.Trial, want) {
			r.Fatalf("got %+v, want %+v: %v", lease.Trial, want, err)
		}
	})
}

// inChild runs the current test again in another process, on a database.
func inChild(t *testing.T, place string) *exec.Cmd {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestBothStores$/^child$/^"+path.Base(t.Name())+"$")
	child.Env = append(os.Environ(), "LODE_TEST_DB="+place, "GORACE=atexit_sleep_ms=0")
	return child
}

func testManyProcessesCreateAndFillOneDatabase(t *testing.T, place string) {
	const processes, each = 24, 10
	if isChild {
		s := mustOpen(t, place)
		study, err := s.FindOrCreate(t.Context(), Study{Name: "a"})
		check(t, err)
		var (
			revision int64
			next     int
		)
		for range each {
			lock := lockProposals(t, s, study.ID)
			var changes []lode.Trial
			changes, revision, err = s.Changes(t.Context(), study.ID, revision)
			check(t, err)
			for _, trial := range changes {
				next = max(next, trial.Number+1)
			}
			lease, err := lock.Start(t.Context(), lode.Trial{Number: next})
			check(t, err)
			check(t, lease.Finish(t.Context(), ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": float64(next)}}, Output{}))
		}
		return
	}
	failures := make(chan error)
	for range processes {
		go func() {
			output, err := inChild(t, place).CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w: %s", err, output)
			}
			failures <- err
		}()
	}
	for range processes {
		if err := <-failures; err != nil {
			t.Error(err)
		}
	}
	trials := allTrials(t, mustOpen(t, place), 1)
	if len(trials) != processes*each {
		t.Errorf("stored %d trials", len(trials))
	}
	for number, trial := range trials {
		if trial.Number != number || trial.State != lode.Complete || trial.Results["y"] != float64(number) {
			t.Fatalf("trial %d is %+v", number, trial)
		}
	}
}

func testDeadProcessStallsNobody(t *testing.T, place string) {
	if isChild {
		s := mustOpen(t, place)
		s.LeaseTime = time.Hour
		start(t, s, 1, 0)
		lockProposals(t, s, 1)
		fmt.Println("holding")
		time.Sleep(time.Minute)
		return
	}
	s, later, study := twoStores(t, place)
	child := inChild(t, place)
	output, err := child.StdoutPipe()
	check(t, err)
	check(t, child.Start())
	_, err = fmt.Fscanf(output, "holding\n")
	check(t, err)
	claimNothing(t, s, study, 1)

	check(t, child.Process.Kill())
	_ = child.Wait() // It was killed.
	check(t, lockProposals(t, s, study).Unlock(t.Context()))
	if lease := claim(t, s, study); lease.Trial.Number != 0 {
		t.Errorf("claimed %+v", lease.Trial)
	}

	claimNothing(t, later, study, 1)
	check(t, errors.Join(s.Close(), later.Close()))
	if IsServer(place) {
		return
	}
	if files := snapshot(t, filepath.Dir(place)); len(files) != 1 {
		t.Errorf("%d files are left", len(files))
	}
}

// BenchmarkTrial is the store's whole share of one trial, which should not grow with the study.
func BenchmarkTrial(b *testing.B) {
	for _, stored := range []int{1000, 100_000} {
		s, _, study := twoStores(b, newFile(b))
		check(b, s.write(b.Context(), study, func(tx transaction) (err error) {
			for number := 0; number < stored && err == nil; number++ {
				err = tx.insertTrials(study, 0, nil, lode.Trial{Number: number, State: lode.Complete})
			}
			return err
		}))
		var revision int64
		next := stored
		b.Run(fmt.Sprint("stored=", stored), func(b *testing.B) {
			for ; b.Loop(); next++ {
				_, _, err := s.Claim(b.Context(), study)
				check(b, err)
				check(b, start(b, s, study, next).Finish(b.Context(), ledger.Outcome{State: lode.Complete, Results: lode.Results{"y": 1}}, Output{}))
				_, revision, err = s.Changes(b.Context(), study, revision)
				check(b, err)
			}
		})
	}
}
