package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/spell"
)

// Codec translates between Params and the engine's coordinates. It is safe for concurrent use, unless it comes from [Codec.Growing].
type Codec struct {
	Names []string
	Axes  space.Space
	// Region is nil unless there are constraints on parameters, or conditions.
	Region *region.Region
	roles  []string
	// categories holds a categorical parameter's values, and indexes their positions by spelling.
	categories [][]Value
	indexes    []map[string]int
	// unlisted, unless nil, indexes past the end each category that the space does not list, when first met.
	unlisted []map[string]int
	// fidelities is nil unless a parameter has that role.
	fidelities *Fidelities
}

func newCodec(s Space) (*Codec, error) {
	if len(s) == 0 || len(s) > mostParameters {
		return nil, Place{"parameters"}.Errorf("a study needs from 1 to %d parameters, not %d", mostParameters, len(s))
	}
	c := &Codec{categories: make([][]Value, len(s)), indexes: make([]map[string]int, len(s))}
	folded := make(map[string]string, len(s))
	for k, p := range s {
		axis, err := p.axis()
		if err != nil {
			return nil, err
		}
		if other, taken := folded[strings.ToLower(p.Name)]; taken {
			return nil, Place{"parameters", p.Name}.Errorf("has the same name as %q, letter case aside", other)
		}
		folded[strings.ToLower(p.Name)] = p.Name
		c.Names, c.Axes, c.roles = append(c.Names, p.Name), append(c.Axes, axis), append(c.roles, p.Role)
		if axis.Categorical() {
			c.categories[k], c.indexes[k] = slices.Clone(p.Values), make(map[string]int, len(p.Values))
			for i, value := range p.Values {
				c.indexes[k][value.String()] = i
			}
		}
	}
	return c, nil
}

// Positions returns the place of each named parameter in the space.
func (c *Codec) Positions(at Place, names []string) (positions []int, err error) {
	for _, name := range names {
		k := slices.Index(c.Names, name)
		if k < 0 {
			return nil, at.In(name).Errorf("no such parameter%s", spell.Hint(name, c.Names))
		}
		positions = append(positions, k)
	}
	return positions, nil
}

// number returns a value as axis k takes it: a category is its index.
func (c *Codec) number(k int, value Value) float64 {
	if c.indexes[k] == nil {
		return value.Float()
	}
	spelling := value.String()
	if index, listed := c.indexes[k][spelling]; listed {
		return float64(index)
	}
	if c.unlisted == nil {
		return float64(len(c.indexes[k]))
	}
	if c.unlisted[k] == nil {
		c.unlisted[k] = map[string]int{}
	}
	if _, met := c.unlisted[k][spelling]; !met {
		c.unlisted[k][spelling] = len(c.indexes[k]) + len(c.unlisted[k])
	}
	return float64(c.unlisted[k][spelling])
}

// Growing returns a Codec that tells apart the categories that the space does not list, as a model of old trials must.
func (c *Codec) Growing() *Codec {
	growing := *c
	growing.unlisted = make([]map[string]int, len(c.Names))
	return &growing
}

// coordinate returns that of a value of parameter k, and whether it has one. It refuses a value of the wrong kind.
func (c *Codec) coordinate(at Place, k int, value Value) (x float64, placed bool, err error) {
	switch {
	case !c.Axes[k].Categorical() && !value.IsNumber():
		return 0, false, at.In(c.Names[k]).Errorf("must be a number, not %q", value)
	case !isFinite(value.Float()):
		return 0, false, at.In(c.Names[k]).Errorf("must be finite, not %v", value.Float())
	}
	x, placed = c.Axes[k].Encode(c.number(k, value))
	return x, placed, nil
}

// Encode writes the coordinates of params. It refuses a value of the wrong kind, and the lack of an
// active parameter with no role. It returns the name of one whose value has no coordinate (0 or less on a log range), or "".
func (c *Codec) Encode(at Place, x []float64, params Params) (unplaced string, err error) {
	var wanting []int
	for k, name := range c.Names {
		value, placed := params[name]
		if placed {
			if x[k], placed, err = c.coordinate(at, k, value); err != nil {
				return "", err
			}
		}
		if !placed {
			x[k], wanting = c.Axes[k].Middle(), append(wanting, k)
			if f := c.fidelities; f != nil && f.Axis == k {
				x[k] = f.Top
			}
		}
	}
	inactive := c.Region.Rest(x)
	for _, k := range wanting {
		switch _, given := params[c.Names[k]]; {
		case inactive != nil && inactive[k], !given && c.roles[k] != "":
		case !given:
			return "", at.Errorf("has no value for the parameter %q", c.Names[k])
		default:
			unplaced = c.Names[k]
		}
	}
	return unplaced, nil
}

// disallowed returns the name of an active parameter whose value could not be suggested, or "". Params are encoded in x.
func (c *Codec) disallowed(x []float64, params Params) string {
	inactive := c.Region.Inactive(x)
	for k, name := range c.Names {
		if value, given := params[name]; given && (inactive == nil || !inactive[k]) && !c.Axes[k].Contains(c.number(k, value)) {
			return name
		}
	}
	return ""
}

// active removes from params, which are encoded in x, those that are inactive.
func (c *Codec) active(x []float64, params Params) Params {
	for k, off := range c.Region.Inactive(x) {
		if off {
			delete(params, c.Names[k])
		}
	}
	return params
}

// Active returns a point, which may lie outside the bounds, without its inactive parameters, and
// whether it meets the constraints on parameters. It refuses what [Codec.Encode] does.
func (c *Codec) Active(params Params) (active Params, allowed bool, err error) {
	x := make([]float64, len(c.Axes))
	if _, err := c.Encode(nil, x, params); err != nil {
		return nil, false, err
	}
	return c.active(x, maps.Clone(params)), c.Region.Holds(x), nil
}

// value is the inverse of number. A category that the space does not list, as an inactive one may be, becomes 0.
func (c *Codec) value(k int, number float64) Value {
	if c.categories[k] == nil {
		return Number(number)
	}
	if index := int(number); index < len(c.categories[k]) {
		return c.categories[k][index]
	}
	return Value{}
}

// values returns a point as the user's own functions take it: see [Model.KernelFunc].
func (c *Codec) values(x []float64) []float64 {
	values := make([]float64, len(x))
	for k, v := range x {
		values[k] = c.Axes[k].Continuous(v)
	}
	return values
}

// ofCoordinates returns one of the user's own functions, times the factor, as the engine calls it. Nil stays nil.
func (c *Codec) ofCoordinates(factor float64, f func(values []float64) float64) func(x []float64) float64 {
	if f == nil {
		return nil
	}
	return func(x []float64) float64 { return factor * f(c.values(x)) }
}

// Lists reports whether a parameter has a category that is spelled as the value is.
func (c *Codec) Lists(name string, value Value) bool {
	k := slices.Index(c.Names, name)
	return k >= 0 && c.Axes[k].Categorical() && c.Axes[k].Contains(c.number(k, value))
}

// Listed returns that category, such as the boolean for the text "true", or else the value itself.
func (c *Codec) Listed(name string, value Value) Value {
	if k := slices.Index(c.Names, name); c.Lists(name, value) {
		return c.value(k, c.number(k, value))
	}
	return value
}
