package prune

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/ledger"
)

const (
	// finishingShare of the trials may run to the end, and twice as many to half way, and so on, as in successive halving.
	finishingShare = 0.08
	// nearestPeers is how many complete trials, the nearest in value at a step, tell how a trial might go on.
	nearestPeers = 3
)

func (c curves) shouldPrune(reports []ledger.Interim) bool {
	trial := curve{best: c.bestSoFar(reports)}
	last := trial.last()
	s, known := c.stageAt(last.Step)
	return known && c.best != nil && !c.leads(trial, s) && !c.couldWin(last.Step, last.Value)
}

// leads reports whether a trial's forecast is among the best at a stage. Going by rank keeps some
// trials running to the end, so a wrong belief about how trials go on cannot last.
func (c curves) leads(trial curve, s stage) bool {
	others, own := slices.Concat(c.complete, c.pruned), ledger.Loss(c.objective, c.forecast(trial, s))
	ahead := 0.0
	for _, other := range others {
		if other.reportsBy(s.step) > 0 && ledger.Loss(c.objective, c.forecast(other, s)) < own {
			ahead++
		}
	}
	places := float64(len(others)) * finishingShare / s.done
	return ahead < places+0.5
}

// couldWin reports whether a trial would match the best if it stayed at its value, or went
// on from a step as the best did or as one of its nearest peers did.
func (c curves) couldWin(step, value float64) bool {
	wins := func(final float64) bool {
		return ledger.Loss(c.objective, c.upToTarget(value, final)) <= ledger.Loss(c.objective, *c.best)
	}
	peers := slices.DeleteFunc(slices.Clone(c.complete), func(peer curve) bool { return !peer.spans(step) })
	slices.SortStableFunc(peers, func(a, b curve) int {
		return cmp.Compare(math.Abs(a.at(step)-value), math.Abs(b.at(step)-value))
	})
	for i, peer := range peers {
		if (i < nearestPeers || peer.final == *c.best) && wins(extrapolate(value, peer.at(step), peer.final, 1)) {
			return true
		}
	}
	return wins(value)
}
