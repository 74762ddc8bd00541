package studyfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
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

// Narrowed returns the study as the --given and --where flags change it.
func (s Study) Narrowed(given lode.Params, where []string) (Study, error) {
	s.Options.Given, s.Options.Where = given, where
	err := s.check()
	input, refused := errors.AsType[*lode.InputError](err)
	if !refused {
		return s, err
	}
	flag := "--where"
	if input.Path[0] == "given" {
		flag = "--" + strings.Join(input.Path, " ")
	}
	for i, condition := range where {
		if slices.Equal(input.Path, []string{"where", strconv.Itoa(i)}) {
			flag += " " + strconv.Quote(condition)
		}
	}
	return Study{}, refuse(input.Reason, flag)
}

// ParseGiven reads NAME=VALUE texts. A value is one that the parameter lists, as it is spelled, or else is read as in a study file.
func (s Study) ParseGiven(flag string, texts []string) (given lode.Params, err error) {
	if err := checkDistinct(flag, texts); err != nil {
		return nil, err
	}
	for _, text := range texts {
		name, spelling, found := strings.Cut(text, "=")
		if name, spelling = strings.TrimSpace(name), strings.TrimSpace(spelling); !found || name == "" {
			return nil, refuse(fmt.Sprintf("expected NAME=VALUE, not %q", text), flag)
		}
		value := s.Spec.Listed(name, lode.Text(spelling))
		if !s.Spec.Lists(name, value) {
			value = parseValue(spelling)
		}
		put(&given, name, value)
	}
	return given, nil
}
