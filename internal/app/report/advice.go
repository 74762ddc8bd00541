package report

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// advise says whether more trials look worthwhile. It is the last step, as it leaves a pending trial in plain.
func (a *analysis) advise(ctx context.Context) error {
	_, err := a.plain.Ask(ctx)
	switch exhausted := errors.Is(err, lode.ErrExhausted); {
	case err != nil && !exhausted:
		return err
	case exhausted && !a.PoolUnknown:
		a.Advice = &judgement{"No.", "Every point of the space has been tried or suggested."}
	case a.Best == nil:
		a.Advice = &judgement{"Yes.", "No trial is feasible yet."}
	case slices.ContainsFunc(a.Trusts[:len(a.Options.Objectives)], func(t trust) bool { return !t.Earned }):
		a.Advice = &judgement{"Yes.", "The model knows too little yet to rule out better settings."}
	case a.optimal == nil && a.anchor.Number < 0:
		a.Advice = &judgement{"Yes.", "These settings are predicted from other contexts, and have not been tried in this one."}
	case a.front != nil:
		a.Advice = a.adviseByFront()
	case a.optimal != nil:
		a.Advice = a.adviseByDraws()
	default:
		a.Advice = a.adviseByProgress()
	}
	return nil
}

// lead is how much better the recommendation is predicted to be than a typical setting.
func (a *analysis) lead() float64 {
	return max(a.loss(a.typical)-a.loss(a.anchor.Predicted[a.modeled[0]].Mean), 0)
}

// isWorthwhile reports whether a gain earns more trials: 2% of the lead or, as bad settings may
// be worse by orders of magnitude, 0.2% of it if that is a tenth of the result itself.
func (a *analysis) isWorthwhile(gain float64) bool {
	return gain > 0.02*a.lead() || gain > 0.002*a.lead() && gain > 0.1*math.Abs(a.loss(a.anchor.Predicted[a.modeled[0]].Mean))
}

// adviseByDraws goes by how much better than the recommendation the optimum may be.
func (a *analysis) adviseByDraws() *judgement {
	gaps := make([]float64, len(a.optimal))
	for i, optimal := range a.optimal {
		gaps[i] = max(a.loss(a.anchor.Predicted[a.modeled[0]].Mean)-a.loss(optimal), 0)
	}
	likely, most := quantile(gaps, 0.5), quantile(gaps, 0.9)
	lead := fmt.Sprintf("These settings beat typical ones by %s.", rough(a.lead()))
	// Telling a gain of a fifth of the noise from chance takes some 400 measurements a side.
	if noise := a.anchor.Predicted[a.modeled[0]].NoiseSD; a.isWorthwhile(likely) && likely < noise/5 {
		return &judgement{"Only if they are cheap.", fmt.Sprintf("By the model, the best possible %s is about %s better still, but one measurement varies by %s, so finding it would take very many. %s",
			a.modeled[0], rough(likely), rough(noise), lead)}
	} else if a.isWorthwhile(likely) {
		return &judgement{"Yes.", fmt.Sprintf("By the model, the best possible %s is about %s better still, and perhaps %s. %s", a.modeled[0], rough(likely), rough(most), lead)}
	}
	return &judgement{"Only for a small gain.", fmt.Sprintf("By the model, the best possible %s is unlikely to be more than %s better. %s", a.modeled[0], rough(most), lead)}
}

// recent returns how many results count as the latest, and their numbers.
func (a *analysis) recent() (count int, isRecent map[int]bool) {
	const fewest = 5
	count = min(max(len(a.complete)/4, fewest), len(a.complete))
	isRecent = map[int]bool{}
	for _, trial := range a.complete[len(a.complete)-count:] {
		isRecent[trial.Number] = true
	}
	return count, isRecent
}

// adviseByProgress goes by what the latest quarter of the results added to the best feasible reading.
func (a *analysis) adviseByProgress() *judgement {
	count, isRecent := a.recent()
	var earlier, all []float64
	judged := a.complete
	if a.Spec.Workload() != "" {
		judged = ledger.Averaged(a.Spec, a.Trials)
	}
	for _, trial := range judged {
		if chance, constrained := a.Feasible[trial.Number]; constrained && chance < 0.5 || !a.Spec.Recommendable(trial.Params) {
			continue
		}
		if all = append(all, a.readLoss(trial)); !isRecent[trial.Number] {
			earlier = all
		}
	}
	if len(earlier) == 0 {
		return &judgement{"Yes.", fmt.Sprintf("Only the last %d results include a feasible one.", count)}
	}
	gain := slices.Min(earlier) - slices.Min(all)
	reason := fmt.Sprintf("The last %d results improved the best %s by %s.", count, a.modeled[0], rough(gain))
	if gain == 0 {
		reason = fmt.Sprintf("None of the last %d results improved on the best.", count)
	}
	if a.isWorthwhile(gain) {
		return &judgement{"Yes.", reason}
	}
	return &judgement{"Probably not.", reason}
}

// adviseByFront goes by whether the latest quarter of the results still reached the front.
func (a *analysis) adviseByFront() *judgement {
	count, isRecent := a.recent()
	fresh := 0
	for _, trial := range a.front {
		if isRecent[trial.Number] {
			fresh++
		}
	}
	if fresh == 0 {
		return &judgement{"Probably not.", fmt.Sprintf("None of the last %d results is on the front.", count)}
	}
	return &judgement{"Yes, to fill in the front.", fmt.Sprintf("The front holds %d of the last %d results.", fresh, count)}
}

// rough writes two significant digits.
func rough(x float64) string {
	short := strconv.FormatFloat(x, 'g', 2, 64)
	if rounded, err := strconv.ParseFloat(short, 64); err == nil && rounded >= 1 && rounded < 1e9 {
		return lode.Number(rounded).String()
	}
	return short
}
