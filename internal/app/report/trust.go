package report

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/spec"
)

const (
	// goodSkill, as in [lode.FitCheck], is that from which a model has the detail as well as the trend.
	goodSkill = 0.7
	// fairCover is the share of the results that a model's 95% intervals must hold.
	fairCover = 0.8
)

// trust judges the model of one result.
type trust struct {
	judgement
	// Earned says that its predictions are more than guesses.
	Earned bool `json:"earned"`
	// Exact says that a formula gives the result, so there is nothing to judge.
	Exact bool `json:"exact,omitempty"`
}

// check sets Checks and Trusts, and passes on what the model has noticed.
func (a *analysis) check(ctx context.Context) error {
	trials, err := a.optimizer.LeaveOneOut(ctx)
	if err != nil {
		return err
	}
	// The results of a pruned trial, or of one at a low fidelity, are not the final ones that the model predicts.
	trials = slices.DeleteFunc(trials, func(trial lode.Trial) bool {
		return trial.State == lode.Pruned || a.Spec.Fidelities().Misses(trial.Params)
	})
	for _, trial := range trials {
		a.Checks = append(a.Checks, row{Number: trial.Number, Results: inOrder(trial.Results, a.modeled), Predicted: inOrder(trial.Predicted, a.modeled)})
	}
	a.Suspect, a.Findings = a.fit.Suspect, slices.Concat(a.source.DescribeSuspects(a.fit.Suspect), a.fit.Findings)
	for _, result := range a.modeled {
		a.Trusts = append(a.Trusts, a.trustIn(result, trials))
	}
	a.Trust = &a.Trusts[0].judgement
	return nil
}

// trustIn judges a result's model, given trials with their held-out predictions.
func (a *analysis) trustIn(result string, heldOut []lode.Trial) trust {
	check, checked := a.checkOf(result)
	switch {
	case !checked && a.isExact(result):
		return trust{judgement{"Exact.", "A formula gives it."}, true, true}
	case !checked && result == a.Options.Cost:
		return trust{judgement: judgement{"Not checked.", "The model of the cost only weighs which trial comes next."}}
	case !checked:
		return trust{judgement: judgement{"Too early to say.", "No trial has a reading of it."}}
	}
	covered, count := 0, 0
	for _, trial := range heldOut {
		reading, measured := trial.Results[result]
		e, predicted := trial.Predicted[result]
		suspect := slices.ContainsFunc(a.Suspect, func(s lode.Suspect) bool { return s.Number == trial.Number && s.Result == result })
		if !measured || !predicted || suspect || trial.Text[result] != "" { // A reading such as <0.05 is no number to cover.
			continue
		}
		if count++; e.MeasurementLower <= reading && reading <= e.MeasurementUpper {
			covered++
		}
	}
	return trust{judgement: judgeModel(check, covered, count), Earned: check.Verdict == lode.Trend}
}

// checkOf returns the check of a result's model, if it has one.
func (a *analysis) checkOf(result string) (lode.FitCheck, bool) {
	if i := slices.IndexFunc(a.fit.Checks, func(c lode.FitCheck) bool { return c.Result == result }); i >= 0 {
		return a.fit.Checks[i], true
	}
	return lode.FitCheck{}, false
}

// isExact reports whether the parameters alone give a result.
func (a *analysis) isExact(result string) bool {
	_, evaluated := a.Spec.Evaluate(a.anchor.Params, nil)[result]
	return evaluated || slices.ContainsFunc(a.Spec.Derived(), func(d spec.Derived) bool { return d.Name == result }) &&
		a.anchor.Predicted[result] != lode.Estimate{} && a.anchor.Predicted[result].SD == 0
}

func judgeModel(check lode.FitCheck, covered, count int) judgement {
	if check.Skill == nil && check.Count > 1 {
		return judgement{"Too early to say.", "No two results differ."}
	} else if check.Skill == nil || check.Verdict == lode.Early {
		return judgement{"Too early to say.", fmt.Sprintf("It takes %d results to test the model, and it has %d.", gp.FewestChecked, check.Count)}
	}
	grounds := fmt.Sprintf("Its skill at predicting unseen results is %.2f, where 1 is perfect and 0 no better than the average.", *check.Skill)
	if count > 0 {
		grounds += fmt.Sprintf(" %d of %d fall within its 95%% intervals.", covered, count)
	}
	switch {
	case check.Verdict == lode.Luck:
		return judgement{"No: treat its predictions as guesses.", grounds}
	case float64(covered) < math.Floor(fairCover*float64(count)):
		return judgement{"In part: it is too sure of itself.", grounds}
	case *check.Skill < goodSkill:
		return judgement{"For the trend, not the detail.", grounds}
	default:
		return judgement{"Yes.", grounds}
	}
}
