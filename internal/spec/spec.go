package spec

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/region"
)

// Spec is a study that passed every check, with its expressions parsed. It never changes, and is safe for concurrent use.
type Spec struct {
	// Space and Options are as they were given.
	Space   Space
	Options Options
	*Codec
	// Outcomes are the objectives, and then the other results that have limits.
	Outcomes []Outcome
	// Limits are the constraints on results, in the order that they were given.
	Limits []Limit
	// Start holds the start points, without their inactive parameters.
	Start []Point
	// Problem is all of it in the engine's terms, but for the pool: see [Spec.ReadCandidates].
	Problem propose.Problem

	formulas formulas
}

// Point is a point in both its forms.
type Point struct {
	Params Params
	X      []float64
}

// New checks a study, but for its candidates, which may be a million. Every error is an [*InputError].
func New(space Space, options Options) (*Spec, error) {
	if len(options.Where) > 0 {
		return narrowed(space, options)
	}
	c, err := newCodec(space)
	if err != nil {
		return nil, err
	}
	s := &Spec{Space: space, Options: options, Codec: c}
	if s.formulas, err = readFormulas(options.Derived, c); err != nil {
		return nil, err
	}
	rules, err := readRules(space, options.Constraints, c, s.formulas.exact())
	if err != nil {
		return nil, err
	}
	s.Limits, c.Region = rules.limits, region.New(c.Axes, rules.clauses, rules.conditions)
	if s.Outcomes, err = options.outcomes(c, s.Limits); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.checkExplore(), s.checkPrune(), options.checkBounds()); err != nil {
		return nil, err
	}
	if s.Problem, err = options.problem(c, s.Outcomes); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.checkRoles(rules), s.checkGiven(), s.addWorkloads(rules), s.addFidelity(rules), s.addFormulas()); err != nil {
		return nil, err
	}
	s.Problem.Context = c.WithRole(Context)
	s.Problem.Untried = len(s.Problem.Context) > 0
	if err := s.checkKnown(); err != nil {
		return nil, err
	}
	if options.Candidates == nil {
		if s.Problem.Interior, err = rules.interior(c); err != nil {
			return nil, err
		}
	}
	for i, params := range options.Start {
		x, err := s.Locate(Place{"start", strconv.Itoa(i)}, params)
		if err != nil {
			return nil, err
		}
		s.Start = append(s.Start, Point{c.active(x, maps.Clone(c.WithFidelity(params))), x})
	}
	return s, nil
}

// checkExplore refuses what spends less on poor settings, in a study that is to learn of those as much as of the good.
func (s *Spec) checkExplore() error {
	if s.Outcomes[0].Explore && (s.Options.Prune != "" || len(s.WithRole(Fidelity))+len(s.WithRole(Workload)) > 0) {
		return Place{"explore"}.Errorf("learns of poor settings as much as of good ones, and pruning, a fidelity and workloads all cut the poor ones short: leave those out")
	}
	return nil
}

// Lacking returns the name of an objective that is not among the results, or "".
func (s *Spec) Lacking(results Results) string {
	for _, outcome := range s.Outcomes {
		if _, measured := results[outcome.Name]; outcome.Optimized && !measured {
			return outcome.Name
		}
	}
	return ""
}

// ResultNames returns the objectives' names, and then those of the other results that the constraints and the cost name.
func (s *Spec) ResultNames() (names []string) {
	for _, outcome := range s.Outcomes {
		names = append(names, outcome.Name)
	}
	if cost := s.Options.Cost; cost != "" && !slices.Contains(names, cost) {
		names = append(names, cost)
	}
	return names
}

// Broken returns the text of each limit that the results break, or have no reading for.
func (s *Spec) Broken(results Results, texts map[string]string) (broken []string) {
	for _, limit := range s.Limits {
		if !limit.Holds(results, texts) {
			broken = append(broken, limit.Text)
		}
	}
	return broken
}

// Recommendable reports whether a point is within the bounds, on the steps or not, and meets the constraints on parameters.
func (s *Spec) Recommendable(params Params) bool {
	x := make([]float64, len(s.Axes))
	unplaced, err := s.Encode(nil, x, params)
	return err == nil && unplaced == "" && s.inside(x) && s.Region.Holds(x)
}

// Locate returns the coordinates of a point that could be suggested, or says why it could not.
func (s *Spec) Locate(at Place, params Params) ([]float64, error) {
	x := make([]float64, len(s.Axes))
	if _, err := s.Positions(at, slices.Sorted(maps.Keys(params))); err != nil {
		return nil, err
	}
	if _, err := s.Encode(at, x, params); err != nil {
		return nil, err
	}
	if name := s.disallowed(x, params); name != "" {
		return nil, at.In(name).Errorf("%q is not among this parameter's values", params[name])
	}
	if !s.mayHold(x, params) {
		return nil, at.Errorf("breaks a constraint")
	}
	return x, nil
}
