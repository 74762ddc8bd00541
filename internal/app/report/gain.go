package report

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lode/lode"
)

// gain is an improvement on the baseline, with its 95% interval.
type gain struct {
	Mean     float64 `json:"mean"`
	Lower    float64 `json:"lower"`
	Upper    float64 `json:"upper"`
	Measured bool    `json:"measured,omitempty"`
}

// compare sets Gain, and Comparison in the words of `lode best`.
func (a *analysis) compare(ctx context.Context) error {
	if a.Baseline == nil || a.Best == nil {
		return nil
	}
	comparison, err := a.source.Compare(ctx, lode.Trial{Params: a.stored[a.anchor.Number]})
	if err != nil {
		return err
	}
	if none := comparison.NoGain(); none != "" {
		a.Comparison = []judgement{{Verdict: none}}
		return nil
	} else if comparison.Gains == nil {
		return a.predictGain(ctx)
	}
	for _, objective := range a.Options.Objectives {
		measured := comparison.Gains[objective.Name]
		a.Comparison = append(a.Comparison, judgement{measured.Verdict(objective),
			fmt.Sprintf("%s: %s, in %d pairs of fresh runs.", objective.Name, measured.Levels("best"), measured.Pairs)})
	}
	first := comparison.Gains[a.modeled[0]]
	a.Gain = &gain{first.Mean, first.Lower, first.Upper, true}
	return nil
}

// predictGain draws both points jointly, as their errors are not independent.
func (a *analysis) predictGain(ctx context.Context) error {
	if !a.Trusts[0].Earned {
		a.Comparison = []judgement{{"Not measured.", "Nor can the model yet be trusted to predict it."}}
		return nil
	}
	draws, err := a.optimizer.SampleAt(ctx, 2000, a.Baseline, a.anchor.Params)
	if errors.Is(err, lode.ErrInvalid) {
		a.Comparison = []judgement{{"Not measured.", "The model has no place for the baseline, so it cannot predict the gain."}}
		return nil
	} else if err != nil {
		return err
	}
	var gains []float64
	for pair := range slices.Chunk(draws, 2) {
		gains = append(gains, a.loss(pair[0].Drawn[a.modeled[0]])-a.loss(pair[1].Drawn[a.modeled[0]]))
	}
	a.Gain = &gain{Mean: quantile(gains, 0.5), Lower: quantile(gains, 0.025), Upper: quantile(gains, 0.975)}
	reason := fmt.Sprintf("The model predicts a gain in %s of %s (95%% interval %s to %s)", a.modeled[0], rough(a.Gain.Mean), rough(a.Gain.Lower), rough(a.Gain.Upper))
	if a.Gain.Lower <= 0 {
		reason += ", so there may be none"
	}
	a.Comparison = []judgement{{"Not measured.", reason + "."}}
	return nil
}
