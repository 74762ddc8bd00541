package studyfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spell"
)

// WithPolicy returns the study as the --policy flag changes it. The file's
// options for its policy are kept only if name is that same policy.
func (s Study) WithPolicy(name string) (Study, error) {
	if name != s.Options.Policy.Name {
		s.Options.Policy = lode.Policy{Name: name}
	}
	err := s.check()
	if input, ok := errors.AsType[*lode.InputError](err); ok {
		err = &lode.InputError{Path: []string{"--policy"}, Reason: input.Reason}
	}
	if err != nil {
		return Study{}, err
	}
	return s, nil
}

// Narrowed returns the study as the --where flag changes it: with further constraints.
// Start points that break one are left out.
func (s Study) Narrowed(conditions []string) (Study, error) {
	start, given, others := s.Options.Start, len(s.Options.Constraints), s.Measures.Others
	s.Options.Start, s.Options.Constraints = nil, slices.Concat(s.Options.Constraints, conditions)
	err := s.check()
	if input, ok := errors.AsType[*lode.InputError](err); ok {
		flag := "--where"
		for i, condition := range conditions {
			if slices.Equal(input.Path, []string{"constraints", strconv.Itoa(given + i)}) {
				flag = "--where " + strconv.Quote(condition)
			}
		}
		return Study{}, refuse(input.Reason, flag)
	} else if err != nil {
		return Study{}, err
	}
	if len(s.Measures.Others) > len(others) {
		name := slices.DeleteFunc(s.Measures.Others, func(name string) bool { return slices.Contains(others, name) })[0]
		return Study{}, refuse(fmt.Sprintf("%q is neither a parameter nor a result that the study names%s",
			name, spell.Hint(name, slices.Concat(s.parameterNames(), s.Measures.Objectives, others))), "--where")
	}
	for _, point := range start {
		if _, err := s.Spec.Locate(nil, point); err == nil {
			s.Options.Start = append(s.Options.Start, point)
		}
	}
	err = s.check()
	return s, err
}
