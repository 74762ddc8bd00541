package lode

import (
	"maps"
	"slices"
	"strings"

	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/spell"
)

// codec translates between Params and the engine's coordinates.
type codec struct {
	names []string
	axes  space.Space
	// categories holds a categorical parameter's values, and indexes their positions by spelling.
	// A category that the space does not list is indexed past the end when first met.
	categories [][]Value
	indexes    []map[string]int
}

func newCodec(s Space) (*codec, error) {
	if len(s) == 0 || len(s) > mostParameters {
		return nil, place{"parameters"}.errorf("a study needs from 1 to %d parameters, not %d", mostParameters, len(s))
	}
	c := &codec{categories: make([][]Value, len(s)), indexes: make([]map[string]int, len(s))}
	folded := make(map[string]string, len(s))
	for k, p := range s {
		axis, err := p.axis()
		if err != nil {
			return nil, err
		}
		if other, taken := folded[strings.ToLower(p.Name)]; taken {
			return nil, place{"parameters", p.Name}.errorf("has the same name as %q, letter case aside", other)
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

// check refuses params that lack a parameter or give one a value of the wrong kind.
func (c *codec) check(at place, params Params) error {
	for k, name := range c.names {
		switch value, given := params[name]; {
		case !given:
			return at.errorf("has no value for the parameter %q", name)
		case !c.axes[k].Categorical() && !value.IsNumber():
			return at.in(name).errorf("must be a number, not %q", value)
		case !isFinite(value.Float()):
			return at.in(name).errorf("must be finite, not %v", value.Float())
		}
	}
	return nil
}

// checkContains refuses params that are not a point of the space.
func (c *codec) checkContains(at place, params Params) error {
	if _, err := c.positions(at, slices.Sorted(maps.Keys(params))); err != nil {
		return err
	}
	if err := c.check(at, params); err != nil {
		return err
	}
	for k, name := range c.names {
		if !c.axes[k].Contains(c.number(k, params[name])) {
			return at.in(name).errorf("%q is not among this parameter's values", params[name])
		}
	}
	return nil
}

// positions returns the place of each named parameter in the space.
func (c *codec) positions(at place, names []string) (positions []int, err error) {
	for _, name := range names {
		k := slices.Index(c.names, name)
		if k < 0 {
			return nil, at.in(name).errorf("no such parameter%s", spell.Hint(name, c.names))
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

// encode writes the coordinates of checked params, and returns the name of
// a parameter whose value has none (0 or less on a log range), or "".
func (c *codec) encode(x []float64, params Params) (unplaced string) {
	for k, name := range c.names {
		var placed bool
		if x[k], placed = c.axes[k].Encode(c.number(k, params[name])); !placed {
			return name
		}
	}
	return ""
}

// decode returns the point of the space nearest to x.
func (c *codec) decode(x []float64) Params {
	return c.params(func(k int) float64 { return c.axes[k].Decode(x[k]) })
}

// params returns the point whose values are these numbers, as the axes take them.
func (c *codec) params(number func(k int) float64) Params {
	params := make(Params, len(c.names))
	for k, name := range c.names {
		if c.categories[k] != nil {
			params[name] = c.categories[k][int(number(k))]
		} else {
			params[name] = Number(number(k))
		}
	}
	return params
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
