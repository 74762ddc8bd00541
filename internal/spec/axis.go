package spec

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/space"
)

const (
	mostParameters = 1000
	// mostSteps keeps every step distinct in a coordinate's 53 bits.
	mostSteps = 1e15
)

// checkName refuses a parameter's or result's name that lode uses for something else.
func checkName(at Place, name string) error {
	switch lower := strings.ToLower(name); {
	case strings.TrimSpace(name) == "":
		return at.Errorf("a name cannot be empty")
	case lower == "trial" || lower == "slot":
		return at.Errorf("the name %q is reserved for the placeholder {%s}", name, lower)
	case strings.HasPrefix(lower, "lode_"):
		return at.Errorf("the name %q is reserved: lode_ starts the columns that lode adds", name)
	case strings.HasSuffix(lower, "_se"):
		return at.Errorf("the name %q is reserved: _se ends the name of a standard error", name)
	default:
		return nil
	}
}

// axis checks the parameter and returns it in the engine's terms.
func (p Parameter) axis() (space.Axis, error) {
	at := Place{"parameters", p.Name}
	if err := cmp.Or(checkName(at, p.Name), p.checkRole()); err != nil {
		return space.Axis{}, err
	}
	if err := p.checkDescriptors(at); err != nil {
		return space.Axis{}, err
	}
	if p.Values != nil {
		return p.listedAxis(at)
	}
	if err := p.checkRange(at); err != nil {
		return space.Axis{}, err
	}
	if p.Integer && p.Step == 0 {
		p.Step = 1
	}
	if p.Step > 0 && max(p.Max-p.Min, math.Abs(p.Min), math.Abs(p.Max))/p.Step > mostSteps {
		return space.Axis{}, at.Errorf("steps of %v are too fine to tell apart between %v and %v", p.Step, p.Min, p.Max)
	}
	return space.Range(p.Min, p.Max, p.Step, p.Log), nil
}

func (p Parameter) checkRange(at Place) error {
	whole := func(x float64) bool { return x == math.Trunc(x) }
	switch {
	case !isFinite(p.Min):
		return at.In("min").Errorf("must be a finite number, not %v", p.Min)
	case !isFinite(p.Max):
		return at.In("max").Errorf("must be a finite number, not %v", p.Max)
	case p.Min > p.Max:
		return at.In("min").Errorf("%v is above max, %v", p.Min, p.Max)
	case !isFinite(p.Max - p.Min):
		return at.Errorf("the range from %v to %v is too wide to compute with", p.Min, p.Max)
	case p.Log && p.Min <= 0:
		return at.In("min").Errorf("a log range must start above 0, not at %v", p.Min)
	case !isFinite(p.Step) || p.Step < 0:
		return at.In("step").Errorf("must be above 0, not %v", p.Step)
	case p.Log && p.Step > 0:
		return at.In("step").Errorf("cannot be combined with log; list the values instead")
	case p.Scale != "":
		return at.In("scale").Errorf("applies to a list of values; a range takes log")
	case p.Integer && !(whole(p.Min) && whole(p.Max) && whole(p.Step)):
		return at.Errorf("an integer range needs whole numbers for min, max and step")
	default:
		return nil
	}
}

func (p Parameter) listedAxis(at Place) (space.Axis, error) {
	if p.Min != 0 || p.Max != 0 || p.Step != 0 || p.Log || p.Integer {
		return space.Axis{}, at.Errorf("values cannot be combined with min, max, step, log or type")
	}
	if len(p.Values) == 0 {
		return space.Axis{}, at.In("values").Errorf("lists nothing to choose from")
	}
	levels := make([]float64, len(p.Values))
	for i, value := range p.Values {
		if levels[i] = value.Float(); !isFinite(levels[i]) {
			return space.Axis{}, at.In("values", strconv.Itoa(i)).Errorf("must be finite, not %v", levels[i])
		}
	}
	// Sorting shows that levels differ far sooner than spelling does, and a pool may have a million.
	if slices.Sort(levels); p.categorical() || len(slices.Compact(levels)) < len(p.Values) {
		spelled := make(map[string]bool, len(p.Values))
		for i, value := range p.Values {
			if spelled[value.String()] {
				return space.Axis{}, at.In("values", strconv.Itoa(i)).Errorf("%q is listed twice", value)
			}
			spelled[value.String()] = true
		}
	}
	switch scale := space.Scale(p.Scale); {
	case p.categorical() && scale != space.Auto:
		return space.Axis{}, at.In("scale").Errorf("applies only when all the values are numbers, and have no descriptors")
	case p.categorical():
		return space.Categories(len(p.Values)), nil
	case !slices.Contains([]space.Scale{space.Auto, space.Rank, space.Linear, space.Log}, scale):
		return space.Axis{}, at.In("scale").Errorf("must be rank, linear or log, not %q", scale)
	case scale == space.Log && slices.Min(levels) <= 0:
		return space.Axis{}, at.In("scale").Errorf("a log scale needs values above 0, not %v", slices.Min(levels))
	case !isFinite(slices.Max(levels) - slices.Min(levels)):
		return space.Axis{}, at.In("values").Errorf("lie too far apart to compute with")
	default:
		return space.Levels(levels, scale), nil
	}
}

func (p Parameter) categorical() bool {
	return p.Descriptors != nil || slices.ContainsFunc(p.Values, func(v Value) bool { return !v.IsNumber() })
}
