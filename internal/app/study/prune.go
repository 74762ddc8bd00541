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
	leadingShare = 0.25
)

// courses is how the complete trials went. It never changes, so a running trial may consult it.
type courses struct {
	objective lode.Objective
	curves    [][]runner.Interim
	finals    []float64
	// best is the lowest loss of a feasible trial, and +Inf without one.
	best float64
}

// peer is a complete trial's value at some step, and how much that changed afterwards.
type peer struct{ value, change float64 }

func (h *history) courses() courses {
	c := courses{objective: h.objective(), best: math.Inf(1)}
	if h.progress.Best != nil {
		c.best = loss(c.objective, *h.progress.Best)
	}
	for _, trial := range h.trials {
		if curve := h.curves[trial.Number]; len(curve) > 0 && h.isMeasured(trial) && !isConfirmation(trial) {
			c.curves, c.finals = append(c.curves, curve), append(c.finals, trial.Results[c.objective.Name])
		}
	}
	return c
}

// peers returns the trials that had reported by a report's step and went on from it, the nearest in value first.
func (c courses) peers(report runner.Interim) (peers []peer) {
	for i, curve := range c.curves {
		later := sort.Search(len(curve), func(j int) bool { return curve[j].Step > report.Step })
		if later > 0 && later < len(curve) {
			peers = append(peers, peer{curve[later-1].Value, c.finals[i] - curve[later-1].Value})
		}
	}
	slices.SortStableFunc(peers, func(a, b peer) int {
		return cmp.Compare(math.Abs(a.value-report.Value), math.Abs(b.value-report.Value))
	})
	return peers
}

// hopeless reports whether a trial trails the leaders at its step, and would not become the best
// by going on as any of its nearest peers did. So a slow start is spared once one has paid off.
func (c courses) hopeless(report runner.Interim) bool {
	peers, ahead := c.peers(report), 0
	for _, p := range peers {
		if loss(c.objective, p.value) < loss(c.objective, report.Value) {
			ahead++
		}
	}
	return len(peers) >= fewestPeers && float64(ahead) > leadingShare*float64(len(peers)) &&
		!slices.ContainsFunc(peers[:fewestPeers], func(p peer) bool { return loss(c.objective, report.Value+p.change) <= c.best })
}

// estimate returns the final value of a trial that had gone on from a report as its nearest peers
// did on average. A guess must not outshine the measured best, so one that would is not made.
func (c courses) estimate(report runner.Interim) (final float64, known bool) {
	peers := c.peers(report)
	peers = peers[:min(len(peers), fewestPeers)]
	final = report.Value
	for _, p := range peers {
		final += p.change / float64(len(peers))
	}
	return final, len(peers) > 0 && loss(c.objective, final) > c.best
}

// forEngine returns a pruned trial with an estimate in place of its results, which goes nowhere
// but to the optimiser. With no estimate it steers the search away as a failure does.
func (c courses) forEngine(trial lode.Trial, curve []runner.Interim) lode.Trial {
	trial.State, trial.Results = lode.Failed, nil
	if len(curve) > 0 {
		if final, known := c.estimate(curve[len(curve)-1]); known {
			trial.State, trial.Results = lode.Pruned, lode.Results{c.objective.Name: final}
		}
	}
	return trial
}
