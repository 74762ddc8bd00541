package studyfile

import (
	"maps"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/spec"
)

// readPool reads the candidates for the declared space.
func (s *Study) readPool(candidates field) error {
	return s.usePool(candidates, func(file table.File, objective string) (*table.Pool, error) {
		return file.Pool(spec.Settings(s.Space), objective, s.Measures.Sheet, s.Edits()...)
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
	if _, err := spec.New(standIn, lode.Options{Objectives: s.Options.Objectives}); err != nil {
		return err
	}
	if s.Space = standIn; s.standIns != nil {
		s.Space = levelsOf(names, s.standIns)
	}
	return s.usePool(candidates, func(file table.File, objective string) (*table.Pool, error) {
		return file.PoolColumns(names, objective, s.Measures.Sheet)
	})
}

func (s *Study) usePool(candidates field, read func(file table.File, objective string) (*table.Pool, error)) error {
	path, err := candidates.name()
	if err != nil {
		return candidates.expected("the name of a CSV, TSV or xlsx file")
	}
	if !s.canRead(path) {
		s.Unread = append(s.Unread, candidates.path)
		return s.useStandIns(candidates)
	} else if s.outline {
		return nil
	}
	file, err := s.table(path)
	if err != nil {
		return candidates.errorf("%v", err)
	}
	pool, err := read(file, s.Options.Objectives[0].Name)
	if err != nil {
		return candidates.errorf("%v", err)
	}
	s.Measures.Pool = pool
	if s.Options.Candidates = pool.Points; len(pool.Space) == len(s.Space) { // Otherwise they are declared, and some have roles.
		s.Space = pool.Space
	}
	return nil
}

func (s *Study) useStandIns(candidates field) error {
	if len(s.standIns) == 0 {
		return candidates.errorf("the table cannot be read from here, and the study has no trials to take its place")
	}
	for _, p := range s.Space {
		for i := 0; p.Role != "" && i < len(s.standIns); i++ {
			s.standIns[i] = maps.Clone(s.standIns[i])
			delete(s.standIns[i], p.Name)
		}
	}
	s.Options.Candidates = slices.Values(s.standIns)
	return nil
}

// levelsOf returns, for each name, a parameter with the values that the points give it.
func levelsOf(names []string, points []lode.Params) lode.Space {
	space := make(lode.Space, len(names))
	for i, name := range names {
		space[i].Name = name
		seen := map[lode.Value]bool{}
		for _, point := range points {
			if value, found := point[name]; found && !seen[value] {
				seen[value] = true
				space[i].Values = append(space[i].Values, value)
			}
		}
	}
	return space
}
