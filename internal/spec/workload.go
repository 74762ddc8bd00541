package spec

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/transfer"
)

// mostWorkloads bounds the work of a suggestion, which draws results on all of them jointly.
const mostWorkloads = 100

// Workload returns the name of the parameter whose role that is, or "".
func (c *Codec) Workload() string {
	if k := slices.Index(c.roles, Workload); k >= 0 {
		return c.Names[k]
	}
	return ""
}

// Workloads returns that parameter's values, in the engine's order.
func (c *Codec) Workloads() (values []Value) {
	if k := slices.Index(c.roles, Workload); k >= 0 {
		for w := range c.Axes[k].Count() {
			values = append(values, c.value(k, c.Axes[k].Decode(c.Axes[k].At(w))))
		}
	}
	return values
}

// addWorkloads checks the workloads, if there are any, and tells the engine of them.
func (s *Spec) addWorkloads(r rules) error {
	average, k := propose.Average(cmp.Or(s.Options.Average, string(propose.Arithmetic))), slices.Index(s.roles, Workload)
	switch {
	case !slices.Contains([]propose.Average{propose.Arithmetic, propose.Geometric, propose.Worst}, average):
		return Place{"average"}.Errorf("must be arithmetic, geometric or worst, not %q", average)
	case k < 0 && s.Options.Average != "":
		return Place{"average"}.Errorf("is over workloads, and no parameter has `role: workload`")
	case k < 0:
		return nil
	}
	if err := s.checkWorkloads(k, r); err != nil {
		return err
	}
	s.Problem.Workloads = &propose.Workloads{Axis: k, Average: average}
	for _, outcome := range s.Outcomes {
		s.Problem.Workloads.Signs = append(s.Problem.Workloads.Signs, outcome.Sign())
	}
	return nil
}

func (s *Spec) checkWorkloads(k int, r rules) error {
	name := s.Names[k]
	if count := s.Axes[k].Count(); count < 2 || count > mostWorkloads {
		return Place{"parameters", name}.Errorf("must list from 2 to %d workloads, as in {values: [logs.tar, photos.tar]}", mostWorkloads)
	}
	for j, role := range s.roles {
		switch at := (Place{"parameters", s.Names[j], "role"}); {
		case j == k || role == "":
		case role == Workload:
			return at.Errorf("%q holds the workloads already; list each combination as one of its values", name)
		default:
			return at.Errorf("a %s cannot be combined with workloads: the runs of one setting would not be comparable", role)
		}
	}
	const everywhere = "names the workload, but a setting is the same on all of them"
	for i, clause := range r.clauses {
		if slices.Contains(clause.Uses, k) {
			return r.places[i].Errorf(everywhere)
		}
	}
	for _, condition := range r.conditions {
		if slices.Contains(condition.When.Uses, k) {
			return Place{"parameters", s.Names[condition.Axis], "when"}.Errorf(everywhere)
		}
	}
	if s.Options.Prune != "" {
		return Place{"prune"}.Errorf("cannot be combined with workloads, whose learning curves do not compare; a poor setting is dropped between workloads instead")
	}
	if s.Problem.Model.InOwnUnits() {
		return Place{"model"}.Errorf("a mean, signal or noise is in one workload's units, and there are several; give noise as a result that ends in _se")
	}
	return nil
}

// Averages returns what the first of some settings is judged by, from each one's results on each workload.
// The others say how the workloads compare, which matters only if it has not run on all.
func (s *Spec) Averages(settings ...[]Results) Results {
	averages := Results{}
	for o, outcome := range s.Outcomes {
		readings := make([][]float64, len(settings))
		for i, each := range settings {
			for _, results := range each {
				value, measured := results[outcome.Name]
				if !measured {
					value = math.NaN()
				}
				readings[i] = append(readings[i], outcome.Sign()*value)
			}
		}
		if average := s.Problem.AveragesOf(o, readings)[0]; !math.IsNaN(average) {
			averages[outcome.Name] = 0 + outcome.Sign()*average // 0 + x is never -0
		}
	}
	return averages
}

// EnoughWorkloads returns on how many a setting must have run to be recommended.
func (s *Spec) EnoughWorkloads() int {
	return min(s.Axes[s.Problem.Workloads.Axis].Count(), propose.EnoughWorkloads)
}

// averageEarlier turns an earlier study's runs of the o-th outcome into one result for each setting, if it has workloads,
// which need not be today's. Its ranks would otherwise tell the small workloads from the large, and little else.
func (s *Spec) averageEarlier(o int, runs transfer.Study) (settings transfer.Study) {
	if s.Problem.Workloads == nil {
		return runs
	}
	k, columns, rows := s.Problem.Workloads.Axis, map[float64]int{}, map[string]int{}
	for _, x := range runs.X {
		if _, seen := columns[x[k]]; !seen && len(columns) < mostWorkloads {
			columns[x[k]] = len(columns)
		}
	}
	var readings, counts [][]float64
	for i, x := range runs.X {
		w, kept := columns[x[k]]
		if !kept {
			continue
		}
		x = slices.Clone(x)
		x[k] = s.Axes[k].At(0)
		row, seen := rows[space.Key(x)]
		if !seen {
			row, rows[space.Key(x)] = len(rows), len(rows)
			settings.X, settings.Y = append(settings.X, x), append(settings.Y, 0)
			readings, counts = append(readings, make([]float64, len(columns))), append(counts, make([]float64, len(columns)))
		}
		if math.IsInf(runs.Y[i], -1) { // A setting that fails on one workload is no use.
			settings.Y[row] = runs.Y[i]
		} else {
			readings[row][w], counts[row][w] = readings[row][w]+runs.Y[i], counts[row][w]+1
		}
	}
	for row := range readings {
		for w, count := range counts[row] {
			readings[row][w] /= count // NaN where there is none
		}
	}
	if len(readings) > 0 {
		for row, average := range s.Problem.AveragesOf(o, readings) {
			if settings.Y[row] == 0 {
				settings.Y[row] = average
			}
		}
	}
	return settings
}
