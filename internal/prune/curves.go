package prune

import (
	"math"
	"slices"
	"sort"

	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// paceShare is how much of the gain that a trial's own pace promises is believed: most curves level off.
const paceShare = 1.0 / 3

// curve is a learning curve, smoothed: its best report so far at each step, as one bad report is often a spike.
type curve struct {
	number int
	best   []ledger.Interim
	// final is a complete trial's result, or a pruned one's estimate once that is made.
	final float64
}

func (c curve) last() ledger.Interim { return c.best[len(c.best)-1] }

// reportsBy counts the reports up to a step.
func (c curve) reportsBy(step float64) int {
	return sort.Search(len(c.best), func(i int) bool { return c.best[i].Step > step })
}

// spans reports whether the trial had reported by a step, and went on from it.
func (c curve) spans(step float64) bool { return c.best[0].Step <= step && step < c.last().Step }

// at returns the value at a step, by which there must be a report.
func (c curve) at(step float64) float64 { return c.best[c.reportsBy(step)-1].Value }

// curves holds those of the finished trials.
type curves struct {
	objective        spec.Objective
	complete, pruned []curve
	// best is the best final value of a feasible trial, if there is one.
	best *float64
}

// bestSoFar returns the best report up to each step.
func (c curves) bestSoFar(reports []ledger.Interim) []ledger.Interim {
	best := slices.Clone(reports)
	for i := 1; i < len(best); i++ {
		if ledger.Loss(c.objective, best[i-1].Value) < ledger.Loss(c.objective, best[i].Value) {
			best[i].Value = best[i-1].Value
		}
	}
	return best
}

// stage says how far into a trial's work a step lies.
type stage struct {
	// By the step halfway, half as many reports had been made.
	step, halfway float64
	// done is the share of the work, and doublings how many times its growth since halfway has still to be repeated.
	done, doublings float64
}

// stageAt goes by the complete trial that had most left to do, of those that had made two reports by a step and went on from it.
func (c curves) stageAt(step float64) (s stage, known bool) {
	for _, peer := range c.complete {
		made, all := peer.reportsBy(step), float64(len(peer.best))
		if done := float64(made) / all; made >= 2 && done < 1 && (!known || done < s.done) {
			half := made / 2
			s, known = stage{step, peer.best[half-1].Step, done, -math.Log(done) / math.Log(float64(made)/float64(half))}, true
		}
	}
	return s, known
}

// forecast is what trials are compared by at a stage: the value, carried on by paceShare of
// what is to come if each doubling of the work brings as much as the last did, which is a power law.
func (c curves) forecast(trial curve, s stage) float64 {
	now := trial.at(s.step)
	if trial.last().Step < s.step || trial.reportsBy(s.halfway) == 0 {
		return now
	}
	return c.upToTarget(now, extrapolate(now, trial.at(s.halfway), now, paceShare*s.doublings))
}

// upToTarget returns where a move ends, or the value to match if it passes that.
func (c curves) upToTarget(from, to float64) float64 {
	if target := c.objective.Match; target != nil && (from < *target) != (to < *target) {
		return *target
	}
	return to
}

// extrapolate returns a value after some times the change from one value to another: by the same
// ratio if that is a fall towards 0, which a loss cannot pass, and otherwise by the same amount.
func extrapolate(value, from, to, times float64) float64 {
	if 0 < to && to < from && value > 0 {
		return value * math.Pow(to/from, times)
	}
	return value + times*(to-from)
}
