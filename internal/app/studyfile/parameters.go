package studyfile

import (
	"math"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// wideWholeRange is the width from which whole bounds suggest that integers were meant.
const wideWholeRange = 10

// readSpace reads the parameters and the candidates, once the objective is known.
func (s *Study) readSpace(root field) error {
	parameters, given := root.given("parameters")
	if !given || parameters.node.Kind != yaml.ScalarNode && len(parameters.node.Content) == 0 {
		return nil // for spec.New to refuse
	}
	candidates, pooled := root.given("candidates")
	if pooled && parameters.node.Kind == yaml.SequenceNode {
		err := s.readPoolColumns(candidates, parameters)
		for _, p := range s.Space {
			if hasFraction(p.Values) {
				put(&s.Reals, p.Name, nil)
			}
		}
		return err
	}
	if err := s.readParameters(parameters); err != nil || !pooled {
		return err
	}
	s.Warnings = nil // The values tried are the table's, so whole bounds mislead nobody.
	return s.readPool(candidates)
}

func (s *Study) readParameters(f field) error {
	if f.node.Kind != yaml.MappingNode {
		return f.expected(`a mapping with an entry such as "rate: {min: 0, max: 1}" for each parameter ` +
			`(or, with "candidates: TABLE", a list of its columns)`)
	}
	for _, entry := range f.children() {
		parameter, err := readParameter(entry)
		if descriptors, given := entry.given("descriptors"); given && err == nil {
			parameter, err = s.readDescriptors(descriptors, parameter)
		}
		if err != nil {
			return err
		}
		s.Space = append(s.Space, parameter)
		s.noteReals(entry, parameter)
		if looksWhole(parameter) && parameter.Role != spec.Context && !entry.has("type") && !entry.has("step") {
			warning := problemAt(entry.line, `the bounds are whole, but the values tried will have fractions; `+
				`add "type: int", or "type: real" if that is what you want`)
			s.Warnings = append(s.Warnings, warning.under(entry.path).in(s.Path).Error())
		}
	}
	for i, entry := range f.children() {
		if err := s.readEdits(entry, s.Space[i]); err != nil {
			return err
		}
	}
	return nil
}

func looksWhole(p lode.Parameter) bool {
	return p.Min == math.Trunc(p.Min) && p.Max == math.Trunc(p.Max) && p.Max-p.Min >= wideWholeRange
}

func readParameter(f field) (lode.Parameter, error) {
	p := lode.Parameter{Name: f.key()}
	if f.node.Kind != yaml.MappingNode {
		return p, f.expected("{min: LOW, max: HIGH} or {values: [A, B]}")
	}
	err := f.readKeys(keys{
		"min":         into(&p.Min, field.number),
		"max":         into(&p.Max, field.number),
		"log":         into(&p.Log, field.boolean),
		"type":        into(&p.Integer, readIsInteger),
		"step":        into(&p.Step, field.number),
		"values":      into(&p.Values, listOf(field.value)),
		"scale":       into(&p.Scale, field.name),
		"descriptors": readLater,
		"was":         readLater,
		"past":        readLater,
		"default":     readLater,
		"role":        into(&p.Role, field.name),
		"when":        into(&p.When, readExpression),
	})
	if err != nil {
		return p, err
	}
	return p, checkForm(f)
}

// checkForm refuses what a lode.Parameter cannot show, where a key left out looks like 0.
func checkForm(f field) error {
	if f.has("descriptors") && (f.has("min") || f.has("max")) {
		return f.errorf("descriptors describe a list of values, not a range")
	}
	if !f.has("values") && !f.has("descriptors") {
		return f.checkBounds("a parameter needs min and max, or values")
	}
	for _, entry := range f.children() {
		switch key := entry.key(); {
		case entry.isNull():
		case key == "values" && len(entry.node.Content) == 0:
			return entry.errorf("the list is empty; a parameter needs at least one value")
		case key == "log":
			return entry.errorf(`this is for a range; with values, write "scale: log"`)
		case key == "min" || key == "max" || key == "step" || key == "type":
			return entry.errorf("this is for a range, and cannot be combined with values")
		}
	}
	return nil
}

func (f field) checkBounds(advice string) error {
	for _, key := range []string{"min", "max"} {
		if !f.has(key) {
			return f.errorf("%q is missing; %s", key, advice)
		}
	}
	return nil
}

func readIsInteger(f field) (bool, error) {
	if f.node.Value != "int" && f.node.Value != "real" {
		return false, f.expected(`"int" or "real"`)
	}
	return f.node.Value == "int", nil
}
