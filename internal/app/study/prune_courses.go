package study

import (
	"math"
	"sort"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
)

// paceShare is how much of the gain that a trial's own pace promises is believed: most curves level off.
const paceShare = 1.0 / 3

// course is how a trial stood at each report: where its best report so far did, as one bad report is often a spike.
type course struct {
	number    int
	standings []runner.Interim
	// final is a complete trial's result, or a pruned one's estimate once that is made.
	final float64
}

func (c course) last() runner.Interim { return c.standings[len(c.standings)-1] }

// reportsBy counts the reports up to a step.
func (c course) reportsBy(step float64) int {
	return sort.Search(len(c.standings), func(i int) bool { return c.standings[i].Step > step })
}

// spans reports whether the trial had reported by a step, and went on from it.
func (c course) spans(step float64) bool { return c.standings[0].Step <= step && step < c.last().Step }

// at returns the standing at a step, by which there must be a report.
func (c course) at(step float64) float64 { return c.standings[c.reportsBy(step)-1].Value }

// courses is how the trials went. It never changes, so a running trial may consult it.
type courses struct {
	objective        lode.Objective
	complete, pruned []course
	// best is the best final value of a feasible trial, if there is one.
	best *float64
}

func (h *history) courses() courses {
	c := courses{objective: h.objective(), best: h.progress.Best}
	for _, trial := range h.trials {
		switch curve := h.curves[trial.Number]; {
		case len(curve) == 0 || isConfirmation(trial):
		case h.isMeasured(trial):
			c.complete = append(c.complete, course{trial.Number, c.bestSoFar(nil, curve...), trial.Results[c.objective.Name]})
		case trial.State == lode.Pruned:
			c.pruned = append(c.pruned, course{number: trial.Number, standings: c.bestSoFar(nil, curve...)})
		}
	}
	return c
}

// bestSoFar appends to a trial's standings those after further reports.
func (c courses) bestSoFar(standings []runner.Interim, reports ...runner.Interim) []runner.Interim {
	for _, report := range reports {
		if last := len(standings) - 1; last >= 0 && Loss(c.objective, standings[last].Value) < Loss(c.objective, report.Value) {
			report.Value = standings[last].Value
		}
		standings = append(standings, report)
	}
	return standings
}

// stage says how far into a trial's work a step lies.
type stage struct {
	// By the step halfway, half as many reports had been made.
	step, halfway float64
	// done is the share of the work, and doublings how many times its growth since halfway has still to be repeated.
	done, doublings float64
}

// stageAt goes by the complete trial that had most left to do, of those that had made two reports by a step and went on from it.
func (c courses) stageAt(step float64) (s stage, known bool) {
	for _, peer := range c.complete {
		made, all := peer.reportsBy(step), float64(len(peer.standings))
		if done := float64(made) / all; made >= 2 && done < 1 && (!known || done < s.done) {
			half := made / 2
			s, known = stage{step, peer.standings[half-1].Step, done, -math.Log(done) / math.Log(float64(made)/float64(half))}, true
		}
	}
	return s, known
}

// outlook is what trials are compared by at a stage: the standing, carried on by paceShare of
// what is to come if each doubling of the work brings as much as the last did, which is a power law.
func (c courses) outlook(trial course, s stage) float64 {
	now := trial.at(s.step)
	if trial.last().Step < s.step || trial.reportsBy(s.halfway) == 0 {
		return now
	}
	return c.upToTarget(now, onward(now, trial.at(s.halfway), now, paceShare*s.doublings))
}

// upToTarget returns where a move ends, or the value to match if it passes that.
func (c courses) upToTarget(from, to float64) float64 {
	if target := c.objective.Match; target != nil && (from < *target) != (to < *target) {
		return *target
	}
	return to
}

// onward returns a value after some times the change from one value to another: by the same
// ratio if that is a fall towards 0, which a loss cannot pass, and otherwise by the same amount.
func onward(value, from, to, times float64) float64 {
	if 0 < to && to < from && value > 0 {
		return value * math.Pow(to/from, times)
	}
	return value + times*(to-from)
}
