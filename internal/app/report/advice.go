package report

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/digits"
	"github.com/lode/lode/internal/ledger"
)

// advise says whether more trials look worthwhile. It is the last step, as it leaves a pending trial in the optimizer.
func (a *analysis) advise(ctx context.Context) error {
	next, err := a.optimizer.Ask(ctx)
	switch exhausted := errors.Is(err, lode.ErrExhausted); {
	case err != nil && !exhausted:
		return err
	case exhausted && !a.PoolUnknown:
		a.Advice = &judgement{"No.", "Every point of the space has been tried or suggested."}
	case a.Best == nil:
		a.Advice = &judgement{"Yes.", "No trial is feasible yet."}
	case slices.ContainsFunc(a.Trusts[:len(a.Options.Objectives)], func(t trust) bool { return !t.Earned }):
		a.Advice = &judgement{"Yes.", "The model knows too little yet to rule out better settings."}
	case a.Options.Objectives[0].Explore:
		a.Advice = a.adviseBySkill()
	case a.optimal == nil && a.anchor.Number < 0:
		a.Advice = &judgement{"Yes.", "These settings are predicted from other contexts, and have not been tried in this one."}
	case a.front != nil:
		a.Advice = a.adviseByFront()
	case a.optimal != nil:
		a.Advice = a.adviseByDraws()
	default:
		if a.Advice, err = a.adviseByPrediction(ctx, next.Params); err != nil {
			return err
		} else if a.Advice == nil {
			a.Advice = a.adviseByProgress()
		}
	}
	return nil
}

// adviseBySkill is for a study that seeks no optimum.
func (a *analysis) adviseBySkill() *judgement {
	if check, _ := a.checkOf(a.modeled[0]); check.Skill != nil && *check.Skill < goodSkill {
		return &judgement{"Yes.", "The model has the trend, but not yet the detail."}
	}
	return &judgement{"Only for narrower intervals.", "The model already predicts unseen results well."}
}

// lead is how much better the recommendation is predicted to be than a typical setting.
func (a *analysis) lead() float64 {
	return max(a.typical-a.loss(a.anchor.Predicted[a.modeled[0]].Mean), 0)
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

// adviseByPrediction says yes if the next suggestion, or a change to one parameter, is predicted
// to be feasible and clearly better than the recommendation. Otherwise it returns nil.
func (a *analysis) adviseByPrediction(ctx context.Context, next lode.Params) (*judgement, error) {
	name, own := a.modeled[0], a.anchor.Predicted[a.modeled[0]]
	promises := func(e lode.Estimate, feasible *float64) bool {
		gain := a.loss(own.Mean) - a.loss(e.Mean)
		return (feasible == nil || *feasible >= 0.5) && a.isWorthwhile(gain) && gain >= own.NoiseSD/5
	}
	if next != nil {
		predictions, err := a.optimizer.Predict(ctx, a.whole(next)...)
		if err != nil {
			return nil, err
		} else if p := predictions[0]; promises(p.Predicted[name], p.Feasible) {
			e := p.Predicted[name]
			return &judgement{"Yes.", fmt.Sprintf("The next suggestion is predicted to bring %s from %s to %s.",
				name, digits.Round(own.Mean, digits.Of(own)), digits.Round(e.Mean, digits.Of(e)))}, nil
		}
	}
	for _, along := range a.Slices {
		axis := a.axes[along.Parameter]
		if axis.Role != "" || along.Through != a.anchor.Number || a.Options.Candidates != nil || a.PoolUnknown {
			continue
		}
		if slices.ContainsFunc(along.Points, func(p slicePoint) bool {
			return !p.Failing && promises(p.Predicted[0], p.Feasible) && a.Spec.Recommendable(with(a.anchor.Params, axis.Name, p.Value))
		}) {
			return &judgement{"Yes.", fmt.Sprintf("A change to %s alone is predicted to improve %s.", axis.Name, name)}, nil
		}
	}
	return nil, nil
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
