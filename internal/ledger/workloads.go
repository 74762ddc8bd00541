package ledger

import (
	"fmt"

	"github.com/lode/lode/internal/spec"
)

// settingRuns holds the latest results of one setting on each workload, by its spelling.
type settingRuns struct {
	results map[string]spec.Results
	failed  bool
}

// averaged notes a trial on one workload. Once its settings have a result on all, and have failed on none, it returns their averages.
func (b *bestSoFar) averaged(s *spec.Spec, t Trial) spec.Results {
	key := fmt.Sprintf("%q", s.Without(spec.Workload, t.Params)) // maps print in the order of their keys
	if b.settings == nil {
		b.settings = map[string]*settingRuns{}
	}
	if b.settings[key] == nil {
		b.settings[key] = &settingRuns{results: map[string]spec.Results{}}
	}
	runs := b.settings[key]
	if runs.failed = runs.failed || t.State == Failed; runs.failed || t.State != Complete {
		return nil
	}
	runs.results[t.Params[s.Workload()].String()] = t.Results
	var each []spec.Results
	for _, workload := range s.Workloads() {
		results, found := runs.results[workload.String()]
		if !found {
			return nil
		}
		each = append(each, results)
	}
	return s.Averages(each)
}

// Averaged returns, for each trial that gave its settings a result on every workload, those settings and their averages.
func Averaged(s *spec.Spec, trials []Trial) (averaged []Trial) {
	var b bestSoFar
	for _, t := range trials {
		if !IsEvidence(t) {
			continue
		}
		if t.Results = b.averaged(s, t); t.Results != nil {
			t.Params = s.Without(spec.Workload, t.Params)
			averaged = append(averaged, t)
		}
	}
	return averaged
}
