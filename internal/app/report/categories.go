package report

import (
	"cmp"
	"context"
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

// chooseCategories sets Parameters. Categories go in order of their prediction, the best first. Of too many, those
// drawn are the recommended one, the tried ones that are predicted to do best, and then those that were tried most.
func (a *analysis) chooseCategories(ctx context.Context) error {
	for k, axis := range a.axes {
		if !axis.Categorical || axis.Role == spec.Workload {
			continue
		}
		through, tried := a.activating(k), map[lode.Value]bool{}
		for _, trial := range a.complete {
			tried[trial.Params[axis.Name]] = true
		}
		own := through.Params[axis.Name]
		values := slices.DeleteFunc(slices.Clone(a.Space[k].Values), func(v lode.Value) bool { return !tried[v] && v != own && !slices.Contains(axis.Values, v) })
		points := make([]lode.Params, len(values))
		for i, value := range values {
			points[i] = with(through.Params, axis.Name, value)
		}
		means, err := a.means(ctx, points)
		if err != nil {
			return err
		}
		losses := map[lode.Value]float64{}
		for i, value := range values {
			losses[value] = a.loss(means[i].Of[a.modeled[0]])
		}
		byLoss := func(x, y lode.Value) int { return cmp.Compare(losses[x], losses[y]) }
		best := slices.DeleteFunc(slices.SortedStableFunc(slices.Values(values), byLoss), func(v lode.Value) bool { return !tried[v] })
		var drawn []lode.Value
		for _, value := range slices.Concat([]lode.Value{own}, best[:min(len(best), mostCategories/2)], axis.Values) {
			if _, listed := losses[value]; listed && len(drawn) < mostCategories && !slices.Contains(drawn, value) {
				drawn = append(drawn, value)
			}
		}
		if axis.Role == "" {
			slices.SortStableFunc(drawn, byLoss)
		} else { // A context is not chosen, so it keeps the study's order.
			drawn = slices.DeleteFunc(values, func(v lode.Value) bool { return !slices.Contains(drawn, v) })
		}
		a.axes[k].Values = drawn
	}
	a.Parameters = a.axes
	return nil
}
