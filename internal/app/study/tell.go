package study

import (
	"cmp"
	"context"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/ledger"
)

// Told is what came of a report.
type Told struct {
	Trial lode.Trial
	// Changed is false if the same had been told before.
	Changed bool
	// Warning, unless empty, says that the trial ended far short of the usual last step.
	Warning string
}

// Tell stores the outcome of a trial that was evaluated elsewhere. It waits for no fit, its cost does
// not grow with the study, and no edit of the study stops it.
func (s *Study) Tell(ctx context.Context, report ledger.Report) (Told, error) {
	return s.tell(ctx, report, s.history.Rules.Tell)
}

func (s *Study) tell(ctx context.Context, report ledger.Report, rule func(lode.Trial, ledger.Report) (lode.Trial, bool, error)) (Told, error) {
	if report.State == lode.Failed {
		report.Reason = cmp.Or(strings.TrimSpace(report.Reason), "no reason was given")
	}
	const compared = 20 // earlier results, among which a quantity is seldom always 0 or 1
	if err := ledger.CheckBinary(report, func() []lode.Trial {
		others, _ := s.Store.LatestComplete(ctx, s.ID, compared) // A store that fails here says so below.
		return others
	}); err != nil {
		return Told{}, err
	}
	rules := s.history.Rules
	told, err := s.apply(ctx, report, func(trial lode.Trial) (lode.Trial, bool, error) { return rule(trial, report) })
	if _, hasStep := rules.LastStep(told.Trial); err == nil && hasStep {
		others, _ := s.Store.LatestComplete(ctx, s.ID, ledger.UsualOf+1) // The result is stored, with a warning or without.
		told.Warning = rules.EndedEarly(told.Trial, others)
	}
	return told, err
}

// Interim stores what a trial has measured on the way, and returns the trial, which may now be pruned.
func (s *Study) Interim(ctx context.Context, report ledger.Report) (lode.Trial, error) {
	pruner, err := WithHistory(ctx, s, (*History).Pruner)
	if err != nil {
		return lode.Trial{}, err
	}
	told, err := s.apply(ctx, report, func(trial lode.Trial) (lode.Trial, bool, error) {
		return s.history.Rules.Interim(trial, report, pruner.ShouldPrune)
	})
	return told.Trial, err
}

func (s *Study) apply(ctx context.Context, report ledger.Report, rule store.Rule) (told Told, err error) {
	if err := s.history.Rules.CheckNames(s.history.parameterNames(), report); err != nil {
		return told, err
	}
	trials, err := s.Store.Apply(ctx, s.ID, func(before lode.Trial) (after lode.Trial, _ bool, err error) {
		after, told.Changed, err = rule(s.history.inTodaysNames(before))
		return after, told.Changed, err
	}, report.Number)
	told.Trial = s.history.Rules.View(trials[0])
	return told, err
}

// Retry makes failed and pruned trials pending again, all or none, for the next run to take first.
// One that is open already is left as it is. It returns the trials as they then stand.
func (s *Study) Retry(ctx context.Context, numbers []int) ([]lode.Trial, error) {
	return s.Store.Apply(ctx, s.ID, func(trial lode.Trial) (lode.Trial, bool, error) {
		return ledger.Retry(s.history.inTodaysNames(trial))
	}, numbers...)
}

// Output returns what is kept of a stored trial's output.
func (s *Study) Output(ctx context.Context, number int) (store.Output, error) {
	return s.Store.Output(ctx, s.ID, number)
}
