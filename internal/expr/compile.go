package expr

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/lode/lode/internal/spell"
)

// compiler holds the parser's tree to our grammar.
type compiler struct {
	*Syntax
	Scope
	// uses lists the variables of the comparison under way, and named those of them that it does not reach through a formula.
	uses, named []int
	inFormula   bool
}

// Compile gives the names their meaning. The expression must be true or false.
func (s *Syntax) Compile(scope Scope) (Clause, error) {
	return (&compiler{Syntax: s, Scope: scope}).clause(s.root, false)
}

func (c *compiler) clause(node ast.Node, negated bool) (Clause, error) {
	switch node := node.(type) {
	case *ast.UnaryNode:
		if node.Operator == "not" {
			return c.clause(node.Node, !negated)
		}
	case *ast.BinaryNode:
		switch node.Operator {
		case "and", "&&", "or", "||": // the parser joins a < b < c with &&
			left, leftErr := c.clause(node.Left, negated)
			right, rightErr := c.clause(node.Right, negated)
			return joined([]Clause{left, right}, (node.Operator == "or" || node.Operator == "||") != negated), cmp.Or(leftErr, rightErr)
		case "in":
			return c.among(node, negated)
		case "<", "<=", ">", ">=", "==", "!=":
			return c.comparison(node.Left, node.Operator, node.Right, negated)
		}
	}
	if k, err := c.category(node); err != nil || k >= 0 && slices.Contains(c.Categories[k], "true") {
		clause, compared := c.comparison(node, "==", &ast.BoolNode{Value: true}, negated)
		return clause, cmp.Or(err, compared)
	}
	return Clause{}, mistake(node, "expected a comparison, such as a + b <= 10, or several with and, or, not")
}

func joined(parts []Clause, anyOf bool) Clause {
	clause := Clause{parts: parts, any: anyOf}
	for _, part := range parts {
		clause.Uses = append(clause.Uses, part.Uses...)
	}
	clause.Uses = distinct(clause.Uses)
	return clause
}

func distinct(indexes []int) []int { return slices.Compact(slices.Sorted(slices.Values(indexes))) }

func (c *compiler) among(node *ast.BinaryNode, negated bool) (Clause, error) {
	list, isList := node.Right.(*ast.ArrayNode)
	if !isList || len(list.Nodes) == 0 {
		return Clause{}, mistake(node.Right, `"in" needs a list of values in square brackets`)
	}
	parts := make([]Clause, len(list.Nodes))
	for i, item := range list.Nodes {
		var err error
		if parts[i], err = c.comparison(node.Left, "==", item, negated); err != nil {
			return Clause{}, err
		}
	}
	return joined(parts, !negated), nil
}

var (
	opposites = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
	relations = map[string]relation{"<": below, "<=": atMost, ">": below, ">=": atMost, "==": equal, "!=": unequal}
)

func (c *compiler) comparison(left ast.Node, operator string, right ast.Node, negated bool) (Clause, error) {
	if negated {
		operator = opposites[operator]
	}
	if clause, isOne, err := c.quorum(left, operator, right); isOne || err != nil {
		return clause, err
	}
	clause := Clause{relation: relations[operator], ifInactive: c.IfInactive}
	leftCategory, leftErr := c.category(left)
	rightCategory, rightErr := c.category(right)
	switch err := cmp.Or(leftErr, rightErr); {
	case err != nil:
		return clause, err
	case clause.relation >= equal && leftCategory >= 0 && rightCategory >= 0:
		return c.sameCategory(leftCategory, rightCategory, clause), nil
	case clause.relation >= equal && leftCategory >= 0:
		return c.isCategory(leftCategory, right, clause)
	case clause.relation >= equal && rightCategory >= 0:
		return c.isCategory(rightCategory, left, clause)
	}
	c.uses, c.named = nil, nil
	a, leftErr := c.number(left)
	b, rightErr := c.number(right)
	if operator[0] == '>' {
		a, b = b, a
	}
	clause.difference, clause.Uses, clause.named = sum{}.plus(1, a).plus(-1, b), distinct(c.uses), distinct(c.named)
	return clause, cmp.Or(leftErr, rightErr)
}

// category returns the index of the categorical variable that a node names, or -1.
func (c *compiler) category(node ast.Node) (int, error) {
	name, isName := c.name(node)
	if _, isFormula := c.Formulas[name.Text]; !isName || isFormula {
		return -1, nil
	}
	switch k := slices.Index(c.Names, name.Text); {
	case k < 0 && c.IsCategory(name.Text):
		return -1, mistake(node, "a category is written in quotes: %q", name.Text)
	case k < 0:
		return -1, name.Unknown(c.Names)
	case c.Categories[k] == nil:
		return -1, nil
	default:
		return k, nil
	}
}

func (c *compiler) isCategory(k int, literal ast.Node, clause Clause) (Clause, error) {
	var spelling string
	switch value, err := c.number(literal); literal := literal.(type) {
	case *ast.BoolNode:
		spelling = strconv.FormatBool(literal.Value)
	case *ast.StringNode:
		spelling = literal.Value
	default:
		fixed, isFixed := value.(constant)
		if err != nil || !isFixed {
			return clause, mistake(literal, "%q is a category, and can be compared only with one of its values", c.Names[k])
		}
		spelling = strconv.FormatFloat(float64(fixed), 'f', -1, 64)
	}
	index := slices.Index(c.Categories[k], spelling)
	if index < 0 {
		return clause, mistake(literal, "%q is not a value of %q%s", spelling, c.Names[k], spell.Hint(spelling, c.Categories[k]))
	}
	return hasIndex(k, index, clause), nil
}

func hasIndex(k, index int, clause Clause) Clause {
	clause.difference, clause.Uses, clause.unordered = sum{{1, variable(k)}, {-1, constant(index)}}, []int{k}, true
	clause.named = clause.Uses
	return clause
}

// sameCategory compares two categorical variables by spelling, since their indexes may differ.
func (c *compiler) sameCategory(j, k int, clause Clause) Clause {
	var cases []Clause
	for index, spelling := range c.Categories[j] {
		cases = append(cases, joined([]Clause{hasIndex(j, index, clause), hasIndex(k, slices.Index(c.Categories[k], spelling), clause)}, clause.relation == unequal))
	}
	return joined(cases, clause.relation == equal)
}
