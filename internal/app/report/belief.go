package report

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/simplify"
	"github.com/lode/lode/internal/inspect"
	"github.com/lode/lode/internal/ledger"
)

// Belief is what the model makes of a study. Parameters and results go by their places in the [History].
type Belief struct {
	// Best is the recommendation. Without one, Absence says why.
	Best    *row       `json:"best,omitempty"`
	Absence *judgement `json:"absence,omitempty"`
	Gain    *gain      `json:"gain,omitempty"`
	Advice  *judgement `json:"advice,omitempty"`
	Trust   *judgement `json:"trust,omitempty"`
	Notes   []string   `json:"notes,omitempty"`
	// Simplified is nil until `lode simplify` has run.
	Simplified *simplify.Result `json:"simplified,omitempty"`
	// Comparison says what is known of the gain on the baseline.
	Comparison []judgement `json:"comparison,omitempty"`
	// Trusts judges the model of each modelled result. Trust is the first.
	Trusts []trust `json:"trusts,omitempty"`
	// Suspect lists the readings that the others contradict. Findings tells of those, and of all else that the model has noticed.
	Suspect  []lode.Suspect `json:"suspect,omitempty"`
	Findings []string       `json:"findings,omitempty"`
	// Unmeasured warns that the recommended trial lacks the reading which a constraint is on. Best then has no Feasible.
	Unmeasured string `json:"unmeasured,omitempty"`
	// Untested says that no two results differ, so the model has only its prior to show.
	Untested bool `json:"untested,omitempty"`

	Front []row `json:"front,omitempty"`
	// Derived holds the results that the recommended settings alone give.
	Derived   lode.Results `json:"derived,omitempty"`
	Workloads []onWorkload `json:"workloads,omitempty"`
	Contexts  []byContext  `json:"contexts,omitempty"`
	// Feasible holds, by number, each complete trial's chance of meeting the measured constraints.
	Feasible map[int]float64 `json:"feasible,omitempty"`

	// Parameters holds the axes that the views of the model go by. Unlike a History's, their categories are in order of merit.
	Parameters []axis `json:"parameters,omitempty"`
	// Tolerances holds, for each modelled result, a change that counts as slight.
	Tolerances []float64 `json:"tolerances,omitempty"`
	WhatIf     *whatIf   `json:"what_if,omitempty"`
	// Through is the trial that the slices and contours pass through, and Policy what gives their scores.
	Through  int       `json:"through"`
	Policy   string    `json:"policy,omitempty"`
	Effects  []effect  `json:"effects,omitempty"`
	Slices   []slice   `json:"slices,omitempty"`
	Contours []contour `json:"contours,omitempty"`
	// Earlier judges the earlier studies, and Prospects the untried categories that have descriptors.
	Earlier   []lode.FitEarlier `json:"earlier,omitempty"`
	Prospects []prospects       `json:"prospects,omitempty"`
	// Optima holds the best point of each of some draws.
	Optima [][]*lode.Value `json:"optima,omitempty"`
	// Checks holds trials with their predictions from all the others.
	Checks []row `json:"checks,omitempty"`
}

// analysis is the work on one Belief.
type analysis struct {
	Subject
	Belief
	axes            []axis
	names, modeled  []string
	fit             lode.Fit
	complete, front []lode.Trial
	anyFailed       bool
	// optimizer is the study's own, so that the page agrees with the commands.
	optimizer *lode.Optimizer
	// overview is for the views that span the space.
	overview *lode.Optimizer
	// anchor is the recommendation or, with none, the trial nearest to being one.
	anchor lode.Trial
	// typical is the median loss of the first objective over the space.
	typical float64
	// optimal holds the first objective at each of Optima.
	optimal []float64
}

// Analyze fits a study's model and returns its Belief.
func Analyze(ctx context.Context, subject Subject) (Belief, error) {
	a := &analysis{Subject: subject, axes: axesOf(subject), names: subject.parameterNames()}
	err := a.recommend(ctx)
	if errors.Is(err, lode.ErrNoResults) {
		return Belief{Absence: a.explainNoResults()}, nil
	} else if err != nil {
		return Belief{}, err
	}
	steps := []func(context.Context) error{a.check, a.chooseCategories, a.weighParameters, a.slice, a.findIdle, a.carryModel, a.contour, a.foresee, a.drawOptima, a.followContext, a.compare, a.showSimplified, a.breakDown, a.advise}
	first, checked := a.checkOf(a.modeled[0])
	if a.Untested = checked && first.Skill == nil; a.Untested {
		steps = []func(context.Context) error{a.check, a.compare, a.showSimplified, a.breakDown, a.advise}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return Belief{}, err
		}
	}
	return a.Belief, nil
}

func (a *analysis) recommend(ctx context.Context) (err error) {
	if a.optimizer, err = a.Optimizer(); err != nil {
		return err
	}
	if a.fit, err = a.optimizer.Fit(ctx); err != nil {
		return err
	}
	a.modeled, a.Notes, a.Earlier = a.optimizer.ResultNames(), a.fit.Notes, a.fit.Earlier
	a.complete = slices.DeleteFunc(slices.Clone(a.Trials), func(trial lode.Trial) bool { return !a.isModeled(trial) })
	a.anyFailed = slices.ContainsFunc(a.Trials, func(trial lode.Trial) bool { return trial.State == lode.Failed })
	if err := a.survey(); err != nil {
		return err
	}
	a.anchor, err = a.optimizer.Best(ctx)
	infeasible := errors.Is(err, lode.ErrInfeasible)
	if err != nil && !infeasible {
		return err
	}
	if infeasible || a.anchor.Feasible != nil {
		if err := a.judgeFeasibility(ctx, infeasible); err != nil {
			return err
		}
	}
	if a.Through = a.anchor.Number; infeasible {
		return nil
	}
	a.Best, a.Derived = new(a.rowOf(a.anchor)), a.Spec.Evaluate(a.anchor.Params, nil)
	if lacking := a.unmeasured(a.anchor); lacking != nil {
		a.Unmeasured = fmt.Sprintf("Trial %d has no reading of %s, so it is not known to meet the constraints.", a.anchor.Number, strings.Join(lacking, " or "))
		a.Best.Feasible = nil
	}
	maps.DeleteFunc(a.Derived, func(_ string, value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) })
	if len(a.Options.Objectives) > 1 {
		a.front, err = a.optimizer.Front(ctx)
		for _, trial := range a.front {
			point := a.rowOf(trial)
			if stored, tried := a.stored[trial.Number]; a.CommandLine != nil && tried {
				trial.Params = stored
				point.Command = a.CommandLine(trial)
			}
			a.Front = append(a.Front, point)
		}
	}
	return err
}

// isModeled reports whether a trial has a result, and a point at which the model can predict.
func (a *analysis) isModeled(trial lode.Trial) bool {
	_, measured := trial.Results[a.modeled[0]]
	return measured && trial.State == lode.Complete && !ledger.IsConfirmation(trial) && !slices.ContainsFunc(a.Space, func(p lode.Parameter) bool {
		value, active := trial.Params[p.Name]
		return active && (p.Log || p.Scale == "log") && value.Float() <= 0
	})
}

func (a *analysis) judgeFeasibility(ctx context.Context, infeasible bool) error {
	points := make([]lode.Params, len(a.complete))
	for i, trial := range a.complete {
		points[i] = trial.Params
	}
	chances, err := inspect.Of(a.optimizer).Feasible(ctx, a.whole(points...))
	if err != nil {
		return err
	}
	a.Feasible = map[int]float64{}
	highest := -1.0
	for i, chance := range chances {
		if math.IsNaN(chance) {
			continue
		}
		if a.unmeasured(a.complete[i]) == nil {
			a.Feasible[a.complete[i].Number] = chance
		}
		if infeasible && chance > highest {
			a.anchor, highest = a.complete[i], chance
		}
	}
	if infeasible {
		a.Absence = &judgement{"No trial is feasible yet", "None is likely to meet the measured constraints. Further suggestions seek one that does."}
		if lacking := a.unmeasured(a.anchor); len(a.Feasible) == 0 && lacking != nil {
			a.Absence = &judgement{"No trial is known to be feasible", "None has every reading that the constraints are on: add " + strings.Join(lacking, " and ") + "."}
		} else if highest >= 0.01 {
			a.Absence.Reason += fmt.Sprintf(" The likeliest so far is trial %d, at %s.", a.anchor.Number, percent(highest))
		}
	}
	return nil
}

func (a *analysis) rowOf(trial lode.Trial) row {
	return row{
		Number: trial.Number, Params: inOrder(trial.Params, a.names), Results: inOrder(trial.Results, a.modeled),
		Predicted: inOrder(trial.Predicted, a.modeled), Feasible: trial.Feasible, Text: trial.Text,
	}
}
