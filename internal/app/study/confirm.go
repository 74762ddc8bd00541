package study

import (
	"context"
	"errors"
	"maps"
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/lode/lode"
)

// The policies of the trials that no optimiser chose.
const (
	baselinePolicy        = "baseline"
	confirmBaselinePolicy = "confirm-baseline"
	confirmWinnerPolicy   = "confirm-winner"
)

// isConfirmation reports a fresh run of the baseline or the winner. The model never sees one:
// the choice of the winner must owe nothing to the readings that test it.
func isConfirmation(trial lode.Trial) bool {
	return trial.Policy == confirmBaselinePolicy || trial.Policy == confirmWinnerPolicy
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
	// Pairs counts the pairs that have finished, and the others the runs in them that gave no result.
	Pairs, BaselineFailures, WinnerFailures int
	// IsBaseline means that the winner has the baseline's settings, so there is nothing to compare.
	IsBaseline bool
}

// Compare returns what is known of a trial's gain on the baseline: nothing, if the study has none.
func (s *Study) Compare(ctx context.Context, winner lode.Trial) (Comparison, error) {
	return withHistory(ctx, s, func(h *history) (Comparison, error) { return h.compare(winner.Params), nil })
}

// pair is a run of the baseline and one of the winner, next to each other in time, so that drift cancels.
type pair struct{ baseline, winner lode.Trial }

// pairs returns the pairs of fresh runs of today's baseline and a winner, and the last trial if it is half of one.
func (h *history) pairs(winner lode.Params) (pairs []pair, half *lode.Trial) {
	for i, trial := range h.trials {
		isBaseline := trial.Policy == confirmBaselinePolicy && maps.Equal(trial.Params, h.baseline)
		switch {
		case !isBaseline && (trial.Policy != confirmWinnerPolicy || !maps.Equal(trial.Params, winner)),
			trial.State == lode.Canceled, trial.State == lode.Complete && !h.isMeasured(trial):
			half = nil
		case half == nil || half.Policy == trial.Policy:
			half = &h.trials[i]
		case isBaseline:
			pairs, half = append(pairs, pair{trial, *half}), nil
		default:
			pairs, half = append(pairs, pair{*half, trial}), nil
		}
	}
	return pairs, half
}

func (h *history) compare(winner lode.Params) Comparison {
	c := Comparison{IsBaseline: h.isBaseline(winner)}
	pairs, _ := h.pairs(winner)
	var complete []pair
	for _, p := range pairs {
		if isOpen(p.baseline) || isOpen(p.winner) {
			continue
		}
		c.Pairs++
		if !h.isMeasured(p.baseline) {
			c.BaselineFailures++
		}
		if !h.isMeasured(p.winner) {
			c.WinnerFailures++
		} else if h.isMeasured(p.baseline) {
			complete = append(complete, p)
		}
	}
	if len(complete) >= 2 {
		c.Gains = map[string]Gain{}
		for _, objective := range h.options.Objectives {
			c.Gains[objective.Name] = gainOf(objective, complete)
		}
	}
	return c
}

// isBaseline allows for a baseline that gives values to inactive parameters.
func (h *history) isBaseline(point lode.Params) bool {
	for name, value := range point {
		if given, found := h.baseline[name]; !found || given != value {
			return false
		}
	}
	return h.baseline != nil
}

// gainOf gives the paired t interval, mean ± t(n-1) sd/√n, of the differences in loss.
func gainOf(objective lode.Objective, pairs []pair) Gain {
	n, gain, squares := float64(len(pairs)), Gain{Pairs: len(pairs)}, 0.0
	for i, p := range pairs { // Welford's update, which leaves equal readings exactly equal
		baseline, winner, count := p.baseline.Results[objective.Name], p.winner.Results[objective.Name], float64(i+1)
		gain.Baseline += (baseline - gain.Baseline) / count
		gain.Winner += (winner - gain.Winner) / count
		surprise := Loss(objective, baseline) - Loss(objective, winner) - gain.Mean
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

// nextConfirmation returns the next of some pairs of fresh runs, or a searchOver. The pairs take
// turns in which goes first, so that neither gains from a warm cache or a steady drift.
func (h *history) nextConfirmation(ctx context.Context, wanted int) (lode.Trial, error) {
	const done = searchOver("nothing is left to confirm")
	if err := h.prepare(); err != nil {
		return lode.Trial{}, err
	}
	best, err := h.optimizer.Best(ctx)
	if errors.Is(err, lode.ErrNoResults) || errors.Is(err, lode.ErrInfeasible) || err == nil && h.isBaseline(best.Params) {
		return lode.Trial{}, done
	} else if err != nil {
		return lode.Trial{}, err
	}
	pairs, half := h.pairs(best.Params)
	trial := lode.Trial{Number: len(h.trials), State: lode.Pending, Params: best.Params, Policy: confirmWinnerPolicy}
	switch {
	case len(pairs) >= wanted:
		return lode.Trial{}, done
	case half == nil && len(pairs)%2 == 0, half != nil && half.Policy == confirmWinnerPolicy:
		trial.Params, trial.Policy = h.baseline, confirmBaselinePolicy
	}
	return trial, nil
}
