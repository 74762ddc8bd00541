package lode

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
)

// Fit describes the model that the trials so far give.
type Fit struct {
	// Method is "exact" when the model holds every result. With thousands it is "local":
	// an exact model of those that matter most to the search.
	Method string `json:"method"`
	// Results counts the complete trials, and Modeled those of them that the model holds.
	Results int `json:"results"`
	Modeled int `json:"modeled"`
	// Warp is "none", "log-gap" for the logarithm of the gap to the best result, "log" for that of the
	// lead on the worst, "logit" for both, "tamed" if only wild results were drawn in, or "probit" for pass or fail.
	Warp string `json:"warp"`
	// Skill is that of the first of the Checks, which judge the model of each result.
	Skill  *float64   `json:"skill,omitempty"`
	Checks []FitCheck `json:"checks"`
	Diagnosis
	// Members are the Gaussian processes that the model averages, the weightiest first.
	Members []FitMember `json:"members"`
	// Earlier judges each study of [Options.LearnFrom], on each modelled result that it ranks.
	Earlier []FitEarlier `json:"earlier,omitempty"`
	// Described names the parameters whose descriptors the model uses: those in which some column tells the values apart.
	Described []string `json:"described,omitempty"`
	// Notes say what was unusual, such as a numerical fallback.
	Notes []string `json:"notes,omitempty"`
}

// FitCheck says how well a result is predicted at trials that its model has not seen, by cross-validation.
type FitCheck struct {
	Result string `json:"result"`
	// Count is how many readings were predicted so. A suspect one counts as lying within the range of the others.
	Count int `json:"count"`
	// Skill is Q²: 1 less the ratio of the squared error of those predictions to the readings'
	// variance. At 0 or less the model is no help. It is nil if no two readings differ.
	Skill   *float64 `json:"skill,omitempty"`
	Verdict Verdict  `json:"verdict"`
}

// Verdict says whether a model has found something real.
type Verdict string

// The verdicts of a [FitCheck].
const (
	Trend Verdict = "trend" // the skill is more than luck gives
	Luck  Verdict = "luck"  // it is not, so predictions are guesses
	Early Verdict = "early" // there are too few readings to tell
)

// FitMember is one Gaussian process of a [Fit]. Its hyperparameters are in the units of [Model].
// With workloads they are of results with each workload's own level and scale taken out.
// Under a warp, a deviation is half the width of that many deviations either side of the mean.
type FitMember struct {
	Weight float64 `json:"weight"`
	// Kernel is as in [Model], or "own" for KernelFunc.
	Kernel string `json:"kernel"`
	// Additive is the share of the signal's variance that parameters explain one at a time.
	Additive float64 `json:"additive,omitempty"`
	// Mean and Noise are averages over the results, where they depend on the point.
	Mean         float64            `json:"mean"`
	Signal       float64            `json:"signal"`
	Noise        float64            `json:"noise"`
	Lengthscales map[string]float64 `json:"lengthscales,omitempty"`
}

// Fit describes the first objective's current model, or returns [ErrNoResults].
func (o *Optimizer) Fit(ctx context.Context) (Fit, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	proposer, err := o.informed()
	if err != nil {
		return Fit{}, err
	}
	model, notes, err := proposer.Fitted(ctx)
	if err != nil {
		return Fit{}, public(err)
	}
	fit := Fit{
		Method: "exact", Results: len(o.modeled), Modeled: len(model.Members[0].Y),
		Warp: model.Warp.Name(), Notes: notes,
	}
	if fit.Modeled < fit.Results {
		fit.Method = "local"
	}
	for _, member := range model.Members {
		fit.Members = append(fit.Members, o.describe(member, &model.Warp))
	}
	fit.Described = slices.Clone(o.known.Described)
	if fit.Diagnosis, err = o.diagnose(ctx, proposer); err != nil {
		return Fit{}, err
	}
	if fit.Checks, err = o.checks(ctx, proposer); err != nil {
		return Fit{}, err
	}
	if len(fit.Checks) > 0 && fit.Checks[0].Result == o.objective.Name {
		fit.Skill = fit.Checks[0].Skill
	}
	fit.Earlier, err = o.describeEarlier(ctx, proposer)
	return fit, err
}

func (o *Optimizer) checks(ctx context.Context, proposer *propose.Proposer) ([]FitCheck, error) {
	models, err := proposer.Models(ctx)
	checks := []FitCheck{}
	for i, m := range models {
		if m.Model == nil || ctx.Err() != nil {
			continue
		}
		v := m.Validate(o.problem.Cores)
		check := FitCheck{Result: o.spec.Outcomes[i].Name, Count: v.Count, Skill: finiteOrNil(v.Skill), Verdict: Luck}
		if v.Early() {
			check.Verdict = Early
		} else if v.Trend() {
			check.Verdict = Trend
		}
		checks = append(checks, check)
	}
	return checks, cmp.Or(err, ctx.Err())
}

func (o *Optimizer) describe(member gp.Member, warp *gp.Warp) FitMember {
	var mean, noise float64
	for i, x := range member.X.List {
		mean += member.Mean.At(x) / float64(len(member.Y))
		noise += warp.HalfWidth(member.Fitted(i), math.Sqrt(member.Noise.At(x))) / float64(len(member.Y))
	}
	summary := member.Summary()
	described := FitMember{
		Weight: member.Weight, Kernel: summary.Name, Additive: summary.AdditiveShare,
		Mean:   o.objective.Sign()*warp.Invert(mean) + 0, // -0 + 0 is 0
		Signal: warp.HalfWidth(mean, summary.Signal), Noise: noise,
	}
	for k, length := range summary.Lengthscales[:min(len(summary.Lengthscales), len(o.codec.Axes))] {
		if axis := &o.codec.Axes[k]; axis.Count() != 1 && o.spec.Space[k].Role != spec.Fidelity {
			if described.Lengthscales == nil {
				described.Lengthscales = map[string]float64{}
			}
			described.Lengthscales[o.codec.Names[k]] = min(length*axis.Span(), math.MaxFloat64)
		}
	}
	return described
}
