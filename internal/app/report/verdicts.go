package report

import (
	"fmt"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// judgement is a plain answer with its grounds.
type judgement struct {
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
}

func (a *analysis) explainNoResults() *judgement {
	counts := map[lode.State]int{}
	for _, trial := range a.Trials {
		counts[trial.State]++
	}
	switch {
	case len(a.Trials) == 0:
		return &judgement{"No trials yet", "There is nothing to recommend until the first has a result."}
	case counts[lode.Complete] > 0 && a.Spec.Workload() != "":
		return &judgement{"Nothing has run on every workload", "Settings are recommended once they have a result on each, and lie within today's bounds."}
	case counts[lode.Complete] > 0:
		return &judgement{"No usable result", "No complete trial both lies within today's bounds and has a result for every objective."}
	case counts[lode.Failed] > 0:
		return &judgement{"Only failures so far", "No trial has given a result, so there is nothing to recommend. The commonest reasons:"}
	default:
		return &judgement{"No results yet", "There is nothing to recommend until a trial is complete."}
	}
}

// loss is lower for a better value of the first objective.
func (a *analysis) loss(value float64) float64 { return ledger.Loss(a.Options.Objectives[0], value) }

func (a *analysis) readLoss(trial lode.Trial) float64 { return a.loss(trial.Results[a.modeled[0]]) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
