package report

import (
	"maps"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/spec"
)

// withTextCategories turns null, lists and mappings into the text of their JSON, since the pages' scripts take null for
// an inactive parameter and compare categories with ==. The model knows a category by that text, so it is the same.
func withTextCategories(s study.Snapshot) study.Snapshot {
	s.Space, s.Baseline = slices.Clone(s.Space), pointAsText(s.Baseline)
	for k, p := range s.Space {
		if slices.ContainsFunc(p.Values, spec.IsStructured) {
			s.Space[k].Values = slices.Clone(p.Values)
			for i, value := range p.Values {
				s.Space[k].Values[i] = asText(value)
			}
		}
	}
	for i, trial := range s.Trials {
		s.Trials[i].Params = pointAsText(trial.Params)
	}
	return s
}

func asText(value lode.Value) lode.Value {
	if spec.IsStructured(value) {
		return lode.Text(value.String())
	}
	return value
}

func pointAsText(point lode.Params) lode.Params {
	for name, value := range point {
		if spec.IsStructured(value) {
			point = maps.Clone(point)
			point[name] = asText(value)
		}
	}
	return point
}
