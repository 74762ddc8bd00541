package studyfile

import (
	"iter"
	"path/filepath"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/table"
)

// readPool reads the candidates for the declared space.
func (s *Study) readPool(candidates field) error {
	return s.usePool(candidates, func(path, objective string) (*table.Pool, error) {
		return table.ReadPool(path, s.Space, objective, s.Edits()...)
	})
}

// readPoolColumns reads the candidates, and with them the space, for a list of column names.
func (s *Study) readPoolColumns(candidates, parameters field) error {
	names, err := listOf(field.name)(parameters)
	if err != nil {
		return err
	}
	// The names are checked first, as a thousand mistaken ones would each cost a pass over the table.
	standIn := make(lode.Space, len(names))
	for i, name := range names {
		standIn[i] = lode.Real(name, 0, 1)
	}
	if _, err := lode.New(standIn, lode.Options{Objectives: s.Options.Objectives}); err != nil {
		return err
	}
	return s.usePool(candidates, func(path, objective string) (*table.Pool, error) {
		return table.ReadPoolColumns(path, names, objective)
	})
}

func (s *Study) usePool(candidates field, read func(path, objective string) (*table.Pool, error)) error {
	path, err := candidates.name()
	if err != nil {
		return candidates.expected("the name of a CSV, TSV or xlsx file")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Dir, path)
	}
	pool, err := read(path, s.Options.Objectives[0].Name)
	if err != nil {
		return candidates.errorf("%v", err)
	}
	s.Space, s.Options.Candidates = pool.Space, pool.Points
	return nil
}

func firstOf(points iter.Seq[lode.Params], count int) iter.Seq[lode.Params] {
	return func(yield func(lode.Params) bool) {
		left := count
		points(func(point lode.Params) bool {
			left--
			return yield(point) && left > 0
		})
	}
}
