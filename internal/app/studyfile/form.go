package studyfile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode/internal/app/lazy"
)

// Form is a study file as the texts of a form's fields. What has no field of its own stays YAML, in More.
type Form struct {
	Name       string          `json:"name"`
	Objectives []FormObjective `json:"objectives"`
	Parameters []FormParameter `json:"parameters"`
	// Constraints has one on each line.
	Constraints string   `json:"constraints"`
	Budget      string   `json:"budget"`
	Candidates  string   `json:"candidates"`
	LearnFrom   []string `json:"learn_from"`
	More        string   `json:"more"`
}

// FormObjective is a result, and the key that names it: minimize, maximize, explore, or match with a Target.
type FormObjective struct {
	Name   string `json:"name"`
	Aim    string `json:"aim"`
	Target string `json:"target"`
}

// FormParameter has a range, values or descriptors. With a Name alone it is a column of the candidates.
type FormParameter struct {
	Name string `json:"name"`
	Min  string `json:"min"`
	Max  string `json:"max"`
	Step string `json:"step"`
	// Values has one on each line, or all on one line between commas.
	Values      string `json:"values"`
	Descriptors string `json:"descriptors"`
	// More holds further entries, such as "log: true, role: context".
	More string `json:"more"`
}

// FormOf returns the form whose Text defines the same study as a source. Comments are lost.
func FormOf(name, source string) (Form, error) {
	root, _, err := rootOf([]byte(source))
	if err != nil {
		return Form{}, err
	}
	form := Form{Name: name}
	for _, entry := range slices.DeleteFunc(root.children(), field.isNull) {
		if !form.take(entry) {
			form.More += flowEntry(entry) + "\n"
		}
	}
	return form, nil
}

// take reports whether the form has a field for an entry, and fills that.
func (form *Form) take(entry field) bool {
	items := entry.items()
	var texts []string
	for _, item := range items {
		if item.node.Kind == yaml.ScalarNode && !strings.Contains(item.node.Value, "\n") {
			texts = append(texts, item.node.Value)
		}
	}
	switch key := entry.key(); {
	case key == "name":
	case key == "parameters":
		for _, parameter := range entry.children() {
			form.Parameters = append(form.Parameters, formParameter(parameter))
		}
	case key == "match":
		for _, item := range items {
			for _, target := range item.children() {
				form.Objectives = append(form.Objectives, FormObjective{target.key(), key, target.node.Value})
			}
		}
	case len(texts) < len(items):
		return false
	case key == "minimize", key == "maximize", key == "explore":
		for _, name := range texts {
			form.Objectives = append(form.Objectives, FormObjective{Name: name, Aim: key})
		}
	case key == "constraints":
		form.Constraints = strings.Join(texts, "\n")
	case key == "budget":
		form.Budget = entry.node.Value
	case key == "candidates":
		form.Candidates = entry.node.Value
	case key == "learn_from":
		form.LearnFrom = texts
	default:
		return false
	}
	return true
}

func formParameter(f field) FormParameter {
	if f.node.Kind == yaml.ScalarNode {
		return FormParameter{Name: f.node.Value}
	}
	p := FormParameter{Name: f.key()}
	scalars := map[string]*string{"min": &p.Min, "max": &p.Max, "step": &p.Step, "descriptors": &p.Descriptors}
	var more []string
	for _, entry := range slices.DeleteFunc(f.children(), field.isNull) {
		switch text, known := scalars[entry.key()]; {
		case known && entry.node.Kind == yaml.ScalarNode:
			*text = entry.node.Value
		case entry.key() == "values":
			p.Values = valueLines(entry.children())
		default:
			more = append(more, flowEntry(entry))
		}
	}
	p.More = strings.Join(more, ", ")
	return p
}

// valueLines writes text bare wherever it reads back as itself, and all else as JSON.
func valueLines(values []field) string {
	lines := make([]string, len(values))
	for i, value := range values {
		bare := value.node.Value
		spelled, err := spellValues("", bare)
		if len(values) > 1 {
			spelled, err = spellValues("", bare+"\n"+bare)
		}
		if lines[i] = bare; err != nil || len(spelled) != min(len(values), 2) || spelled[0] != flow(value) {
			lines[i], _ = value.json() // The study was checked.
		}
	}
	return strings.Join(lines, "\n")
}

func flowEntry(f field) string { return spellText(f.key()) + ": " + flow(f) }

// flow writes a field on one line.
func flow(f field) string {
	var parts []string
	switch _, isNumber := parseNumber(f.node.Value); {
	case f.node.Kind == yaml.MappingNode:
		for _, entry := range f.children() {
			parts = append(parts, flowEntry(entry))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case f.node.Kind == yaml.SequenceNode:
		for _, item := range f.children() {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case f.isNull():
		return "null"
	case f.node.Tag == "!!bool", isNumber && (f.node.Style == 0 || f.node.Tag != "!!str"):
		return f.node.Value
	default:
		return spellText(f.node.Value)
	}
}

// Text returns the study file that a form describes. It leaves nearly all checks to the reader of that. Rows that are blank are passed over.
func (form Form) Text() (string, error) {
	lines := append([]string{"name: " + spellText(strings.TrimSpace(form.Name))}, form.objectiveLines()...)
	if len(lines) == 1 {
		return "", refuse("name the result that is to be improved", "maximize")
	}
	parameters, err := form.parameterLines()
	if err != nil {
		return "", err
	}
	lines = append(lines, parameters...)
	if constraints := filledLines(form.Constraints); constraints != nil {
		lines = append(lines, constraintLines(constraints))
	}
	if budget := strings.TrimSpace(form.Budget); budget != "" {
		lines = append(lines, "budget: "+spellNumber(budget))
	}
	if form.Candidates != "" {
		lines = append(lines, "candidates: "+spellText(form.Candidates))
	}
	if len(form.LearnFrom) > 0 {
		lines = append(lines, "learn_from: "+spellNames(form.LearnFrom))
	}
	return strings.TrimSpace(strings.Join(append(lines, form.More), "\n")) + "\n", nil
}

func (form Form) objectiveLines() (lines []string) {
	var aims []string
	items := map[string][]string{}
	for _, objective := range form.Objectives {
		name := strings.TrimSpace(objective.Name)
		if name == "" {
			continue
		}
		if name = spellText(name); objective.Aim == "match" {
			name = "{" + name + ": " + spellNumber(objective.Target) + "}"
		}
		if items[objective.Aim] = append(items[objective.Aim], name); len(items[objective.Aim]) == 1 {
			aims = append(aims, objective.Aim)
		}
	}
	for _, aim := range aims {
		list := strings.Join(items[aim], ", ")
		if len(items[aim]) > 1 {
			list = "[" + list + "]"
		}
		lines = append(lines, spellText(aim)+": "+list)
	}
	return lines
}

func (form Form) parameterLines() ([]string, error) {
	var names, lines []string
	onlyNames := form.Candidates != ""
	for _, p := range form.Parameters {
		entries, err := p.entries()
		name := strings.TrimSpace(p.Name)
		switch {
		case err != nil:
			return nil, err
		case name == "" && entries == nil:
			continue
		case name == "":
			return nil, refuse("one of them has no name", "parameters")
		case entries == nil && form.Candidates == "":
			return nil, refuse("give its range, or its values", "parameters", name)
		case slices.Contains(names, name):
			return nil, refuse("two have this name", "parameters", name)
		}
		names, onlyNames = append(names, name), onlyNames && entries == nil
		lines = append(lines, "  "+spellText(name)+": {"+strings.Join(entries, ", ")+"}")
	}
	if onlyNames {
		return []string{"parameters: " + spellNames(names)}, nil
	}
	return append([]string{"parameters:"}, lines...), nil
}

func (p FormParameter) entries() (entries []string, err error) {
	for _, number := range [][2]string{{"min", p.Min}, {"max", p.Max}, {"step", p.Step}} {
		if strings.TrimSpace(number[1]) != "" {
			entries = append(entries, number[0]+": "+spellNumber(number[1]))
		}
	}
	values, err := spellValues(p.Name, p.Values)
	if values != nil {
		entries = append(entries, "values: ["+strings.Join(values, ", ")+"]")
	}
	if p.Descriptors != "" {
		entries = append(entries, "descriptors: "+spellText(p.Descriptors))
	}
	return append(entries, filledLines(p.More)...), err
}

var decimalComma = lazy.Pattern(`^[-+]?\d+,\d+$`)

// spellValues returns typed values as YAML. One that is JSON stays so, and any other that is no number is text.
func spellValues(parameter, typed string) ([]string, error) {
	values := filledLines(typed)
	if len(values) == 1 && !json.Valid([]byte(typed)) {
		separator := ", " // Names such as 1,4-dioxane have commas of their own.
		if !strings.Contains(values[0], separator) {
			separator = ","
		}
		values = filledLines(strings.ReplaceAll(values[0], separator, "\n"))
	}
	for i, value := range values {
		var text string
		switch {
		case decimalComma().MatchString(value):
			return nil, refuse(fmt.Sprintf("write %s with a decimal point, or put it in quotes if it is a name", value), "parameters", parameter, "values")
		case value[0] == '"' && json.Unmarshal([]byte(value), &text) == nil:
			values[i] = spellText(text)
		case !json.Valid([]byte(value)):
			values[i] = spellNumber(value)
		}
	}
	return values, nil
}

// spellNumber leaves a number as it was typed, and makes anything else text.
func spellNumber(typed string) string {
	typed = strings.TrimSpace(typed)
	if _, isNumber := parseNumber(typed); isNumber {
		return typed
	}
	return spellText(typed)
}

func spellNames(names []string) string {
	spelled := make([]string, len(names))
	for i, name := range names {
		spelled[i] = spellText(name)
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}

func filledLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
