package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/app/runner"
)

const (
	// finishingShare of the trials may run to the end, and twice as many to half way, and so on, as in successive halving.
	finishingShare = 0.08
	// nearestPeers is how many complete trials, the nearest in standing at a step, tell how a trial might go on.
	nearestPeers = 3
)

// judge returns the [runner.Attempt.Hopeless] of one attempt.
func (c courses) judge() func(runner.Interim) bool {
	var trial course
	return func(report runner.Interim) bool {
		trial.standings = c.bestSoFar(trial.standings, report)
		s, known := c.stageAt(report.Step)
		return known && c.best != nil && !c.leads(trial, s) && !c.couldWin(report.Step, trial.last().Value)
	}
}

// leads reports whether a trial's outlook is among the best at a stage. Going by rank keeps some
// trials running to the end, so a wrong belief about how trials go on cannot last.
func (c courses) leads(trial course, s stage) bool {
	others, own := slices.Concat(c.complete, c.pruned), Loss(c.objective, c.outlook(trial, s))
	ahead := 0.0
	for _, other := range others {
		if other.reportsBy(s.step) > 0 && Loss(c.objective, c.outlook(other, s)) < own {
			ahead++
		}
	}
	places := float64(len(others)) * finishingShare / s.done
	return ahead < places+0.5
}

// couldWin reports whether a trial would match the best if it stayed at its standing, or went
// on from a step as the best did or as one of its nearest peers did.
func (c courses) couldWin(step, standing float64) bool {
	wins := func(final float64) bool {
		return Loss(c.objective, c.upToTarget(standing, final)) <= Loss(c.objective, *c.best)
	}
	peers := slices.DeleteFunc(slices.Clone(c.complete), func(peer course) bool { return !peer.spans(step) })
	slices.SortStableFunc(peers, func(a, b course) int {
		return cmp.Compare(math.Abs(a.at(step)-standing), math.Abs(b.at(step)-standing))
	})
	for i, peer := range peers {
		if (i < nearestPeers || peer.final == *c.best) && wins(onward(standing, peer.at(step), peer.final, 1)) {
			return true
		}
	}
	return wins(standing)
}
