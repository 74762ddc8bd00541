package expr

import (
	"cmp"
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/lode/lode/internal/spell"
)

// number compiles arithmetic, and works out whatever names no variable.
func (c *compiler) number(node ast.Node) (number, error) {
	before := len(c.uses)
	n, err := c.arithmetic(node)
	if err != nil {
		return constant(0), err
	}
	if len(c.uses) == before {
		return constant(n.at(nil)), nil
	}
	return n, nil
}

func (c *compiler) arithmetic(node ast.Node) (number, error) {
	if name, isName := c.name(node); isName {
		return c.variable(node, name)
	}
	if c.inFormula && isLogical(node) {
		return c.indicator(node)
	}
	switch node := node.(type) {
	case *ast.IntegerNode:
		return constant(node.Value), nil
	case *ast.FloatNode:
		return constant(node.Value), nil
	case *ast.UnaryNode:
		if sign := signs[node.Operator]; sign != 0 {
			inner, err := c.number(node.Node)
			return sum{}.plus(sign, inner), err
		}
	case *ast.BinaryNode:
		a, aErr := c.number(node.Left)
		b, bErr := c.number(node.Right)
		if sign := signs[node.Operator]; sign != 0 {
			return sum{}.plus(1, a).plus(sign, b), cmp.Or(aErr, bErr)
		}
		if operator := operators[node.Operator]; operator != nil {
			return applied{node.Operator, operator, a, b}, cmp.Or(aErr, bErr)
		}
		return nil, mistake(node, "expected one of + - * / ^, not %s", node.Operator)
	case *ast.BuiltinNode:
		return c.call(node, node.Name, node.Arguments)
	case *ast.CallNode:
		return c.call(node, node.Callee.String(), node.Arguments)
	}
	return nil, mistake(node, "expected a number, or a name; one with spaces or signs stands in backticks")
}

var signs = map[string]float64{"+": 1, "-": -1}

// variable returns a named number. A switch counts as 1 or 0.
func (c *compiler) variable(node ast.Node, name Name) (number, error) {
	if formula, found := c.Formulas[name.Text]; found {
		c.uses = append(c.uses, formula.Uses...)
		return formula.number, nil
	}
	k, err := c.category(node)
	if err != nil {
		return nil, err
	}
	index := slices.Index(c.Names, name.Text)
	c.uses, c.named = append(c.uses, index), append(c.named, index)
	switch on := slices.Index(c.Categories[index], "true"); {
	case c.inFormula && k < 0:
		return orZero(index), nil
	case c.inFormula && on >= 0 && len(c.Categories[k]) == 2 && slices.Contains(c.Categories[k], "false"):
		return &indicator{hasIndex(k, on, Clause{relation: equal})}, nil
	case k < 0 || slices.Equal(c.Categories[k], []string{"false", "true"}):
		return variable(index), nil
	case slices.Equal(c.Categories[k], []string{"true", "false"}):
		return sum{{1, constant(1)}, {-1, variable(index)}}, nil
	default:
		return nil, mistake(node, "%q is a category, which takes only ==, != and in", name.Text)
	}
}

func (c *compiler) call(node ast.Node, name string, arguments []ast.Node) (number, error) {
	function, several := functions[name], name == "min" || name == "max"
	switch {
	case name == "count":
		return c.count(node)
	case function == nil:
		return nil, mistake(node, "%q is not a function%s", name, spell.Hint(name, append(slices.Sorted(maps.Keys(functions)), "count")))
	case several && len(arguments) < 2:
		return nil, mistake(node, "%s takes two or more numbers", name)
	case !several && len(arguments) != 1:
		return nil, mistake(node, "%s takes one number", name)
	}
	result, err := c.number(arguments[0])
	if !several {
		return applied{name, function, result, constant(0)}, err
	}
	for _, argument := range arguments[1:] {
		next, nextErr := c.number(argument)
		result, err = applied{name, function, result, next}, cmp.Or(err, nextErr)
	}
	return result, err
}
