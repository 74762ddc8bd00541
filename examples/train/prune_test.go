package main

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/ledger"
)

type silence struct{}

func (silence) Advanced(ledger.Progress)     {}
func (silence) Finished(lode.Trial, string)  {}
func (silence) Confirmed(lode.Trial, string) {}
func (silence) Notice(string)                {}

// anytime is a search's anytime performance. It holds, for each epoch that a search has spent, the best final loss that it then knew.
type anytime []float64

// evaluate trains in this process, as the command would.
func (c *anytime) evaluate(_ context.Context, attempt runner.Attempt) (outcome runner.Outcome, _ error) {
	p, best := attempt.Params, c.after(len(*c))
	var report lode.Interim
	for epoch, loss := range train(settings{
		rates:      [depth]float64{p["rate1"].Float(), p["rate2"].Float(), p["rate3"].Float()},
		scales:     [depth]float64{p["scale1"].Float(), p["scale2"].Float(), p["scale3"].Float()},
		meanWindow: p["mean_window"].Float(), squareWindow: p["square_window"].Float(), batch: p["batch"].Int(),
	}) {
		report = lode.Interim{Step: float64(epoch), Value: loss}
		*c, outcome.Curves = append(*c, best), map[string][]lode.Interim{"loss": append(outcome.Curves["loss"], report)}
		if outcome.Pruned = attempt.ShouldPrune != nil && attempt.ShouldPrune(outcome.Curves); outcome.Pruned {
			return outcome, nil
		}
	}
	(*c)[len(*c)-1], outcome.Results = min(best, report.Value), lode.Results{"loss": report.Value}
	return outcome, nil
}

func (c anytime) after(spent int) float64 {
	if spent == 0 {
		return math.Inf(1)
	}
	return c[min(spent, len(c))-1]
}

// search runs the study of this folder, with or without its key "prune".
func search(t testing.TB, seed int64, pruning bool, budget int) (c anytime) {
	file, err := studyfile.Load("study.yaml")
	if err != nil {
		t.Fatal(err)
	}
	definition := study.Definition{Name: file.Name, Space: file.Space, Options: file.Options, Seed: &seed}
	if !pruning {
		definition.Options.Prune = ""
	}
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "study.db"))
	if err != nil {
		t.Fatal(err)
	}
	s, err := study.Begin(t.Context(), db, definition, study.Refuse)
	if err == nil {
		_, err = schedule.Run(t.Context(), s, schedule.Options{Budget: budget, Workers: 1, Evaluate: c.evaluate, Observer: silence{}})
	}
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPruningSkipsEpochsAndStillLearns(t *testing.T) {
	if testing.Short() {
		t.Skip("trains 30 networks")
	}
	const trials = 30
	// The best constant has a loss of about 0.5.
	if c := search(t, 1, true, trials); len(c) > trials*epochs*3/4 || c.after(len(c)) > 0.1 {
		t.Errorf("%d epochs reached a loss of %v", len(c), c.after(len(c)))
	}
}

// median returns the median, epoch by epoch.
func median(searches []anytime) (middle anytime) {
	for spent := range len(slices.MaxFunc(searches, func(a, b anytime) int { return len(a) - len(b) })) {
		losses := make([]float64, len(searches))
		for i, c := range searches {
			losses[i] = c.after(spent + 1)
		}
		slices.Sort(losses)
		middle = append(middle, (losses[len(losses)/2]+losses[(len(losses)-1)/2])/2)
	}
	return middle
}

// BenchmarkEpochsToAGoodLoss compares searches with and without pruning. Each iteration is a seed.
func BenchmarkEpochsToAGoodLoss(b *testing.B) {
	const trials = 60
	var whole, pruned []anytime
	for seed := int64(0); b.Loop(); seed++ {
		whole, pruned = append(whole, search(b, seed, false, trials)), append(pruned, search(b, seed, true, 3*trials))
	}
	without, with := median(whole), median(pruned)
	for _, budget := range []int{trials / 3, 2 * trials / 3, trials} {
		target := without.after(budget * epochs)
		reaches := func(loss float64) bool { return loss <= target }
		slow, fast := slices.IndexFunc(without, reaches)+1, slices.IndexFunc(with, reaches)+1
		b.Logf("the median loss of %d whole trials, %.4f, takes %d epochs, and %d with pruning (0: never)", budget, target, slow, fast)
		if budget < trials && (fast == 0 || fast >= slow) {
			b.Error("pruning saves nothing")
		}
	}
}
