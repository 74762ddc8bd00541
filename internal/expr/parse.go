package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/lode/lode/internal/spell"
)

// Scope says what names mean.
type Scope struct {
	Names []string
	// Categories holds, for each name, how its categories are spelled, or nil for a number.
	Categories [][]string
	// IfInactive is what a comparison comes to when it names an inactive variable.
	IfInactive bool
	// Formulas holds further names, each of which stands for arithmetic on the variables.
	Formulas map[string]Formula
}

// IsCategory reports whether a text is a value of some categorical variable.
func (s Scope) IsCategory(text string) bool {
	return slices.ContainsFunc(s.Categories, func(spellings []string) bool { return slices.Contains(spellings, text) })
}

// Name is a name as it stands in an expression.
type Name struct {
	Text   string
	Quoted bool
	// Position counts characters from 1.
	Position int
}

// Syntax is an expression whose names have no meaning yet.
type Syntax struct {
	text []rune
	root ast.Node
}

// Mistake is an error at a position in an expression, counted in characters from 1.
type Mistake struct {
	Position int
	Reason   string
}

func (m *Mistake) Error() string { return fmt.Sprintf("at character %d: %s", m.Position, m.Reason) }

func mistake(at ast.Node, format string, args ...any) error {
	return &Mistake{at.Location().From + 1, fmt.Sprintf(format, args...)}
}

// Parse reads an expression. The parser refuses one of more than 10,000 parts.
func Parse(text string) (*Syntax, error) {
	tree, err := parser.ParseWithConfig(text, &conf.Config{MaxNodes: conf.DefaultMaxNodes, Functions: conf.FunctionsTable{"count": {}}}) // The library's own count takes a list.
	if cause, placed := errors.AsType[*file.Error](err); placed {
		reason := strings.TrimPrefix(cause.Message, "compilation failed: ")
		switch {
		case strings.Contains(reason, `"="`):
			reason = "equality is written =="
		case strings.Contains(reason, "EOF"):
			reason = "the expression ends too soon"
		case strings.Contains(reason, "Identifier"):
			reason = "an operator is missing, or backticks around a name with spaces"
		}
		return nil, &Mistake{cause.From + 1, reason}
	}
	if err != nil {
		return nil, err
	}
	return &Syntax{[]rune(text), tree.Node}, nil
}

// name returns the name that a node is, if it is one. To the parser, text in backticks is a string.
func (s *Syntax) name(node ast.Node) (name Name, isOne bool) {
	switch from := node.Location().From; node := node.(type) {
	case *ast.IdentifierNode:
		return Name{node.Value, false, from + 1}, true
	case *ast.StringNode:
		return Name{node.Value, true, from + 1}, s.text[from] == '`'
	default:
		return name, false
	}
}

type visitor func(node ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }

// Mentions returns each use of a name, from left to right, but for those of functions.
func (s *Syntax) Mentions() (names []Name) {
	ast.Walk(&s.root, visitor(func(node ast.Node) {
		if name, isOne := s.name(node); isOne {
			names = append(names, name)
		} else if call, isCall := node.(*ast.CallNode); isCall {
			names = slices.DeleteFunc(names, func(name Name) bool { return name.Position == call.Callee.Location().From+1 })
		}
	}))
	return names
}

// Unknown returns the error for a name that is none of the known ones.
func (n Name) Unknown(known []string) *Mistake {
	return &Mistake{n.Position, fmt.Sprintf("%q is not a parameter%s", n.Text, spell.Hint(n.Text, known))}
}
