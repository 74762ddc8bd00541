// Package confirm measures the gain of the best settings on the baseline, by pairs of fresh runs.
package confirm

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// Design says what is compared, and in what.
type Design struct {
	Space      lode.Space
	Objectives []lode.Objective
	// Baseline is nil if the study has none.
	Baseline lode.Params
	// Roles is the study, if it may have a context or workloads, and otherwise nil.
	Roles *spec.Spec
}

// Gain is the winner's improvement on the baseline in one objective: above 0 where it is better.
type Gain struct {
	Mean float64 `json:"mean"`
	// Lower and Upper are the 95% interval.
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// Baseline and Winner are their mean readings.
	Baseline float64 `json:"baseline"`
	Winner   float64 `json:"winner"`
	// Pairs counts the pairs of runs that it rests on.
	Pairs int `json:"pairs"`
}

// Proven reports whether the interval rules out no gain.
func (g Gain) Proven() bool { return g.Lower > 0 }

// Comparison is what the fresh runs of the baseline and a winner have shown.
type Comparison struct {
	// Gains is by objective. It is nil with fewer than two complete pairs.
	Gains map[string]Gain
	// Workloads holds the gains on each workload. Gains are then those of the average.
	Workloads []OnWorkload
	// Pairs counts the pairs that have finished, and the others the runs in them that gave no result.
	Pairs, BaselineFailures, WinnerFailures int
	// IsBaseline means that the winner has the baseline's settings, so there is nothing to compare.
	IsBaseline bool
}

// pair is a run of the baseline and one of the winner, next to each other in time, so that drift cancels.
type pair struct{ baseline, winner lode.Trial }

// pairs returns the pairs of fresh runs of today's baseline and a winner on a workload, and the last trial if it is half of one.
// It goes by their numbers, so the rows of an export may be sorted in any way.
func (d Design) pairs(trials []lode.Trial, winner, workload lode.Params) (pairs []pair, half *lode.Trial) {
	rules, byNumber := d.rules(), func(a, b lode.Trial) int { return cmp.Compare(a.Number, b.Number) }
	if !slices.IsSortedFunc(trials, byNumber) {
		trials = slices.SortedFunc(slices.Values(trials), byNumber)
	}
	for i, trial := range trials {
		isBaseline := trial.Role == ledger.ConfirmBaseline && d.IsBaseline(trial.Params)
		switch {
		case !isBaseline && (trial.Role != ledger.ConfirmWinner || !d.Same(trial.Params, winner)), !isOn(trial, workload),
			ledger.IsSetAside(trial), trial.State == lode.Complete && !rules.IsMeasured(trial):
			half = nil
		case half == nil || half.Role == trial.Role:
			half = &trials[i]
		case isBaseline:
			pairs, half = append(pairs, pair{trial, *half}), nil
		default:
			pairs, half = append(pairs, pair{*half, trial}), nil
		}
	}
	return pairs, half
}

// Compare returns what some trials show of a winner's gain.
func (d Design) Compare(trials []lode.Trial, winner lode.Params) Comparison {
	c, workloads := Comparison{IsBaseline: d.IsBaseline(winner)}, d.workloads()
	complete := make([][]pair, len(workloads))
	for w, workload := range workloads {
		pairs, _ := d.pairs(trials, winner, workload)
		complete[w] = c.count(d.rules(), pairs)
	}
	if len(workloads) == 1 {
		c.Gains = d.gains(complete[0])
		return c
	}
	for w, workload := range d.Roles.Workloads() {
		if gains := d.gains(complete[w]); gains != nil {
			c.Workloads = append(c.Workloads, OnWorkload{workload.String(), gains})
		}
	}
	c.Gains = d.gains(d.rounds(complete))
	return c
}

// Readings returns the results of each complete pair: with workloads, their averages.
func (d Design) Readings(trials []lode.Trial, winner lode.Params) (baselines, winners []lode.Results) {
	var complete [][]pair
	for _, workload := range d.workloads() {
		pairs, _ := d.pairs(trials, winner, workload)
		complete = append(complete, new(Comparison).count(d.rules(), pairs))
	}
	if len(complete) > 1 {
		complete[0] = d.rounds(complete)
	}
	for _, p := range complete[0] {
		baselines, winners = append(baselines, p.baseline.Results), append(winners, p.winner.Results)
	}
	return baselines, winners
}

// count adds the pairs that have finished to the counts, and returns those in which both runs gave a result.
func (c *Comparison) count(rules ledger.Rules, pairs []pair) (complete []pair) {
	for _, p := range pairs {
		if ledger.IsOpen(p.baseline) || ledger.IsOpen(p.winner) {
			continue
		}
		c.Pairs++
		if !rules.IsMeasured(p.baseline) {
			c.BaselineFailures++
		}
		if !rules.IsMeasured(p.winner) {
			c.WinnerFailures++
		} else if rules.IsMeasured(p.baseline) {
			complete = append(complete, p)
		}
	}
	return complete
}

// gains returns nil for fewer than two pairs.
func (d Design) gains(pairs []pair) map[string]Gain {
	if len(pairs) < 2 {
		return nil
	}
	gains := map[string]Gain{}
	for _, objective := range d.Objectives {
		gains[objective.Name] = gainOf(objective, pairs)
	}
	return gains
}

// IsBaseline reports whether a point has the baseline's settings.
func (d Design) IsBaseline(point lode.Params) bool {
	return d.Baseline != nil && d.Same(point, d.Baseline)
}

// Same reports whether two points have the same settings. It goes by today's parameters alone, as an export does. Either point may give a value to one that is inactive.
func (d Design) Same(a, b lode.Params) bool {
	a, b = d.settings(a), d.settings(b)
	return !slices.ContainsFunc(d.Space, func(p lode.Parameter) bool {
		x, inA := a[p.Name]
		y, inB := b[p.Name]
		return inA && inB && x != y
	})
}

// gainOf gives the paired t interval, mean ± t(n-1) sd/√n, of the differences in loss.
func gainOf(objective lode.Objective, pairs []pair) Gain {
	n, gain, squares := float64(len(pairs)), Gain{Pairs: len(pairs)}, 0.0
	for i, p := range pairs { // Welford's update, which leaves equal readings exactly equal
		baseline, winner, count := p.baseline.Results[objective.Name], p.winner.Results[objective.Name], float64(i+1)
		gain.Baseline += (baseline - gain.Baseline) / count
		gain.Winner += (winner - gain.Winner) / count
		surprise := ledger.Loss(objective, baseline) - ledger.Loss(objective, winner) - gain.Mean
		gain.Mean += surprise / count
		squares += surprise * surprise * (count - 1) / count
	}
	// P(|T| > t) = I(ν/(ν+t²); ν/2, ½), the regularised incomplete beta function.
	freedom := n - 1
	t := math.Sqrt(freedom * (1/mathext.InvRegIncBeta(freedom/2, 0.5, 0.05) - 1))
	margin := t * math.Sqrt(squares/freedom/n)
	gain.Lower, gain.Upper = gain.Mean-margin, gain.Mean+margin
	return gain
}

// Next returns the next of some pairs of fresh runs, with no number yet, unless nothing is left to confirm. The
// pairs take turns in which goes first, so that neither gains from a warm cache or a steady drift.
// With workloads, each gets a pair in turn. Both runs of a pair are for the winner's context.
func (d Design) Next(trials []lode.Trial, winner lode.Params, wanted int) (next lode.Trial, left bool) {
	var workload lode.Params
	var half *lode.Trial
	done := wanted
	for _, each := range d.workloads() {
		if pairs, its := d.pairs(trials, winner, each); len(pairs) < done {
			workload, half, done = each, its, len(pairs)
		}
	}
	context := maps.Clone(winner)
	maps.DeleteFunc(context, func(name string, _ lode.Value) bool { _, isSetting := d.settings(winner)[name]; return isSetting })
	switch {
	case done >= wanted, d.IsBaseline(winner):
		return next, false
	case half == nil && done%2 == 0, half != nil && half.Role == ledger.ConfirmWinner:
		return ledger.Unplanned(ledger.ConfirmBaseline, d.runOf(d.Baseline, workload, context)), true
	default:
		return ledger.Unplanned(ledger.ConfirmWinner, d.runOf(winner, workload, context)), true
	}
}

func (d Design) rules() (rules ledger.Rules) {
	for _, objective := range d.Objectives {
		rules.Objectives = append(rules.Objectives, objective.Name)
	}
	return rules
}
