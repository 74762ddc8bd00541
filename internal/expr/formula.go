package expr

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Formula is arithmetic on variables. In it a comparison counts as 1 or 0, and an inactive variable, whose value is NaN, as 0.
type Formula struct {
	// Uses lists the variables that it depends on, in order.
	Uses   []int
	number number
}

// Formula gives the names their meaning. The expression must be a number.
func (s *Syntax) Formula(scope Scope) (Formula, error) {
	c := &compiler{Syntax: s, Scope: scope, inFormula: true}
	n, err := c.number(s.root)
	return Formula{distinct(c.uses), n}, err
}

// At returns the formula's value.
func (f Formula) At(values []float64) float64 { return f.number.at(values) }

// orZero is a variable that counts as 0 while it is inactive.
type orZero int

func (v orZero) at(values []float64) float64 {
	if math.IsNaN(values[v]) {
		return 0
	}
	return values[v]
}

func (v orZero) addSlope(gradient, values []float64, weight float64) {
	if !math.IsNaN(values[v]) {
		gradient[v] += weight
	}
}

// indicator is 1 where a clause holds, and 0 elsewhere.
type indicator struct{ clause Clause }

func (t *indicator) at(values []float64) float64 {
	inactive := make([]bool, len(values))
	for _, k := range t.clause.Uses {
		inactive[k] = math.IsNaN(values[k])
	}
	if t.clause.At(Point{values, inactive}).Holds {
		return 1
	}
	return 0
}

func (*indicator) addSlope(_, _ []float64, _ float64) {}

// isLogical reports a node that is true or false.
func isLogical(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.UnaryNode:
		return node.Operator == "not"
	case *ast.BinaryNode:
		_, compares := relations[node.Operator]
		return compares || slices.Contains([]string{"in", "and", "&&", "or", "||"}, node.Operator)
	default:
		return false
	}
}

func (c *compiler) indicator(node ast.Node) (number, error) {
	clause, err := (&compiler{Syntax: c.Syntax, Scope: c.Scope, inFormula: true}).clause(node, false)
	c.uses = append(c.uses, clause.Uses...)
	return &indicator{clause}, err
}
