package report

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/expr"
)

// limit is a value that a constraint sets on the result at some place in a History's.
type limit struct {
	Result int     `json:"result"`
	Value  float64 `json:"value"`
}

// readConstraints sets Limits and Restricted.
func (h *History) readConstraints() error {
	results := h.Results[:h.Modeled]
	for _, text := range h.Constraints {
		syntax, err := expr.Parse(text)
		if err != nil {
			return err
		}
		result := slices.Index(results, syntax.Mentions()[0].Text)
		if result < 0 {
			h.Restricted = true
			continue
		}
		clause, err := syntax.Compile(expr.Scope{Names: results[result : result+1], Categories: [][]string{nil}})
		if err != nil {
			return err
		}
		low, high, _ := clause.Interval()
		for _, bound := range []float64{low, high} {
			if !math.IsInf(bound, 0) {
				h.Limits = append(h.Limits, limit{result, bound})
			}
		}
	}
	return nil
}
