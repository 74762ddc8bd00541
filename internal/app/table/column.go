package table

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/spell"
)

// optional returns the column of a name, or absent.
func (t *table) optional(name string) (int, error) {
	key := fold(name)
	var matches []int
	for column, candidate := range t.names {
		if candidate == name || t.keys[column] == key && !slices.Contains(t.query.parameters, candidate) {
			matches = append(matches, column)
		}
	}
	// Only lode's own tables are trusted to mean a difference in case.
	if len(matches) > 1 && slices.Contains(t.names, stateColumn) && slices.Contains(t.names, name) {
		matches = slices.DeleteFunc(matches, func(column int) bool { return t.names[column] != name })
	}
	switch len(matches) {
	case 0:
		return absent, nil
	case 1:
		return matches[0], nil
	default:
		return absent, t.duplicate(matches[0], matches[1])
	}
}

func (t *table) duplicate(first, second int) error {
	return t.rowErrorf(t.header, "columns %d and %d are both named %s; rename or remove one",
		first+1, second+1, quote(t.names[first]))
}

// required returns the column of a name.
func (t *table) required(name string) (int, error) {
	column, err := t.optional(name)
	if err != nil || column != absent {
		return column, err
	}
	sought := t.query.names()
	unclaimed := slices.DeleteFunc(slices.Clone(t.names), func(candidate string) bool {
		return candidate == "" || isOwn(candidate) ||
			slices.ContainsFunc(sought, func(s string) bool { return strings.EqualFold(s, candidate) })
	})
	if nearest, edits := spell.Nearest(name, unclaimed); edits >= 0 {
		return absent, t.rowErrorf(t.header, "no column is named %s; the nearest is %s", quote(name), quote(nearest))
	}
	return absent, t.rowErrorf(t.header, "no column is named %s", quote(name))
}

func isOwn(name string) bool { return strings.HasPrefix(fold(name), ownPrefix) }

// text returns a cell as its author meant it: without padding and, in a text file, unescaped.
func (t *table) text(r row, column int) string {
	if t.layout == nil {
		return trim(r.cell(column))
	}
	return unescape(trim(r.cell(column)))
}

// isSought reports a column that the study names.
func (t *table) isSought(column int) bool {
	return slices.ContainsFunc(slices.Concat(t.query.names(), t.query.results.Derived), func(name string) bool { return fold(name) == t.keys[column] })
}
