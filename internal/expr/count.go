package expr

import (
	"cmp"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// countOf returns the conditions of a node that is count(…).
func countOf(node ast.Node) (conditions []ast.Node, isCount bool) {
	if call, isCall := node.(*ast.CallNode); isCall && call.Callee.String() == "count" {
		return call.Arguments, true
	}
	return nil, false
}

// counted compiles what count(…) counts, or the opposites. A comparison that names an inactive variable is not counted.
func (c *compiler) counted(node ast.Node, negated bool) (parts []Clause, err error) {
	conditions, _ := countOf(node)
	if len(conditions) == 0 {
		return nil, mistake(node, "count takes comparisons, as in count(a > 0, b > 0)")
	}
	inner := &compiler{Syntax: c.Syntax, Scope: c.Scope, inFormula: c.inFormula}
	inner.IfInactive, parts = negated, make([]Clause, len(conditions))
	for i, condition := range conditions {
		if parts[i], err = inner.clause(condition, negated); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// count compiles count(…) as a number, which has no slope.
func (c *compiler) count(node ast.Node) (number, error) {
	parts, err := c.counted(node, false)
	var total sum
	for _, part := range parts {
		c.uses, total = append(c.uses, part.Uses...), total.plus(1, &indicator{part})
	}
	return total, err
}

var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

// quorum compiles a comparison of count(…) with a constant as "so many of these hold", which a search can mend part by part.
func (c *compiler) quorum(left ast.Node, operator string, right ast.Node) (_ Clause, isOne bool, err error) {
	if _, isCount := countOf(right); isCount {
		left, operator, right = right, mirrored[operator], left
	}
	if _, isCount := countOf(left); !isCount {
		return Clause{}, false, nil
	}
	value, err := c.number(right)
	bound, fixed := value.(constant)
	if err != nil || !fixed || math.IsNaN(float64(bound)) {
		return Clause{}, false, err
	}
	holding, holdingErr := c.counted(left, false)
	failing, failingErr := c.counted(left, true)
	if err := cmp.Or(holdingErr, failingErr); err != nil {
		return Clause{}, true, err
	}
	all, floor, ceiling := float64(len(holding)), math.Floor(float64(bound)), math.Ceil(float64(bound))
	sides := map[string]Clause{
		">=": atLeast(ceiling, holding), ">": atLeast(floor+1, holding),
		"<=": atLeast(all-floor, failing), "<": atLeast(all-ceiling+1, failing),
	}
	sides["=="], sides["!="] = joined([]Clause{sides["<="], sides[">="]}, false), joined([]Clause{sides["<"], sides[">"]}, true)
	return sides[operator], true, nil
}

func atLeast(need float64, parts []Clause) Clause {
	clause := joined(parts, true)
	if need < 1 || need > float64(len(parts)) { // It always holds, or never.
		return Clause{Uses: clause.Uses, difference: sum{{1, constant(need)}}, unordered: true}
	}
	clause.need = int(need)
	return clause
}

// Quorum returns the parts of a clause that came from count(…), and how many of them must hold. Of any other it returns none.
func (c *Clause) Quorum() (parts []Clause, need int) {
	if c.need == 0 {
		return nil, 0
	}
	return c.parts, c.need
}

// quorumAt returns the breach of the last part that is needed, from the best.
func (c *Clause) quorumAt(p Point) Breach {
	breaches := make([]Breach, len(c.parts))
	for i := range c.parts {
		breaches[i] = c.parts[i].At(p)
	}
	slices.SortFunc(breaches, func(a, b Breach) int {
		switch {
		case a.better(b):
			return -1
		case b.better(a):
			return 1
		default:
			return 0
		}
	})
	return breaches[c.need-1]
}
