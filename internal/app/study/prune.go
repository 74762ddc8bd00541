package study

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
)

const (
	// nearestPeers is how many complete trials, the nearest in value at a step, tell how a trial might go on.
	nearestPeers = 3
	// warmUpShare of a trial's reports, and the first alone, say too little to judge it by.
	warmUpShare = 0.07
)

// courses is how the complete trials went. It never changes, so a running trial may consult it.
//
// A trial stands at a step where its best report so far does: one bad report is often a spike.
type courses struct {
	objective lode.Objective
	standings [][]runner.Interim
	finals    []float64
	// best is the best final value of a feasible trial, if there is one.
	best *float64
}

// peer is a complete trial as it was after some of its reports.
type peer struct {
	standings []runner.Interim
	made      int
	final     float64
}

func (p peer) standing() float64 { return p.standings[p.made-1].Value }

// onward returns a value after some times the change from one value to another: by the same
// ratio if that is a fall towards 0, which a loss cannot pass, and otherwise by the same amount.
func onward(value, from, to, times float64) float64 {
	if 0 < to && to < from && value > 0 {
		return value * math.Pow(to/from, times)
	}
	return value + times*(to-from)
}

// reportsBy counts the reports up to a step.
func reportsBy(curve []runner.Interim, step float64) int {
	return sort.Search(len(curve), func(i int) bool { return curve[i].Step > step })
}

func (h *history) courses() courses {
	c := courses{objective: h.objective(), best: h.progress.Best}
	for _, trial := range h.trials {
		if curve := h.curves[trial.Number]; len(curve) > 0 && h.isMeasured(trial) && !isConfirmation(trial) {
			c.standings, c.finals = append(c.standings, c.bestSoFar(nil, curve...)), append(c.finals, trial.Results[c.objective.Name])
		}
	}
	return c
}

// bestSoFar appends to a trial's standings those after further reports.
func (c courses) bestSoFar(standings []runner.Interim, reports ...runner.Interim) []runner.Interim {
	for _, report := range reports {
		if last := len(standings) - 1; last >= 0 && loss(c.objective, standings[last].Value) < loss(c.objective, report.Value) {
			report.Value = standings[last].Value
		}
		standings = append(standings, report)
	}
	return standings
}

// peers returns the trials that had warmed up by a step and went on from it, the nearest in standing first.
func (c courses) peers(at runner.Interim) (peers []peer) {
	for i, standings := range c.standings {
		if made := reportsBy(standings, at.Step); float64(made) >= max(2, warmUpShare*float64(len(standings))) && made < len(standings) {
			peers = append(peers, peer{standings, made, c.finals[i]})
		}
	}
	slices.SortStableFunc(peers, func(a, b peer) int {
		return cmp.Compare(math.Abs(a.standing()-at.Value), math.Abs(b.standing()-at.Value))
	})
	return peers
}

// atOwnPace returns where a trial would end if each doubling of its work brought as much as
// the last did, which is a power law. A peer says how much work is left.
func atOwnPace(standings []runner.Interim, p peer) float64 {
	now, half := standings[len(standings)-1].Value, p.made/2
	then := reportsBy(standings, p.standings[half-1].Step)
	if then == 0 {
		return now
	}
	made := float64(p.made)
	return onward(now, standings[then-1].Value, now, math.Log(float64(len(p.standings))/made)/math.Log(made/float64(half)))
}

// judge returns the [runner.Attempt.Hopeless] of one attempt.
func (c courses) judge() func(runner.Interim) bool {
	var standings []runner.Interim
	return func(report runner.Interim) bool {
		standings = c.bestSoFar(standings, report)
		return c.hopeless(standings)
	}
}

// hopeless reports whether a trial would miss the best however it went on: at its own pace, as
// one of its nearest peers did, or as the best did. Its own pace spares a slow start that is like none before.
func (c courses) hopeless(standings []runner.Interim) bool {
	at := standings[len(standings)-1]
	peers := c.peers(at)
	if len(peers) == 0 || c.best == nil {
		return false
	}
	wins := func(final float64) bool {
		target := c.objective.Match
		return loss(c.objective, final) <= loss(c.objective, *c.best) || target != nil && (at.Value < *target) != (final < *target)
	}
	for i, p := range peers {
		if (i < nearestPeers || p.final == *c.best) && wins(onward(at.Value, p.standing(), p.final, 1)) {
			return false
		}
	}
	return !wins(at.Value) && !wins(atOwnPace(standings, peers[0]))
}

// estimate returns a trial's final value: halfway between where its own pace leads, and the mean of where
// those of its nearest peers do. A guess must not outshine the measured best, so it stops there.
func (c courses) estimate(standings []runner.Interim) (final float64, known bool) {
	at := standings[len(standings)-1]
	peers := c.peers(at)
	if len(peers) == 0 {
		return 0, false
	}
	peers, final = peers[:min(len(peers), nearestPeers)], atOwnPace(standings, peers[0])/2
	for _, p := range peers {
		final += onward(at.Value, p.standing(), p.final, 1) / float64(2*len(peers))
	}
	if c.best != nil && loss(c.objective, final) < loss(c.objective, *c.best) {
		return *c.best, true
	}
	return final, true
}

// forEngine returns a pruned trial with an estimate in place of its results, which goes nowhere
// but to the optimiser. With no estimate it steers the search away as a failure does.
func (c courses) forEngine(trial lode.Trial, curve []runner.Interim) lode.Trial {
	trial.State, trial.Results = lode.Failed, nil
	if len(curve) > 0 {
		if final, known := c.estimate(c.bestSoFar(nil, curve...)); known {
			trial.State, trial.Results = lode.Pruned, lode.Results{c.objective.Name: final}
		}
	}
	return trial
}
