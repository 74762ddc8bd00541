package spec

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/expr"
)

// Derived is a result that a formula gives.
type Derived struct {
	Name string
	// Needs names the measured results that it depends on. With none it is known exactly, before any trial.
	Needs []string

	formula expr.Formula
}

// formulas are the derived results. Their variables are the parameters, and then the measured results that they name.
type formulas struct {
	derived  []Derived
	measured []string
}

func readFormulas(texts map[string]string, c *Codec) (f formulas, err error) {
	if len(texts) > mostResults {
		return f, Place{"derived"}.Errorf("are more than the limit of %d", mostResults)
	}
	scope, waiting, syntaxes := c.scope(), slices.Sorted(maps.Keys(texts)), map[string]*expr.Syntax{}
	var named []Outcome
	for _, name := range waiting {
		at := Place{"derived", name}
		if err := c.checkResultName(at, name, named); err != nil {
			return f, err
		}
		named = append(named, Outcome{Objective: Objective{Name: name}})
		if syntaxes[name], err = expr.Parse(texts[name]); err != nil {
			return f, at.Errorf("%v", err)
		}
		for _, mention := range syntaxes[name].Mentions() {
			if _, derived := texts[mention.Text]; derived || slices.Contains(scope.Names, mention.Text) || scope.IsCategory(mention.Text) {
				continue
			}
			if mistake := misspelt(mention, slices.Concat(c.Names, waiting)); mistake != nil {
				return f, at.Errorf("%v", mistake)
			}
			f.measured = append(f.measured, mention.Text)
			scope.Names, scope.Categories = append(scope.Names, mention.Text), append(scope.Categories, nil)
		}
	}
	scope.Formulas = map[string]expr.Formula{}
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(name string) bool {
			return !slices.ContainsFunc(syntaxes[name].Mentions(), func(m expr.Name) bool { return slices.Contains(waiting, m.Text) })
		})
		if i < 0 {
			return f, Place{"derived", waiting[0]}.Errorf("leads into a circle of formulas that depend on each other")
		}
		d := Derived{Name: waiting[i]}
		if d.formula, err = syntaxes[d.Name].Formula(scope); err != nil {
			return f, Place{"derived", d.Name}.Errorf("%v", err)
		}
		for _, k := range d.formula.Uses {
			if k >= len(c.Names) {
				d.Needs = append(d.Needs, scope.Names[k])
			}
		}
		scope.Formulas[d.Name], f.derived, waiting = d.formula, append(f.derived, d), slices.Delete(waiting, i, i+1)
	}
	return f, nil
}

// exact returns the formulas on parameters alone.
func (f formulas) exact() map[string]expr.Formula {
	exact := map[string]expr.Formula{}
	for _, d := range f.derived {
		if d.Needs == nil {
			exact[d.Name] = d.formula
		}
	}
	return exact
}

// exactAt returns a result times a factor, as a function of the coordinates, or nil unless parameters alone give it.
func (s *Spec) exactAt(name string, factor float64) func(x []float64) float64 {
	formula, exact := s.formulas.exact()[name]
	if !exact {
		return nil
	}
	return func(x []float64) float64 {
		values := s.values(x)
		for k, off := range s.Region.Inactive(x) {
			if off {
				values[k] = math.NaN()
			}
		}
		return factor * formula.At(values)
	}
}

// addFormulas tells the engine which results it need not learn.
func (s *Spec) addFormulas() error {
	problem := &s.Problem
	problem.Formula, problem.CostFormula = s.exactAt(s.Outcomes[0].Name, s.Outcomes[0].Sign()), s.exactAt(s.Options.Cost, 1)
	for i, other := range s.Outcomes[1:] {
		problem.Others[i].Formula = s.exactAt(other.Name, other.Sign())
	}
	for _, name := range s.ResultNames() {
		if i := slices.IndexFunc(s.Derived(), func(d Derived) bool { return d.Name != name && strings.EqualFold(d.Name, name) }); i >= 0 {
			return Place{"derived", s.Derived()[i].Name}.Errorf("differs from the result %q in letter case alone", name)
		}
	}
	if name := s.Outcomes[0].Name; s.Options.Prune != "" && slices.ContainsFunc(s.Derived(), func(d Derived) bool { return d.Name == name }) {
		return Place{"prune"}.Errorf("follows an objective that a trial reports on its way, and %q is derived", name)
	}
	if required, _ := s.Measured(); len(required) == 0 {
		return s.Outcomes[0].key().Errorf("%q follows from the parameters alone, and no constraint names a measured result, so a trial would measure nothing", s.Outcomes[0].Name)
	}
	return nil
}

// Derived returns the results that formulas give, each after those that it names.
func (s *Spec) Derived() []Derived { return s.formulas.derived }

// Measured returns the results that a trial must report in order to be complete, and the others that the
// study goes by. They are its ResultNames, with each derived one replaced by those that it needs.
func (s *Spec) Measured() (required, others []string) {
	for i, name := range s.ResultNames() {
		needs := []string{name}
		if j := slices.IndexFunc(s.Derived(), func(d Derived) bool { return d.Name == name }); j >= 0 {
			needs = s.Derived()[j].Needs
		}
		for _, need := range needs {
			switch {
			case slices.Contains(required, need) || slices.Contains(others, need):
			case i < len(s.Outcomes) && (s.Outcomes[i].Optimized || len(required) == 0):
				required = append(required, need)
			default:
				others = append(others, need)
			}
		}
	}
	for _, input := range s.formulas.measured {
		if !slices.Contains(required, input) && !slices.Contains(others, input) {
			others = append(others, input)
		}
	}
	return required, others
}

// Derive returns a trial's results with each derived one worked out afresh, in place of any value that it had. One that
// lacks a result or a parameter is left out. So are all while nothing is measured, for such a trial is still pending.
func (s *Spec) Derive(params Params, results Results) Results {
	if len(s.Derived()) == 0 {
		return results
	}
	results = maps.Clone(results)
	for _, d := range s.Derived() {
		delete(results, d.Name)
	}
	if required, _ := s.Measured(); slices.ContainsFunc(required, func(name string) bool { _, found := results[name]; return !found }) {
		return results
	}
	maps.Copy(results, s.Evaluate(params, results))
	return results
}

// Evaluate returns the derived results that a point and some measured results decide. One that needs a result that is not finite is NaN.
func (s *Spec) Evaluate(params Params, results Results) Results {
	if len(s.Derived()) == 0 {
		return nil
	}
	x, derived := make([]float64, len(s.Names)), Results{}
	if _, err := s.Encode(nil, x, params); err != nil {
		return nil
	}
	inactive, values := s.Region.Inactive(x), make([]float64, len(x), len(x)+len(s.formulas.measured))
	known := make([]bool, len(x), cap(values))
	for k, name := range s.Names {
		value, given := params[name]
		if values[k], known[k] = s.number(k, value), given; inactive != nil && inactive[k] {
			values[k], known[k] = math.NaN(), true
		}
	}
	for _, name := range s.formulas.measured {
		value, measured := results[name]
		values, known = append(values, value), append(known, measured)
	}
	for _, d := range s.Derived() {
		switch {
		case slices.ContainsFunc(d.formula.Uses, func(k int) bool { return !known[k] }):
		case slices.ContainsFunc(d.Needs, func(name string) bool { return !isFinite(results[name]) }):
			derived[d.Name] = math.NaN()
		default:
			// To 15 digits, so that 0.1 + 0.2 is 0.3. And -0 + 0 is 0.
			derived[d.Name], _ = strconv.ParseFloat(strconv.FormatFloat(d.formula.At(values)+0, 'g', 15, 64), 64)
		}
	}
	return derived
}
