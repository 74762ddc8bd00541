package ledger

import (
	"fmt"
	"slices"

	"github.com/lode/lode/internal/spec"
)

// settingRuns holds the latest results of one setting on each workload, in the engine's order, or nil.
type settingRuns struct {
	results           []spec.Results
	measured          int
	failed, reference bool
}

// workloadRuns groups a study's runs by their settings.
type workloadRuns struct {
	settings map[string]*settingRuns
	// references holds the results of the first few settings to run each workload, which say how the workloads compare.
	references [][]spec.Results
	// counts holds how many settings have run each.
	counts []int
}

// averaged notes a trial on one workload. Once its settings could be recommended it returns their averages. If they have
// not run on all, that waits until every workload has been run by some setting: those left out might be the large ones.
func (g *workloadRuns) averaged(s *spec.Spec, t Trial) spec.Results {
	const referencesEach = 8
	workloads := s.Workloads()
	w := slices.IndexFunc(workloads, func(v spec.Value) bool { return v.String() == t.Params[s.Workload()].String() })
	if w < 0 {
		return nil
	}
	if g.settings == nil {
		g.settings, g.counts = map[string]*settingRuns{}, make([]int, len(workloads))
	}
	key := fmt.Sprintf("%q", s.Without(spec.Workload, t.Params)) // maps print in the order of their keys
	if g.settings[key] == nil {
		g.settings[key] = &settingRuns{results: make([]spec.Results, len(workloads))}
	}
	runs := g.settings[key]
	if runs.failed = runs.failed || t.State == Failed; t.State != Complete {
		return nil
	}
	if runs.results[w] == nil {
		runs.measured++
		if g.counts[w]++; g.counts[w] <= referencesEach && !runs.reference {
			runs.reference, g.references = true, append(g.references, runs.results)
		}
	}
	switch runs.results[w] = t.Results; {
	case runs.failed || runs.measured < s.EnoughWorkloads() || slices.Contains(g.counts, 0):
		return nil
	case runs.measured == len(workloads):
		return s.Averages(runs.results)
	default:
		return s.Averages(append([][]spec.Results{runs.results}, g.references...)...)
	}
}

// Averaged returns, for each trial after which its settings had run on enough workloads, those settings and their averages.
func Averaged(s *spec.Spec, trials []Trial) (averaged []Trial) {
	var runs workloadRuns
	for _, t := range trials {
		if !IsEvidence(t) {
			continue
		}
		if t.Results = runs.averaged(s, t); t.Results != nil {
			t.Params = s.Without(spec.Workload, t.Params)
			averaged = append(averaged, t)
		}
	}
	return averaged
}
