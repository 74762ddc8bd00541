package lode

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/spell"
)

// codec translates between Params and the engine's coordinates.
type codec struct {
	names []string
	axes  space.Space
	// region is nil unless there are constraints on parameters, or conditions.
	region *region.Region
	// categories holds a categorical parameter's values, and indexes their positions by spelling.
	// A category that the space does not list is indexed past the end when first met.
	categories [][]Value
	indexes    []map[string]int
}

func newCodec(s Space) (*codec, error) {
	if len(s) == 0 || len(s) > mostParameters {
		return nil, place{"parameters"}.Errorf("a study needs from 1 to %d parameters, not %d", mostParameters, len(s))
	}
	c := &codec{categories: make([][]Value, len(s)), indexes: make([]map[string]int, len(s))}
	folded := make(map[string]string, len(s))
	for k, p := range s {
		axis, err := p.axis()
		if err != nil {
			return nil, err
		}
		if other, taken := folded[strings.ToLower(p.Name)]; taken {
			return nil, place{"parameters", p.Name}.Errorf("has the same name as %q, letter case aside", other)
		}
		folded[strings.ToLower(p.Name)] = p.Name
		c.names, c.axes = append(c.names, p.Name), append(c.axes, axis)
		if axis.Categorical() {
			c.categories[k], c.indexes[k] = slices.Clone(p.Values), make(map[string]int, len(p.Values))
			for i, value := range p.Values {
				c.indexes[k][value.String()] = i
			}
		}
	}
	return c, nil
}

// positions returns the place of each named parameter in the space.
func (c *codec) positions(at place, names []string) (positions []int, err error) {
	for _, name := range names {
		k := slices.Index(c.names, name)
		if k < 0 {
			return nil, at.In(name).Errorf("no such parameter%s", spell.Hint(name, c.names))
		}
		positions = append(positions, k)
	}
	return positions, nil
}

// number returns a value as axis k takes it: a category is its index.
func (c *codec) number(k int, value Value) float64 {
	if c.indexes[k] == nil {
		return value.Float()
	}
	index, known := c.indexes[k][value.String()]
	if !known {
		index = len(c.indexes[k])
		c.indexes[k][value.String()] = index
	}
	return float64(index)
}

// encode writes the coordinates of params. It refuses a value of the wrong kind, and the lack of an
// active parameter. It returns the name of one whose value has no coordinate (0 or less on a log range), or "".
func (c *codec) encode(at place, x []float64, params Params) (unplaced string, err error) {
	var wanting []int
	for k, name := range c.names {
		value, placed := params[name]
		switch {
		case !placed:
		case !c.axes[k].Categorical() && !value.IsNumber():
			return "", at.In(name).Errorf("must be a number, not %q", value)
		case !isFinite(value.Float()):
			return "", at.In(name).Errorf("must be finite, not %v", value.Float())
		default:
			x[k], placed = c.axes[k].Encode(c.number(k, value))
		}
		if !placed {
			x[k], wanting = c.axes[k].Middle(), append(wanting, k)
		}
	}
	inactive := c.region.Rest(x)
	for _, k := range wanting {
		switch _, given := params[c.names[k]]; {
		case inactive != nil && inactive[k]:
		case !given:
			return "", at.Errorf("has no value for the parameter %q", c.names[k])
		default:
			unplaced = c.names[k]
		}
	}
	return unplaced, nil
}

// stranger returns the name of an active parameter whose value could not be suggested, or "". Params are encoded in x.
func (c *codec) stranger(x []float64, params Params) string {
	inactive := c.region.Inactive(x)
	for k, name := range c.names {
		if (inactive == nil || !inactive[k]) && !c.axes[k].Contains(c.number(k, params[name])) {
			return name
		}
	}
	return ""
}

// active removes from params, which are encoded in x, those that are inactive.
func (c *codec) active(x []float64, params Params) Params {
	for k, off := range c.region.Inactive(x) {
		if off {
			delete(params, c.names[k])
		}
	}
	return params
}

// value is the inverse of number. A category that the space does not list, as an inactive one may be, becomes 0.
func (c *codec) value(k int, number float64) Value {
	if c.categories[k] == nil {
		return Number(number)
	}
	if index := int(number); index < len(c.categories[k]) {
		return c.categories[k][index]
	}
	return Value{}
}

// values returns a point as the user's own functions take it: see [Model.KernelFunc].
func (c *codec) values(x []float64) []float64 {
	values := make([]float64, len(x))
	for k, v := range x {
		values[k] = c.axes[k].Continuous(v)
	}
	return values
}

// ofCoordinates returns one of the user's own functions, times the factor, as the engine calls it. Nil stays nil.
func (c *codec) ofCoordinates(factor float64, f func(values []float64) float64) func(x []float64) float64 {
	if f == nil {
		return nil
	}
	return func(x []float64) float64 { return factor * f(c.values(x)) }
}
