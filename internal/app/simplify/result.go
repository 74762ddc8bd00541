package simplify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// mostRotations bounds the orders over which a share is averaged.
const mostRotations = 6

// Result is the simplified settings.
type Result struct {
	Params lode.Params `json:"params"`
	// Changes are those that are kept, the largest share first. Dropped names the winner's others.
	Changes []Change `json:"changes"`
	Dropped []string `json:"dropped"`
	// Activated names the parameters that the changes make active, and that the baseline has no value for.
	Activated []string `json:"activated,omitempty"`
	// Runs counts the trials that it took, besides the confirmation.
	Runs int `json:"runs"`
	// Gain is that in the first objective, once fresh runs have confirmed it, and BestGain that of the winner.
	Gain     *confirm.Gain `json:"gain,omitempty"`
	BestGain *confirm.Gain `json:"best_gain,omitempty"`
	// FallsShort is set if Gain is below BestGain, beyond chance and by more than the share that may be given up.
	FallsShort bool `json:"falls_short,omitempty"`
	// Broken lists the measured constraints that the confirmation's runs break on average.
	Broken []string `json:"broken,omitempty"`

	Comparison confirm.Comparison `json:"-"`
}

// Change is one setting that differs from the baseline's.
type Change struct {
	Name string     `json:"name"`
	From lode.Value `json:"from"`
	To   lode.Value `json:"to"`
	// Share is its part of the gain in the first objective, with a 95% interval. It is nil if there is no such gain to share.
	Share *Share `json:"share,omitempty"`
}

// Share is a part of a gain. Those of all the changes add up to 1.
type Share struct {
	Mean  float64 `json:"mean"`
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
}

// Result returns what some trials say, or false if none is a run of this problem.
func (p *Problem) Result(trials []lode.Trial) (r Result, begun bool) {
	e := p.gather(trials)
	if len(e.rounds) == 0 && len(p.changed) > 0 {
		return r, false
	}
	a := p.analyze(e, manyChains)
	r = Result{Changes: []Change{}, Dropped: []string{}}
	r.Params, _ = p.point(a.answer)
	for _, round := range e.rounds {
		r.Runs += len(slices.DeleteFunc(round.trials, func(t *lode.Trial) bool { return t == nil || ledger.IsOpen(*t) }))
	}
	shares := a.shares()
	for i, name := range p.changed {
		if a.answer.has(i) {
			r.Changes = append(r.Changes, Change{name, p.design.Baseline[name], p.winner[name], shares[i]})
		} else {
			r.Dropped = append(r.Dropped, name)
		}
	}
	for _, parameter := range spec.Settings(p.spec.Space) {
		_, active := r.Params[parameter.Name]
		if _, given := p.design.Baseline[parameter.Name]; active && !given {
			r.Activated = append(r.Activated, parameter.Name)
		}
	}
	if shares != nil {
		slices.SortStableFunc(r.Changes, func(x, y Change) int { return cmp.Compare(y.Share.Mean, x.Share.Mean) })
	}
	p.judge(&r, trials)
	return r, true
}

// judge adds what the confirmation has shown.
func (p *Problem) judge(r *Result, trials []lode.Trial) {
	first := p.design.Objectives[0].Name
	r.Comparison = p.design.Compare(trials, r.Params)
	r.Gain, r.BestGain = r.Comparison.Recommend(lode.Trial{}, first).Gain, p.design.Compare(trials, p.winner).Recommend(lode.Trial{}, first).Gain
	if r.Gain != nil && r.BestGain != nil {
		// Each is taken as a share of its own baseline, if it can be, as the machine may have changed between them.
		factor := 1.0
		if p.design.Objectives[0].Match == nil && r.Gain.Baseline*r.Gain.Winner > 0 && r.Gain.Baseline*r.BestGain.Baseline > 0 {
			factor = r.Gain.Baseline / r.BestGain.Baseline
		}
		margin := math.Hypot(r.Gain.Upper-r.Gain.Mean, factor*(r.BestGain.Upper-r.BestGain.Mean))
		r.FallsShort = r.BestGain.Proven() && (1-gainSlack)*factor*r.BestGain.Mean-r.Gain.Mean > margin
	}
	if _, runs := p.design.Readings(trials, r.Params); len(runs) > 0 {
		means := lode.Results{}
		for _, results := range runs {
			for name, value := range results {
				means[name] += value / float64(len(runs))
			}
		}
		r.Broken = p.spec.Broken(means, nil)
	}
}

// shares returns each kept change's Shapley value over the gain: what it adds, averaged over orders in which the changes
// could be made. The orders are rotations of one, forwards and backwards, which is exact for up to three changes, and for pairwise interactions.
func (a *analysis) shares() map[int]*Share {
	members := a.answer.members()
	if a.first == nil || a.first.at(subset{})-a.first.at(a.answer) <= a.criteria[0].slack {
		return nil
	}
	if len(members) == 1 {
		return map[int]*Share{members[0]: {1, 1, 1}}
	}
	gain, rotations := a.first.at(subset{})-a.first.at(a.answer), min(len(members), mostRotations)
	contrasts := map[int]contrast{}
	for n := range 2 * rotations {
		start := n / 2 * len(members) / rotations
		order := slices.Concat(members[start:], members[:start])
		if n%2 == 1 {
			slices.Reverse(order)
		}
		var made subset
		for _, i := range order {
			weight := 1 / gain / float64(2*rotations)
			contrasts[i], made = append(contrasts[i], term{made, weight}, term{made.flipped(i), -weight}), made.flipped(i)
		}
	}
	shares := map[int]*Share{}
	for i, c := range contrasts {
		// By the delta method, the variance of a/b is that of (a − (a/b) b)/b.
		mean := stat.Mean(a.first.believe(c).means, nil)
		b := a.first.believe(append(c, term{subset{}, -mean / gain}, term{a.answer, mean / gain}))
		sd := math.Sqrt(max(0, a.first.covariance(b, b)))
		shares[i] = &Share{Mean: mean, Lower: mean - 1.96*sd, Upper: mean + 1.96*sd}
	}
	return shares
}
