package report

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/spec"
)

// limit is a value that a constraint sets on the result at some place in a History's.
type limit struct {
	Result int     `json:"result"`
	Value  float64 `json:"value"`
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
