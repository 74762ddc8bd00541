package studyfile

import (
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/table"
)

// Edits returns Was and Past as [table.ReadResults] and [table.AppendTo] take them.
func (s Study) Edits() (edits []table.Edit) {
	for _, p := range s.Space {
		edit := table.Edit{Name: p.Name, Was: s.Was[p.Name]}
		if past, given := s.Past[p.Name]; given {
			edit.Past = &past
		}
		if edit.Was != "" || edit.Past != nil {
			edits = append(edits, edit)
		}
	}
	return edits
}

// readEdits reads what a parameter says of earlier trials, once the whole space is known.
func (s *Study) readEdits(f field, p lode.Parameter) error {
	if was, given := f.given("was"); given {
		old, err := was.name()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(s.Space, func(other lode.Parameter) bool { return other.Name == old }) {
			return was.errorf("%q is still the name of a parameter; was gives a name that is no longer in use", old)
		}
		for name, other := range s.Was {
			if other == old {
				return was.errorf("%q is already the old name of %q", old, name)
			}
		}
		put(&s.Was, p.Name, old)
	}
	if past, given := f.given("past"); given {
		value, err := past.value()
		if err == nil && !slices.ContainsFunc(p.Values, func(v lode.Value) bool { return !v.IsNumber() }) {
			var number float64
			number, err = past.number()
			value = lode.Number(number)
		}
		if err != nil {
			return err
		}
		put(&s.Past, p.Name, value)
	}
	return nil
}

func put[M ~map[string]T, T any](mapping *M, key string, value T) {
	if *mapping == nil {
		*mapping = M{}
	}
	(*mapping)[key] = value
}
