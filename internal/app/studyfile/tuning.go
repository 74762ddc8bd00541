package studyfile

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/spec"
)

// readResults reads, for each result, how to find it in a command's output and what it can physically be.
func (s *Study) readResults(f field) error {
	described, err := mappingOf[map[string]describedResult](readResult)(f)
	for name, result := range described {
		bounded := result.bounds != lode.Bounds{}
		if bounded {
			s.Options.Bounds = with(s.Options.Bounds, name, result.bounds)
		}
		if !bounded || result.pattern != (runner.Pattern{}) {
			s.Patterns = with(s.Patterns, name, result.pattern)
		}
	}
	return err
}

func with[V runner.Pattern | lode.Bounds](all map[string]V, name string, one V) map[string]V {
	if all == nil {
		all = map[string]V{}
	}
	all[name] = one
	return all
}

type describedResult struct {
	pattern runner.Pattern
	bounds  lode.Bounds
}

func readResult(f field) (r describedResult, err error) {
	if f.node.Kind == yaml.ScalarNode {
		r.pattern.Regexp, err = readRegexp(f)
		return r, err
	}
	var stream string
	err = f.readKeys(keys{
		"pattern": into(&r.pattern.Regexp, readRegexp),
		"from":    into(&stream, oneOf("stdout", "stderr")),
		"take":    into(&r.pattern.Take, oneOf(runner.Takes...)),
		"min":     into(&r.bounds.Min, optional(field.number)),
		"max":     into(&r.bounds.Max, optional(field.number)),
	})
	r.pattern.Stderr = stream == "stderr"
	return r, err
}

func readRegexp(f field) (*regexp.Regexp, error) {
	if f.node.Kind != yaml.ScalarNode || f.isNull() {
		return nil, f.expected("a regular expression in single quotes")
	}
	compiled, err := regexp.Compile(f.node.Value)
	if err != nil {
		return nil, f.errorf("%v", err)
	}
	if groups := compiled.NumSubexp(); groups != 1 {
		return nil, f.errorf(`needs one group in brackets, for the number, but has %d; (?:…) groups without counting, and \( is a bracket itself`, groups)
	}
	return compiled, nil
}

func oneOf(choices ...string) func(field) (string, error) {
	return func(f field) (string, error) {
		if !slices.Contains(choices, f.node.Value) {
			return "", f.expected("one of " + strings.Join(choices, ", "))
		}
		return f.node.Value, nil
	}
}

func readPrune(f field) (step string, err error) {
	if err = f.readKeys(keys{"step": into(&step, field.name)}); err == nil && step == "" {
		err = f.errorf(`"step" is missing; name the report that counts the command's progress, as in {step: epoch}`)
	}
	return step, err
}

// Stop holds the rules of the key "stop". Each is nil where it is left out.
type Stop struct {
	Target   *float64
	Patience *int
	After    *time.Duration
	Gain     *float64
}

func readStop(f field) (stop Stop, err error) {
	err = f.readKeys(keys{
		"target":   into(&stop.Target, optional(field.number)),
		"patience": into(&stop.Patience, optional(field.count)),
		"after":    into(&stop.After, optional(readDuration)),
		"gain":     into(&stop.Gain, optional(field.number)),
	})
	return stop, err
}

func readDuration(f field) (time.Duration, error) {
	duration, ok := ParseDuration(f.node.Value)
	if !ok {
		return 0, f.expected("a time such as 90s, 1h30m or 48h")
	}
	return duration, nil
}

// ParseDuration reads a time such as 90s or 1h30m, or a number of seconds. It must not be negative.
func ParseDuration(text string) (time.Duration, bool) {
	if _, isNumber := parseNumber(text); isNumber {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	return duration, err == nil && duration >= 0
}

func refuse(reason string, path ...string) error { return &lode.InputError{Path: path, Reason: reason} }

// checkTuning checks the keys that `lode run` acts on, against a study that has its Spec.
func (s *Study) checkTuning() error {
	objective, several := s.Options.Objectives[0], len(s.Options.Objectives) > 1
	switch {
	case s.Confirm > 0 && s.Baseline == nil:
		return refuse(`needs "baseline", the settings to compare the winner with`, "confirm")
	case objective.Explore && (s.Stop.Target != nil || s.Stop.Gain != nil || s.Stop.Patience != nil):
		return refuse("target, gain and patience are for a search of the best, and this study explores; give it a budget", "stop")
	case s.Confirm == 1:
		return refuse("one pair of runs gives no interval; ask for 2 or more, or 0 for none", "confirm")
	case s.Stop.Target != nil && several:
		return refuse("is for one objective, and the study has several", "stop", "target")
	case s.Stop.Gain != nil && (several || objective.Match != nil):
		return refuse("is for one objective that is minimised or maximised", "stop", "gain")
	case s.Stop.Gain != nil && *s.Stop.Gain < 0:
		return refuse("cannot be negative", "stop", "gain")
	}
	for name := range s.Patterns {
		if s.isTaken(name) && !slices.Contains(s.Context(), name) {
			return refuse("a result cannot have a parameter's name, or a reserved one", "results", name)
		}
	}
	if err := s.checkBaseline(); err != nil {
		return err
	}
	return s.Tuned().Check(s.Space)
}

func (s *Study) isTaken(name string) bool {
	return spec.IsReserved(name) ||
		slices.ContainsFunc(s.Space, func(p lode.Parameter) bool { return strings.EqualFold(p.Name, name) })
}

// checkBaseline holds the baseline to the parameters' names and kinds, but not to their bounds.
func (s *Study) checkBaseline() error {
	if s.Baseline == nil {
		return nil
	}
	at := spec.Place{"baseline"}
	if _, err := s.Spec.Positions(at, slices.Sorted(maps.Keys(s.Baseline))); err != nil {
		return err
	}
	if _, named := s.Baseline[s.Spec.Workload()]; named {
		return at.In(s.Spec.Workload()).Errorf("the baseline runs on every workload, so it names none")
	}
	if f := s.Spec.Fidelities(); f != nil {
		if maps.Copy(s.Baseline, s.Spec.WithFidelity(s.Baseline)); f.Of(s.Baseline) != f.Highest {
			return at.In(f.Name).Errorf("the baseline runs at the highest fidelity, %v, as the best does", f.Highest)
		}
	}
	_, err := s.Spec.Encode(at, make([]float64, len(s.Space)), s.Baseline)
	return err
}

func (s Study) parameterNames() []string {
	names := make([]string, len(s.Space))
	for i, parameter := range s.Space {
		names[i] = parameter.Name
	}
	return names
}

// Context returns the names of the parameters that have that role.
func (s Study) Context() (names []string) {
	for _, p := range s.Space {
		if p.Role == spec.Context {
			names = append(names, p.Name)
		}
	}
	return names
}

// Tuned returns the file's command, as a trial runs it.
func (s Study) Tuned() runner.Command {
	templates := map[string]string{}
	for name, path := range s.Templates {
		templates[name] = s.resolved(path)
	}
	return runner.Command{
		TemplatePaths: templates,
		Args:          s.Command, Setup: s.Setup, Cleanup: s.Cleanup, Env: s.Env, Dir: s.Dir, StageDir: s.Dir, Parameters: s.parameterNames(), Reals: s.Reals,
		Objectives: s.Measures.Objectives, Required: s.Measures.Others, Context: s.Context(), Patterns: s.Patterns, Step: s.Options.Prune,
	}
}
