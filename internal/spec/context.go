package spec

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/spell"
)

// checkGiven holds Options.Given to the context's names and kinds. A value may lie outside the bounds, as the weather may.
func (s *Spec) checkGiven() error {
	var names []string
	for _, k := range s.WithRole(Context) {
		names = append(names, s.Names[k])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Options.Given)) {
		at, k, value := Place{"given", name}, slices.Index(s.Names, name), s.Options.Given[name]
		switch {
		case k >= 0 && s.roles[k] != Context:
			return at.Errorf("is not a context: give the parameter `role: context`, or hold it with a constraint such as --where")
		case k < 0:
			return at.Errorf("no such context%s", spell.Hint(name, names))
		case s.Axes[k].Categorical() && !s.Axes[k].Contains(s.number(k, value)):
			return at.Errorf("%q is not among this parameter's values%s", value, spell.Hint(value.String(), slices.Sorted(maps.Keys(s.indexes[k]))))
		}
		if _, placed, err := s.coordinate(Place{"given"}, k, value); err != nil {
			return err
		} else if !placed {
			return at.Errorf("a log range has no place for %v", value)
		}
	}
	return nil
}

// Today is the context of a suggestion or a recommendation.
type Today struct {
	// Point holds the context's values. The other coordinates of X are 0.
	Point
	// Notes say where each value that was not given comes from.
	Notes []string
}

// String returns the values, as in "humidity = 45, load = high".
func (t Today) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(t.Params)) {
		parts = append(parts, name+" = "+t.Params[name].String())
	}
	return strings.Join(parts, ", ")
}

// Today returns what is given and, for the rest of the context, the latest value that a trial has, or else the middle one.
// The trials' points come latest first.
func (c *Codec) Today(given Params, latestFirst iter.Seq[Params]) Today {
	today := Today{Point: Point{Params{}, make([]float64, len(c.Axes))}}
	for _, k := range c.WithRole(Context) {
		name := c.Names[k]
		take := func(params Params) bool {
			value, found := params[name]
			x, placed, _ := c.coordinate(nil, k, value)
			if found && placed {
				today.Params[name], today.X[k] = c.Listed(name, value), x
			}
			return found && placed
		}
		if take(given) {
			continue
		}
		source := "no trial has a value yet"
		take(Params{name: c.value(k, c.Axes[k].Decode(c.Axes[k].Middle()))})
		for params := range latestFirst {
			if take(params) {
				source = "as in the latest trial"
				break
			}
		}
		today.Notes = append(today.Notes, name+" is not given, so it is taken to be "+today.Params[name].String()+" ("+source+")")
	}
	return today
}

// narrowed is [New] for options with Where. Start points that break it are passed over.
func narrowed(space Space, options Options) (*Spec, error) {
	whole := options
	whole.Where = nil
	study, err := New(space, whole)
	if err != nil {
		return nil, err
	}
	whole.Start, whole.Constraints = nil, slices.Concat(options.Constraints, options.Where)
	s, err := New(space, whole)
	if input, ok := errors.AsType[*InputError](err); ok {
		path := input.Path
		if input.Path = (Place{"where"}); path[0] == "constraints" && len(path) == 2 {
			i, _ := strconv.Atoi(path[1])
			input.Path = append(input.Path, strconv.Itoa(i-len(options.Constraints)))
		}
	}
	if err != nil {
		return nil, err
	}
	for _, name := range s.ResultNames() {
		if known := study.ResultNames(); !slices.Contains(known, name) {
			return nil, Place{"where"}.Errorf("%q is neither a parameter nor a result that the study names%s", name, spell.Hint(name, slices.Concat(s.Names, known)))
		}
	}
	s.Options, s.Problem.Untried = options, true
	s.Start = slices.DeleteFunc(study.Start, func(start Point) bool { return !s.Region.Holds(start.X) })
	return s, nil
}
