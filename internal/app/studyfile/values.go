package studyfile

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// structured returns null, a list or a mapping as a category.
func (f field) structured() (value lode.Value, err error) {
	text, err := f.json()
	if err != nil {
		return value, err
	}
	return value, json.Unmarshal([]byte(text), &value)
}

// json writes a value as JSON. Each scalar in it is read as it would be alone.
func (f field) json() (string, error) {
	if placeholder, unquoted := unquotedPlaceholder(f); unquoted && f.node.Content[1].Value == "" {
		return "", f.errorf("%s", quoteAdvice(placeholder))
	}
	if f.isNull() {
		return "null", nil
	}
	if f.node.Kind == yaml.ScalarNode {
		value, err := f.value()
		if value.IsNumber() && f.isWrittenAsReal() {
			return spec.SpellReal(value.Float()), err
		}
		text, _ := json.Marshal(value) // It is finite.
		return string(text), err
	}
	var items []string
	for _, child := range f.children() {
		item, err := child.json()
		if err != nil {
			return "", err
		}
		if f.node.Kind == yaml.MappingNode {
			key, _ := json.Marshal(child.key()) // Any text can be written.
			item = string(key) + ":" + item
		}
		items = append(items, item)
	}
	if f.node.Kind == yaml.MappingNode {
		return "{" + strings.Join(items, ",") + "}", nil
	}
	return "[" + strings.Join(items, ",") + "]", nil
}

// isWrittenAsReal reports a number with a point. 1e6 is how people write a large integer.
func (f field) isWrittenAsReal() bool { return strings.Contains(f.node.Value, ".") }

// noteReals records which of a parameter's values are reals. Listed ones are as they are written. A range is real,
// unless it has "type: int", or has no type and goes in whole steps from a whole number, both written with no point.
func (s *Study) noteReals(f field, p lode.Parameter) {
	if values, listed := f.given("values"); listed {
		for i, item := range values.children() {
			if value := p.Values[i]; value.IsNumber() && isWhole(value) && item.isWrittenAsReal() {
				put(&s.Reals, p.Name, append(s.Reals[p.Name], value.Float()))
			}
		}
		return
	}
	hasPoint := func(key string) bool {
		number, given := f.given(key)
		return given && number.isWrittenAsReal()
	}
	wholeOnly := (p.Step > 0 || p.Min == p.Max) && !hasFraction([]lode.Value{lode.Number(p.Min), lode.Number(p.Step)})
	if !p.Integer && (f.has("type") || !wholeOnly || hasPoint("min") || hasPoint("step")) {
		put(&s.Reals, p.Name, nil)
	}
}

func isWhole(v lode.Value) bool { return v.Float() == math.Trunc(v.Float()) }

// hasFraction reports levels that are reals, where a table does not say how each was written.
func hasFraction(values []lode.Value) bool {
	return slices.ContainsFunc(values, func(v lode.Value) bool { return !isWhole(v) })
}
