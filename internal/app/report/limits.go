package report

import (
	"math"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// limit is a value that a constraint sets on the result at some place in a History's.
type limit struct {
	Result int     `json:"result"`
	Value  float64 `json:"value"`
}

// unmeasured returns the constrained results that a trial lacks. Settings that were not tried, or are averages over trials, lack none.
func (s Subject) unmeasured(trial lode.Trial) (names []string) {
	for _, l := range s.Spec.Limits {
		if _, measured := trial.Results[l.Result]; !measured && trial.Number >= 0 && trial.Workloads == nil && !slices.Contains(names, l.Result) {
			names = append(names, l.Result)
		}
	}
	return names
}

// addLimits sets Limits and Restricted.
func (h *History) addLimits(limits []spec.Limit) {
	h.Restricted = len(h.Constraints) > len(limits)
	for _, l := range limits {
		for _, bound := range []float64{l.Low, l.High} {
			if !math.IsInf(bound, 0) {
				h.Limits = append(h.Limits, limit{slices.Index(h.Results, l.Result), bound})
			}
		}
	}
}
