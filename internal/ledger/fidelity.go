package ledger

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/lode/lode/internal/spec"
)

// Spent returns how much of the budget the trials take up: one unit each, or with a fidelity their [Ledger.Shares].
func (l *Ledger) Spent(s *spec.Spec) float64 { return l.spent(s, true) }

func (l *Ledger) spent(s *spec.Spec, withOpen bool) float64 {
	f := s.Fidelities()
	switch {
	case f == nil && withOpen:
		return float64(l.counts.Spent())
	case f == nil:
		return float64(l.counts.Finished())
	}
	share, spent := l.Shares(s), 0.0
	for _, t := range l.trials {
		if !IsConfirmation(t) && !IsSetAside(t) && (withOpen || !IsOpen(t)) {
			spent += share(f.Of(t.Params))
		}
	}
	const digits = 1e9 // so that twenty twentieths are 1
	return math.Round(spent*digits) / digits
}

// Left returns how many more whole trials a budget allows.
func (l *Ledger) Left(s *spec.Spec, budget int) int { return budget - int(math.Ceil(l.Spent(s))) }

// Shares returns what a trial at a fidelity costs, as a share of one at the highest: the ratio of the two values.
//
// With a cost, it is the geometric mean of the ratio of the costs, over the settings that have run at both. Between
// such fidelities it is a power law, and beyond them in proportion to the value.
func (l *Ledger) Shares(s *spec.Spec) func(fidelity float64) float64 {
	const least = 1e-3 // so that a budget ends
	f, logShares := s.Fidelities(), l.logShares(s)
	known := slices.Sorted(maps.Keys(logShares))
	return func(fidelity float64) float64 {
		if fidelity <= 0 || len(known) == 1 {
			return max(fidelity/f.Highest, least)
		}
		i, _ := slices.BinarySearch(known, fidelity)
		below, above, power := known[max(i-1, 0)], known[min(i, len(known)-1)], 1.0
		if below < above {
			power = (logShares[above] - logShares[below]) / math.Log(above/below)
		}
		return max(math.Exp(logShares[above])*math.Pow(fidelity/above, power), least)
	}
}

// logShares returns the logarithms of the shares that have been measured, by fidelity. None is above that of the highest.
func (l *Ledger) logShares(s *spec.Spec) map[float64]float64 {
	f := s.Fidelities()
	means, counts := map[float64]float64{f.Highest: 0}, map[float64]float64{}
	if s.Options.Cost == "" {
		return means
	}
	whole := map[string]float64{}
	for _, atTop := range []bool{true, false} {
		for _, t := range l.trials {
			fidelity, cost := f.Of(t.Params), t.Results[s.Options.Cost]
			if t.State != Complete || cost <= 0 || fidelity <= 0 || atTop != (fidelity == f.Highest) {
				continue
			}
			key, _ := json.Marshal(s.Without(spec.Fidelity, t.Params))
			if atTop {
				whole[string(key)] = cost
			} else if full, paired := whole[string(key)]; paired && fidelity < f.Highest {
				counts[fidelity]++
				means[fidelity] += (min(math.Log(cost)-math.Log(full), 0) - means[fidelity]) / counts[fidelity]
			}
		}
	}
	return means
}
