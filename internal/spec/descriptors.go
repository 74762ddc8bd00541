package spec

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lode/lode/internal/encode"
	"github.com/lode/lode/internal/space"
	"github.com/lode/lode/internal/spell"
)

// checkDescriptors refuses a category that has no row, and rows that do not match.
func (p Parameter) checkDescriptors(at Place) error {
	if p.Descriptors == nil {
		return nil
	}
	at = at.In("descriptors")
	if p.Values == nil {
		return at.Errorf("describe a list of values, not a range")
	}
	var lacking []string
	for _, value := range p.Values {
		if _, described := p.Descriptors[value.String()]; !described {
			lacking = append(lacking, value.String())
		}
	}
	names := slices.Sorted(maps.Keys(p.Descriptors))
	if lacking != nil {
		return at.Errorf("there is no row for %s%s", someOf(lacking), spell.Hint(lacking[0], names))
	}
	for _, name := range names {
		switch row, first := p.Descriptors[name], p.Descriptors[names[0]]; {
		case len(row) != len(first):
			return at.In(name).Errorf("has %d numbers, and %q has %d", len(row), names[0], len(first))
		case slices.ContainsFunc(row, func(v float64) bool { return math.IsInf(v, 0) }):
			return at.In(name).Errorf("must be finite numbers, or NaN for a gap")
		}
	}
	return nil
}

// someOf quotes the first few names, and counts the rest.
func someOf(names []string) string {
	const shown = 5
	var quoted []string
	for _, name := range names[:min(shown, len(names))] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("or %d more", len(names)-shown))
	}
	return strings.Join(quoted, ", ")
}

// embedded returns the axes with each described parameter's embedding. That also places
// the categories that have a row but are not listed, as those of old trials may be, so c must be growing.
func (s *Spec) embedded(c *Codec) space.Space {
	axes := slices.Clone(s.Axes)
	for k, p := range s.Space {
		if p.Descriptors == nil {
			continue
		}
		rows := make([][]float64, len(p.Descriptors))
		for _, name := range slices.Sorted(maps.Keys(p.Descriptors)) {
			rows[int(c.number(k, Text(name)))] = p.Descriptors[name]
		}
		axes[k].Embedding, axes[k].Oddness = encode.Embed(rows, len(p.Values))
	}
	return axes
}
