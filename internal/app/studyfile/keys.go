package studyfile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spell"
)

func (s *Study) keys() keys {
	return keys{
		"name":        into(&s.Name, field.name),
		"minimize":    func(f field) error { return s.readObjective(f, lode.Objective{}) },
		"maximize":    func(f field) error { return s.readObjective(f, lode.Objective{Maximize: true}) },
		"explore":     func(f field) error { return s.readObjective(f, lode.Objective{Maximize: true, Explore: true}) },
		"match":       s.readMatch,
		"parameters":  readLater,
		"candidates":  readLater,
		"learn_from":  readLater,
		"sheet":       into(&s.Measures.Sheet, readArgument),
		"start":       into(&s.Options.Start, listOf(mappingOf[lode.Params](field.value))),
		"command":     into(&s.Command, readCommand),
		"env":         into(&s.Env, mappingOf[map[string]string](readArgument)),
		"templates":   into(&s.Templates, mappingOf[map[string]string](field.name)),
		"budget":      into(&s.Budget, optional(field.count)),
		"seed":        into(&s.Seed, optional(field.integer)),
		"initial":     into(&s.Options.Initial, optional(field.count)),
		"policy":      into(&s.Options.Policy, readPolicy),
		"model":       into(&s.Options.Model, readModel),
		"constraints": s.readConstraints,
		"average":     into(&s.Options.Average, field.name),
		"derived":     into(&s.Options.Derived, mappingOf[map[string]string](readFormula)),
		"reference":   readLater,
		"cost":        into(&s.Options.Cost, field.name),
		"replicates":  into(&s.Options.Replicates, field.boolean),
		"baseline":    into(&s.Baseline, mappingOf[lode.Params](field.value)),
		"confirm":     into(&s.Confirm, field.count),
		"setup":       into(&s.Setup, readCommand),
		"cleanup":     into(&s.Cleanup, readCommand),
		"results":     s.readResults,
		"prune":       into(&s.Options.Prune, readPrune),
		"stop":        into(&s.Stop, readStop),
	}
}

func readPolicy(f field) (policy lode.Policy, err error) {
	if f.node.Kind != yaml.MappingNode {
		policy.Name, err = f.name()
		return policy, err
	}
	err = f.readKeys(keys{
		"name":     into(&policy.Name, field.name),
		"margin":   into(&policy.Margin, optional(field.number)),
		"kappa":    into(&policy.Kappa, optional(field.number)),
		"method":   into(&policy.Method, field.name),
		"constant": into(&policy.Constant, optional(field.number)),
		"epsilon":  into(&policy.Epsilon, optional(field.number)),
		"search":   into(&policy.Search, field.name),
	})
	return policy, err
}

func (s *Study) readObjective(f field, objective lode.Objective) error {
	for _, item := range f.items() {
		name, err := item.name()
		if err != nil {
			return err
		}
		objective.Name = name
		s.addObjective(objective)
	}
	return nil
}

func (s *Study) readMatch(f field) error {
	for _, item := range f.items() {
		if item.node.Kind != yaml.MappingNode {
			return item.expected("a result with its target, such as {pH: 7.4}")
		}
		for _, entry := range item.children() {
			target, err := entry.number()
			if err != nil {
				return err
			}
			s.addObjective(lode.Objective{Name: entry.key(), Match: &target})
		}
	}
	return nil
}

// readReference reads the hypervolume's reference point, once the objectives are known.
func (s *Study) readReference(f field) error {
	point, err := mappingOf[map[string]float64](field.number)(f)
	if err != nil {
		return err
	}
	if len(s.Options.Objectives) == 1 && len(point) > 0 {
		return f.errorf("is for several objectives, and the study has one")
	}
	for _, entry := range f.children() {
		i := slices.Index(s.Measures.Objectives, entry.key())
		if i < 0 {
			return entry.errorf("not an objective%s", spell.Hint(entry.key(), s.Measures.Objectives))
		}
		s.Options.Objectives[i].Reference = new(point[entry.key()])
	}
	return nil
}

func (s *Study) readConstraints(f field) error {
	for _, item := range f.items() {
		constraint, err := readExpression(item)
		if err != nil {
			return err
		}
		s.Options.Constraints = append(s.Options.Constraints, constraint)
	}
	return nil
}

func readExpression(f field) (string, error) {
	if f.node.Kind != yaml.ScalarNode || f.isNull() || strings.TrimSpace(f.node.Value) == "" {
		return "", f.expected("an expression such as a + b <= 10 (in quotes if it holds a colon or starts with a bracket or backtick)")
	}
	return f.node.Value, nil
}

func readFormula(f field) (string, error) {
	if _, err := readExpression(f); err != nil {
		return "", f.expected("a formula such as 12 * a + b (in quotes if it holds a comma or a colon, or starts with a bracket or backtick)")
	}
	return f.node.Value, nil
}

func (s *Study) addObjective(objective lode.Objective) {
	s.Options.Objectives = append(s.Options.Objectives, objective)
	s.Measures.Objectives = append(s.Measures.Objectives, objective.Name)
}

func readCommand(f field) ([]string, error) {
	if f.node.Kind == yaml.ScalarNode {
		return nil, f.errorf(`expected a list, since no shell splits the command: [python, train.py, "--rate={rate}"]`)
	}
	if _, unquoted := unquotedPlaceholder(f); unquoted {
		return nil, f.errorf(`expected a list, with each placeholder in quotes: ["{program}", input.txt]`)
	}
	return listOf(readArgument)(f)
}

// readArgument returns an argument or a variable's value as it was typed: 010 is not 10, nor 1.50 1.5.
func readArgument(f field) (string, error) {
	if placeholder, unquoted := unquotedPlaceholder(f); unquoted {
		return "", f.errorf("%s", quoteAdvice(placeholder))
	}
	if f.node.Kind != yaml.ScalarNode {
		return "", f.expected("text (quote it if it holds a colon, a brace or a bracket)")
	}
	return f.node.Value, nil
}

// unquotedPlaceholder recognises {rate}, which YAML reads as a mapping of one key with no value.
func unquotedPlaceholder(f field) (string, bool) {
	if f.node.Kind != yaml.MappingNode || f.node.Style&yaml.FlowStyle == 0 {
		return "", false
	}
	entries := f.children()
	if len(entries) != 1 || !entries[0].isNull() {
		return "", false
	}
	return "{" + strings.TrimSpace(entries[0].key()) + "}", true
}

func quoteAdvice(text string) string {
	return fmt.Sprintf("YAML reads the braces in %s as a mapping; put it in quotes: %q", text, text)
}
