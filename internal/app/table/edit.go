package table

import (
	"slices"

	"github.com/lode/lode"
)

// Edit says how to read a parameter from rows that are older than a change to it.
type Edit struct {
	Name string
	// Was is the column to read if none has the parameter's name.
	Was string
	// Past, unless nil, stands in for a blank cell, and for a missing column.
	Past *lode.Value
}

// renamed gives each column that goes by an old name its parameter's present one.
func (q query) renamed(names []string) []string {
	for _, edit := range q.edits {
		if edit.Was == "" || slices.ContainsFunc(names, func(name string) bool { return fold(name) == fold(edit.Name) }) {
			continue
		}
		for column, name := range names {
			if fold(name) == fold(edit.Was) {
				names[column] = edit.Name
			}
		}
	}
	return names
}

// editOf returns what is known of a parameter's history, which may be nothing.
func (q query) editOf(name string) Edit {
	if i := slices.IndexFunc(q.edits, func(edit Edit) bool { return edit.Name == name }); i >= 0 {
		return q.edits[i]
	}
	return Edit{Name: name}
}

// in finds the parameter among a trial's.
func (e Edit) in(params lode.Params) (value lode.Value, found bool) {
	if value, found = params[e.Name]; !found && e.Was != "" {
		value, found = params[e.Was]
	}
	if !found && e.Past != nil {
		return *e.Past, true
	}
	return value, found
}
