package spec

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/transfer"
)

// MostEarlier is how many earlier studies one may learn from.
const MostEarlier = 200

// Earlier is a study of a related task, to learn from. Only the order of its results counts, so they may be on any scale.
type Earlier struct {
	// Name says which it is, in errors and in a Fit.
	Name string
	// Trials yields each point with its results, under today's names, and may be read many times. A point may lie outside
	// the space, lack parameters and have others. A result of NaN, as of a failed trial, ranks below all the rest.
	Trials iter.Seq2[Params, Results]
}

// Lesson says what an earlier study offers on one outcome.
type Lesson struct {
	Name    string
	Results int
	// Lacks names the parameters that did not vary in it.
	Lacks []string
}

// Known is what a study knows beforehand, in the engine's terms: its descriptors reduced, and its earlier studies encoded.
type Known struct {
	// Lessons describes each outcome's earlier studies.
	Lessons [][]Lesson
	// Described names the parameters whose descriptors tell their categories apart.
	Described []string

	axes    space.Space
	sources []*transfer.Sources // for each outcome, or nil
	// unlisted holds the indexes that were given to categories which the space does not list.
	unlisted []map[string]int
}

// ReadKnown works through the descriptors and the earlier studies, which [New] only checks.
func (s *Spec) ReadKnown() (*Known, error) {
	c := s.Growing()
	known := &Known{Lessons: make([][]Lesson, len(s.Outcomes)), sources: make([]*transfer.Sources, len(s.Outcomes)), unlisted: c.unlisted}
	known.axes = s.embedded(c)
	for k, name := range s.Names {
		if known.axes[k].Embedding != nil {
			known.Described = append(known.Described, name)
		}
	}
	for i, earlier := range s.Options.LearnFrom {
		studies, err := s.readEarlier(Place{"learn_from", strconv.Itoa(i)}, c, earlier, math.MaxInt)
		if err != nil {
			return nil, err
		}
		for o, study := range studies {
			if !s.ranks(study) {
				continue
			}
			if known.sources[o] == nil {
				known.sources[o] = &transfer.Sources{Space: known.axes}
			}
			known.sources[o].Studies = append(known.sources[o].Studies, study)
			known.Lessons[o] = append(known.Lessons[o], Lesson{earlier.Name, len(study.Y), s.unvaried(study.X)})
		}
	}
	return known, nil
}

// Informed returns the Problem with what is known, and a growing Codec that agrees with it. Known may be
// that of a Spec which differs from s only in the part of the space that is searched.
func (s *Spec) Informed(known *Known) (propose.Problem, *Codec) {
	problem, c := s.Problem, s.Growing()
	problem.Space, problem.Others = slices.Clone(problem.Space), slices.Clone(problem.Others)
	for k := range known.axes {
		problem.Space[k].Embedding, problem.Space[k].Oddness = known.axes[k].Embedding, known.axes[k].Oddness
		c.unlisted[k] = maps.Clone(known.unlisted[k])
	}
	for o, sources := range known.sources {
		outcome := &problem.Outcome
		if o > 0 {
			outcome = &problem.Others[o-1]
		}
		if outcome.Earlier = sources; sources != nil && s.Options.Initial == nil && outcome.Objective && outcome.Target == nil {
			problem.Initial = min(problem.Initial, propose.GuidedInitial)
		}
	}
	return problem, c
}

// CheckEarlier refuses an earlier study that has nothing to teach, as one that is named in a study file is then a mistake.
func (s *Spec) CheckEarlier(at Place, earlier Earlier) error {
	for _, most := range []int{20, math.MaxInt} { // The first few trials nearly always settle it.
		if studies, err := s.readEarlier(at, s.Growing(), earlier, most); err != nil || slices.ContainsFunc(studies, s.ranks) {
			return err
		}
	}
	return at.Errorf("%s has nothing to learn from: that takes two finished trials that differ in %q, and in a parameter of this study", earlier.Name, s.Outcomes[0].Name)
}

// ranks reports whether an earlier study puts one point above another.
func (s *Spec) ranks(study transfer.Study) bool {
	differ := slices.ContainsFunc(study.X, func(x []float64) bool { return !slices.Equal(x, study.X[0]) })
	return differ && slices.Min(study.Y) < slices.Max(study.Y)
}

// unvaried returns the names of the parameters that could differ among the points, and do not.
func (s *Spec) unvaried(points [][]float64) (names []string) {
	for k, name := range s.Names {
		if s.Axes[k].Count() != 1 && s.roles[k] != Workload && !slices.ContainsFunc(points, func(x []float64) bool { return x[k] != points[0][k] }) {
			names = append(names, name)
		}
	}
	return names
}

// readEarlier returns what the first trials of an earlier study, up to that many, have of each outcome.
func (s *Spec) readEarlier(at Place, c *Codec, earlier Earlier, most int) ([]transfer.Study, error) {
	studies, count := make([]transfer.Study, len(s.Outcomes)), 0
	exact := s.formulas.exact()
	for params, results := range earlier.Trials {
		if count == most {
			break
		}
		x := make([]float64, len(s.Axes))
		placed, err := c.encodePart(at.In("trials", strconv.Itoa(count)), x, params)
		if count++; err != nil {
			return nil, err
		}
		derived := s.deriveEarlier(x, params, results)
		for o, outcome := range s.Outcomes {
			if _, known := exact[outcome.Name]; known {
				continue
			}
			y, measured := derived[outcome.Name]
			if !measured {
				y, measured = results[outcome.Name]
			}
			if y *= outcome.Sign(); !isFinite(y) {
				// To fail is to do badly at an objective, but says nothing of a result that is matched or only limited.
				y, measured = math.Inf(-1), outcome.Optimized && outcome.Match == nil
			}
			if placed && measured {
				studies[o].X, studies[o].Y = append(studies[o].X, x), append(studies[o].Y, y)
			}
		}
	}
	for o := range studies {
		studies[o] = s.averageEarlier(o, studies[o])
	}
	return studies, nil
}

// deriveEarlier applies today's formulas to an earlier trial, with the parameters that it lacks as they are in x.
func (s *Spec) deriveEarlier(x []float64, params Params, results Results) Results {
	if len(s.Derived()) == 0 {
		return nil
	}
	whole := s.Decode(x, nil)
	maps.Copy(whole, params)
	return s.Evaluate(whole, results)
}

// encodePart is like Encode for a point that may lack parameters, which it puts in the middle. It reports whether every value has a place.
func (c *Codec) encodePart(at Place, x []float64, params Params) (placed bool, err error) {
	for k, name := range c.Names {
		value, given := params[name]
		switch {
		case !given:
			x[k] = c.Axes[k].Middle()
		case !c.Axes[k].Categorical() && !value.IsNumber() || !isFinite(value.Float()):
			return false, at.In(name).Errorf("must be a finite number, not %q", value)
		default:
			if x[k], placed = c.Axes[k].Encode(c.number(k, value)); !placed {
				return false, nil
			}
		}
	}
	c.Region.Rest(x)
	return true, nil
}

// checkKnown refuses earlier studies and descriptors that the model could not use.
func (s *Spec) checkKnown() error {
	at, model := Place{"learn_from"}, s.Options.Model
	described := slices.IndexFunc(s.Space, func(p Parameter) bool { return p.Descriptors != nil })
	switch {
	case len(s.Options.LearnFrom) > MostEarlier:
		return at.Errorf("has %d studies, more than the limit of %d", len(s.Options.LearnFrom), MostEarlier)
	case slices.ContainsFunc(s.Options.LearnFrom, func(e Earlier) bool { return e.Trials == nil }):
		return at.Errorf("has a study whose Trials is nil")
	case len(s.Options.LearnFrom) > 0 && model.Kernel == "wiener":
		return at.Errorf("gives the model a further input, and the wiener kernel takes only one")
	case described >= 0 && model.KernelFunc != nil:
		return Place{"parameters", s.Names[described], "descriptors"}.Errorf("are inputs of lode's kernels, and your own kernel would not see them")
	default:
		return nil
	}
}
