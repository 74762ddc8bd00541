package report

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/ledger"
)

const (
	// goodSkill, as in [lode.FitCheck], is that from which a model has the detail as well as the trend.
	goodSkill = 0.7
	// fairCover is the share of the results that a model's 95% intervals must hold.
	fairCover = 0.8
)

// judgement is a plain answer with its grounds.
type judgement struct {
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
}

// gain is an improvement on the baseline, with its 95% interval.
type gain struct {
	Mean     float64 `json:"mean"`
	Lower    float64 `json:"lower"`
	Upper    float64 `json:"upper"`
	Measured bool    `json:"measured,omitempty"`
}

func (a *analysis) explainNoResults() *judgement {
	counts := map[lode.State]int{}
	for _, trial := range a.Trials {
		counts[trial.State]++
	}
	switch {
	case len(a.Trials) == 0:
		return &judgement{"No trials yet", "There is nothing to recommend until the first has a result."}
	case counts[lode.Complete] > 0 && a.Spec.Workload() != "":
		return &judgement{"Nothing has run on every workload", "Settings are recommended once they have a result on each, and lie within today's bounds."}
	case counts[lode.Complete] > 0:
		return &judgement{"No usable result", "No complete trial both lies within today's bounds and has a result for every objective."}
	case counts[lode.Failed] > 0:
		return &judgement{"Only failures so far", "No trial has given a result, so there is nothing to recommend. The commonest reasons:"}
	default:
		return &judgement{"No results yet", "There is nothing to recommend until a trial is complete."}
	}
}

// check judges the model by leaving each result out in turn.
func (a *analysis) check(ctx context.Context) error {
	trials, err := a.plain.LeaveOneOut(ctx)
	if err != nil {
		return err
	}
	// The results of a pruned trial, or of one at a low fidelity, are not the final ones that the model predicts.
	trials = slices.DeleteFunc(trials, func(trial lode.Trial) bool {
		return trial.State == lode.Pruned || a.Spec.Fidelities().Misses(trial.Params)
	})
	covered := 0
	for _, trial := range trials {
		a.Checks = append(a.Checks, row{Number: trial.Number, Results: inOrder(trial.Results, a.modeled), Predicted: inOrder(trial.Predicted, a.modeled)})
		if e, result := trial.Predicted[a.modeled[0]], trial.Results[a.modeled[0]]; e.MeasurementLower <= result && result <= e.MeasurementUpper {
			covered++
		}
	}
	a.Trust = judgeModel(a.checkOf(a.modeled[0]), covered, len(trials))
	return nil
}

// checkOf returns the check of a result's model. One that a formula gives needs none: it is known exactly.
func (a *analysis) checkOf(result string) lode.FitCheck {
	if i := slices.IndexFunc(a.fit.Checks, func(c lode.FitCheck) bool { return c.Result == result }); i >= 0 {
		return a.fit.Checks[i]
	}
	return lode.FitCheck{Result: result, Skill: new(1.0), Verdict: lode.Trend}
}

func judgeModel(check lode.FitCheck, covered, checked int) *judgement {
	result, skill := check.Result, check.Skill
	if skill == nil && checked > 1 {
		return &judgement{"Too early to say.", "No two results differ."}
	} else if check.Verdict == lode.Early {
		return &judgement{"Too early to say.", fmt.Sprintf("It takes %d results to test the model, and it has %d.", gp.FewestChecked, check.Count)}
	}
	grounds := fmt.Sprintf("Predicting each result from the others, it explains %s of the variation in %s, and %d of %d fall within its 95%% intervals.",
		percent(math.Floor(100*max(*skill, 0))/100), result, covered, checked)
	switch {
	case check.Verdict == lode.Luck:
		return &judgement{"No: treat its predictions as guesses.", grounds}
	case float64(covered) < fairCover*float64(checked):
		return &judgement{"In part: it is too sure of itself.", grounds}
	case *skill < goodSkill:
		return &judgement{"For the trend, not the detail.", grounds}
	default:
		return &judgement{"Yes.", grounds}
	}
}

// compare finds the Gain. With none measured it draws both points jointly, as their errors are not independent.
func (a *analysis) compare(ctx context.Context) error {
	if a.Baseline == nil || a.Best == nil {
		return nil
	}
	comparison, err := a.source.Compare(ctx, lode.Trial{Params: a.stored[a.anchor.Number]})
	if err != nil {
		return err
	}
	if measured, confirmed := comparison.Gains[a.modeled[0]]; confirmed {
		a.Gain = &gain{measured.Mean, measured.Lower, measured.Upper, true}
		return nil
	} else if comparison.IsBaseline {
		a.Notes = append(a.Notes, "The recommendation is the baseline: no trial is believed to beat it.")
		return nil
	}
	draws, err := a.plain.SampleAt(ctx, 2000, a.Baseline, a.anchor.Params)
	if errors.Is(err, lode.ErrInvalid) {
		a.Notes = append(a.Notes, "The model has no place for the baseline, so it cannot predict the gain.")
		return nil
	} else if err != nil {
		return err
	}
	var gains []float64
	for pair := range slices.Chunk(draws, 2) {
		gains = append(gains, a.loss(pair[0].Drawn[a.modeled[0]])-a.loss(pair[1].Drawn[a.modeled[0]]))
	}
	a.Gain = &gain{Mean: quantile(gains, 0.5), Lower: quantile(gains, 0.025), Upper: quantile(gains, 0.975)}
	return nil
}

// loss is lower for a better value of the first objective.
func (a *analysis) loss(value float64) float64 { return ledger.Loss(a.Options.Objectives[0], value) }

func (a *analysis) readLoss(trial lode.Trial) float64 { return a.loss(trial.Results[a.modeled[0]]) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
