package confirm

import (
	"maps"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// OnWorkload is the gains, by objective, on one workload.
type OnWorkload struct {
	Workload string
	Gains    map[string]Gain
}

// Worse returns the workloads on which the winner is worse than the baseline in some objective, beyond chance.
func (c Comparison) Worse() (workloads []string) {
	for _, on := range c.Workloads {
		for _, gain := range on.Gains {
			if gain.Upper < 0 {
				workloads = append(workloads, on.Workload)
				break
			}
		}
	}
	return workloads
}

// settings returns a point without its context and its workload.
func (d Design) settings(point lode.Params) lode.Params {
	if d.Roles == nil {
		return point
	}
	return d.Roles.Without(spec.Context, d.Roles.Without(spec.Workload, point))
}

// workloads returns what is to be added to the settings for each workload. A study with none has one, which adds nothing.
func (d Design) workloads() (each []lode.Params) {
	if d.Roles == nil || d.Roles.Workload() == "" {
		return []lode.Params{nil}
	}
	for _, workload := range d.Roles.Workloads() {
		each = append(each, lode.Params{d.Roles.Workload(): workload})
	}
	return each
}

// runOf returns the point at which some settings are run, on a workload and in a context.
func (d Design) runOf(settings, workload, context lode.Params) lode.Params {
	point := maps.Clone(d.settings(settings))
	maps.Copy(point, workload)
	maps.Copy(point, context)
	return point
}

func isOn(trial lode.Trial, workload lode.Params) bool {
	for name, value := range workload {
		if trial.Params[name] != value {
			return false
		}
	}
	return true
}

// rounds returns, for the first complete pair on each workload, then the second and so on, the pair of their averages.
func (d Design) rounds(byWorkload [][]pair) (rounds []pair) {
	for round := 0; ; round++ {
		var baseline, winner []lode.Results
		for _, pairs := range byWorkload {
			if round == len(pairs) {
				return rounds
			}
			baseline, winner = append(baseline, pairs[round].baseline.Results), append(winner, pairs[round].winner.Results)
		}
		rounds = append(rounds, pair{lode.Trial{Results: d.Roles.Averages(baseline)}, lode.Trial{Results: d.Roles.Averages(winner)}})
	}
}

// NextBaseline returns the trial by which the search tries the baseline, once on each workload, unless none is left.
func (d Design) NextBaseline(trials []lode.Trial, context lode.Params) (next lode.Trial, left bool) {
	for _, workload := range d.workloads() {
		tried := func(trial lode.Trial) bool { return isOn(trial, workload) && d.IsBaseline(trial.Params) }
		if d.Baseline != nil && !slices.ContainsFunc(trials, tried) {
			return ledger.Unplanned(ledger.Baseline, d.runOf(d.Baseline, workload, context)), true
		}
	}
	return next, false
}
