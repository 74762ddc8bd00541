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

// limitsOf reads the bounds that a study's constraints set on some results.
func limitsOf(constraints, results []string) (limits []limit, err error) {
	for _, text := range constraints {
		syntax, err := expr.Parse(text)
		if err != nil {
			return nil, err
		}
		result := slices.Index(results, syntax.Mentions()[0].Text)
		if result < 0 {
			continue
		}
		clause, err := syntax.Compile(expr.Scope{Names: results[result : result+1], Categories: [][]string{nil}})
		if err != nil {
			return nil, err
		}
		low, high, _ := clause.Interval()
		for _, bound := range []float64{low, high} {
			if !math.IsInf(bound, 0) {
				limits = append(limits, limit{result, bound})
			}
		}
	}
	return limits, nil
}
