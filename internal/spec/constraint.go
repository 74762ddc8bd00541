package spec

import (
	"maps"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"

	"github.com/lode/lode/internal/expr"
	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/spell"
)

const mostConstraints = 1000

// Limit is a constraint that bounds a measured result.
type Limit struct {
	// Text is the constraint as it was written.
	Text, Result string
	// Low and High are infinite where there is no bound.
	Low, High float64

	at     Place
	clause expr.Clause
}

// Holds reports whether the results have a reading that meets the limit. What is probably feasible is the model's business.
func (l Limit) Holds(results Results, texts map[string]string) bool {
	r, measured := reading.Of(results, texts, l.Result)
	if r.Kind != reading.Exact {
		return r.Within(l.Low, l.High)
	}
	return measured && l.clause.At(expr.Point{Values: []float64{r.Value}, Inactive: []bool{false}}).Holds
}

// rules are what the constraints and the parameters' conditions say.
type rules struct {
	clauses    []expr.Clause
	places     []Place // of the clauses
	conditions []region.Condition
	limits     []Limit
}

// scope gives expressions the parameters.
func (c *Codec) scope() expr.Scope {
	scope := expr.Scope{Names: slices.Clip(c.Names), Categories: make([][]string, len(c.Names))}
	for k, values := range c.categories {
		for _, value := range values {
			scope.Categories[k] = append(scope.Categories[k], value.String())
		}
	}
	return scope
}

// misspelt returns the mistake, or nil, of a name that would be taken for a result's but is all but one of the known names.
// Short names, such as c1 and x1, are alike by chance. Backticks say that a name is meant.
func misspelt(name expr.Name, known []string) *expr.Mistake {
	const long = 5
	if _, edits := spell.Nearest(name.Text, known); edits == 0 || edits == 1 && utf8.RuneCountInString(name.Text) >= long && !name.Quoted {
		return &expr.Mistake{Position: name.Position, Reason: name.Unknown(known).Reason + " A result of that name stands in backticks"}
	}
	return nil
}

// readRules reads the conditions and the constraints. In those, a result that is known exactly stands for its formula.
func readRules(s Space, constraints []string, c *Codec, exact map[string]expr.Formula) (r rules, err error) {
	if len(constraints) > mostConstraints {
		return r, Place{"constraints"}.Errorf("are more than the limit of %d", mostConstraints)
	}
	scope := c.scope()
	if r.conditions, err = readConditions(s, scope); err != nil {
		return r, err
	}
	scope.IfInactive, scope.Formulas = true, exact
	for i, text := range constraints {
		at := Place{"constraints", strconv.Itoa(i)}
		if err := r.add(at, text, scope); err != nil {
			return r, at.Errorf("%v", err)
		}
	}
	return r, nil
}

// add reads a constraint, which is on parameters alone or bounds one result.
func (r *rules) add(at Place, text string, scope expr.Scope) error {
	syntax, err := expr.Parse(text)
	if err != nil {
		return err
	}
	names := syntax.Mentions()
	if len(names) == 0 {
		return &expr.Mistake{Position: 1, Reason: "names no parameter or result"}
	}
	first := names[0]
	if _, exact := scope.Formulas[first.Text]; exact || slices.Contains(scope.Names, first.Text) || slices.ContainsFunc(names, func(name expr.Name) bool { return name.Text != first.Text }) {
		clause, err := syntax.Compile(scope)
		r.clauses, r.places = append(r.clauses, clause), append(r.places, at)
		return err
	}
	if mistake := misspelt(first, slices.Concat(scope.Names, slices.Sorted(maps.Keys(scope.Formulas)))); mistake != nil {
		return mistake
	}
	clause, err := syntax.Compile(expr.Scope{Names: []string{first.Text}, Categories: [][]string{nil}})
	low, high, bounds := clause.Interval()
	if err != nil || !bounds {
		return &expr.Mistake{Position: first.Position, Reason: "a result can only be compared with a number, by <, <=, > or >=, and " + first.Unknown(scope.Names).Reason}
	}
	r.limits = append(r.limits, Limit{text, first.Text, low, high, at, clause})
	return nil
}

// readConditions returns the parameters' conditions, each after those that it depends on.
func readConditions(s Space, scope expr.Scope) (ordered []region.Condition, err error) {
	var waiting []region.Condition
	unordered := make([]bool, len(s))
	for k, p := range s {
		if unordered[k] = p.When != ""; !unordered[k] {
			continue
		}
		condition := region.Condition{Axis: k}
		syntax, err := expr.Parse(p.When)
		if err == nil {
			condition.When, err = syntax.Compile(scope)
		}
		if err != nil {
			return nil, Place{"parameters", p.Name, "when"}.Errorf("%v", err)
		}
		waiting = append(waiting, condition)
	}
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(c region.Condition) bool {
			return !slices.ContainsFunc(c.When.Uses, func(k int) bool { return unordered[k] })
		})
		if i < 0 {
			return nil, Place{"parameters", s[waiting[0].Axis].Name, "when"}.Errorf("leads into a circle of conditions that depend on each other")
		}
		unordered[waiting[i].Axis] = false
		ordered, waiting = append(ordered, waiting[i]), slices.Delete(waiting, i, i+1)
	}
	return ordered, nil
}

// interior returns a point well inside the constraints, or names the first one with which there is none.
func (r rules) interior(c *Codec) ([]float64, error) {
	if len(r.clauses) == 0 {
		return nil, nil
	}
	if x := search.Interior(c.Axes, c.Region); x != nil {
		return x, nil
	}
	proven := c.Region.Contradictory()
	last := sort.Search(len(r.clauses)-1, func(i int) bool {
		first := region.New(c.Axes, r.clauses[:i+1], r.conditions)
		return first.Contradictory() || !proven && search.Interior(c.Axes, first) == nil
	})
	if last == 0 {
		return nil, r.places[0].Errorf("no point within the parameters' bounds and steps was found that meets it")
	}
	return nil, r.places[last].Errorf("no point within the parameters' bounds and steps was found that meets both it and those before it")
}
