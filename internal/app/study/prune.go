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
	// fewestPeers is how many complete trials must have gone on from a step before any is pruned
	// there, and how many of them, the nearest in value, tell how a trial might go on.
	fewestPeers = 3
	// leadingShare of the complete trials, the best at a step, are the company in which a trial is safe.
	leadingShare = 0.1
	// warmUpShare of a trial's reports say too little to judge it by.
	warmUpShare = 0.07
)

// courses is how the complete trials went. It never changes, so a running trial may consult it.
//
// A trial stands at a step where its best report so far does: one bad report is often a spike.
type courses struct {
	objective lode.Objective
	standings [][]runner.Interim
	finals    []float64
	// best is the lowest loss of a feasible trial, and +Inf without one.
	best float64
}

// peer is where a complete trial stood at some step, and its final value.
type peer struct{ standing, final float64 }

// onward returns where a trial would end if it went on as the peer did: by the same ratio
// if that is a fall towards 0, which a loss cannot pass, and otherwise by the same amount.
func (p peer) onward(standing float64) float64 {
	if 0 < p.final && p.final < p.standing && standing > 0 {
		return standing * p.final / p.standing
	}
	return standing + p.final - p.standing
}

func (h *history) courses() courses {
	c := courses{objective: h.objective(), best: math.Inf(1)}
	if h.progress.Best != nil {
		c.best = loss(c.objective, *h.progress.Best)
	}
	for _, trial := range h.trials {
		if curve := h.curves[trial.Number]; len(curve) > 0 && h.isMeasured(trial) && !isConfirmation(trial) {
			c.standings, c.finals = append(c.standings, c.bestSoFar(curve)), append(c.finals, trial.Results[c.objective.Name])
		}
	}
	return c
}

func (c courses) bestSoFar(curve []runner.Interim) []runner.Interim {
	standings := slices.Clone(curve)
	for i := 1; i < len(standings); i++ {
		if loss(c.objective, standings[i-1].Value) < loss(c.objective, standings[i].Value) {
			standings[i].Value = standings[i-1].Value
		}
	}
	return standings
}

// peers returns the trials that had warmed up by a step and went on from it, the nearest in standing first.
func (c courses) peers(at runner.Interim) (peers []peer) {
	for i, standings := range c.standings {
		made := sort.Search(len(standings), func(j int) bool { return standings[j].Step > at.Step })
		if float64(made) >= warmUpShare*float64(len(standings)) && made < len(standings) {
			peers = append(peers, peer{standings[made-1].Value, c.finals[i]})
		}
	}
	slices.SortStableFunc(peers, func(a, b peer) int {
		return cmp.Compare(math.Abs(a.standing-at.Value), math.Abs(b.standing-at.Value))
	})
	return peers
}

// judge returns the [runner.Attempt.Hopeless] of one attempt.
func (c courses) judge() func(runner.Interim) bool {
	var standing []runner.Interim
	return func(report runner.Interim) bool {
		standing = c.bestSoFar(append(standing, report))[len(standing):]
		return c.hopeless(standing[0])
	}
}

// hopeless reports whether a trial trails the leaders at its step, and would not become the best
// by going on as any of its nearest peers did. So a slow start is spared once one has paid off.
func (c courses) hopeless(at runner.Interim) bool {
	peers, ahead := c.peers(at), 0
	for _, p := range peers {
		if loss(c.objective, p.standing) < loss(c.objective, at.Value) {
			ahead++
		}
	}
	return len(peers) >= fewestPeers && float64(ahead) > leadingShare*float64(len(peers)) &&
		!slices.ContainsFunc(peers[:fewestPeers], func(p peer) bool { return loss(c.objective, p.onward(at.Value)) <= c.best })
}

// estimate returns the mean final value of a trial that had gone on as each of its nearest peers
// did. A guess must not outshine the measured best, so one that would is not made.
func (c courses) estimate(at runner.Interim) (final float64, known bool) {
	peers := c.peers(at)
	peers = peers[:min(len(peers), fewestPeers)]
	for _, p := range peers {
		final += p.onward(at.Value) / float64(len(peers))
	}
	return final, len(peers) > 0 && (loss(c.objective, final) > c.best || math.IsInf(c.best, 1))
}

// forEngine returns a pruned trial with an estimate in place of its results, which goes nowhere
// but to the optimiser. With no estimate it steers the search away as a failure does.
func (c courses) forEngine(trial lode.Trial, curve []runner.Interim) lode.Trial {
	trial.State, trial.Results = lode.Failed, nil
	if len(curve) > 0 {
		if final, known := c.estimate(c.bestSoFar(curve)[len(curve)-1]); known {
			trial.State, trial.Results = lode.Pruned, lode.Results{c.objective.Name: final}
		}
	}
	return trial
}
