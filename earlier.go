package lode

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
	"github.com/lode/lode/internal/transfer"
)

// Earlier is a study of a related task, for [Options.LearnFrom]: a Name, and Trials that yields
// each point with its results. [EarlierStudy] makes one of trials. See [spec.Earlier] for each field.
type Earlier = spec.Earlier

// EarlierStudy returns some trials as a study to learn from. They must not change afterwards.
// Those that failed or were pruned rank below the complete ones, and the rest are passed over.
func EarlierStudy(name string, trials []Trial) Earlier {
	worst := Results{}
	for _, trial := range trials {
		for result := range trial.Results {
			worst[result] = math.NaN()
		}
	}
	return Earlier{Name: name, Trials: func(yield func(Params, Results) bool) {
		for _, trial := range trials {
			results := trial.Results
			if trial.State == Failed || trial.State == Pruned {
				results = worst
			}
			if ledger.IsEvidence(trial) && !ledger.IsOpen(trial) && !yield(trial.Params, results) {
				return
			}
		}
	}}
}

// FitEarlier says how far the results so far bear out an earlier study, on one result.
type FitEarlier struct {
	Name   string `json:"name"`
	Result string `json:"result"`
	// Trials counts those of the earlier study that rank the result.
	Trials int `json:"trials"`
	// Trust is the probability that it ranks settings as the new results do. It starts at 0.7.
	Trust float64 `json:"trust"`
	// Verdict is "agrees", "unrelated", "opposite" for one that ranks them backwards, or "undecided".
	Verdict string `json:"verdict"`
	// Weight is its share of what the model takes from all of them, and is below 0 if it is read backwards.
	// Studies that say the same share a weight. The sizes sum to less than 1 when together they explain little.
	Weight float64 `json:"weight"`
	// Lacks names the parameters that it says nothing of, as they did not vary in it.
	Lacks []string `json:"lacks,omitempty"`
}

func (o *Optimizer) describeEarlier(ctx context.Context, proposer *propose.Proposer) (described []FitEarlier, err error) {
	for i, lessons := range o.known.Lessons {
		trusts, err := proposer.Trust(ctx, i)
		if err != nil {
			return nil, err
		}
		for j, trust := range trusts {
			described = append(described, FitEarlier{
				Name: lessons[j].Name, Result: o.spec.Outcomes[i].Name, Trials: lessons[j].Results, Lacks: slices.Clone(lessons[j].Lacks),
				Trust: trust.Agrees, Verdict: verdictOn(trust), Weight: trust.Weight,
			})
		}
	}
	return described, nil
}

func verdictOn(trust transfer.Trust) string {
	const sure, likely = 0.9, 0.7
	switch {
	case trust.Agrees >= sure:
		return "agrees"
	case trust.Opposes >= likely:
		return "opposite"
	case trust.Agrees <= 1-likely:
		return "unrelated"
	default:
		return "undecided"
	}
}
