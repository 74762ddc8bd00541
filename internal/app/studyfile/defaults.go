package studyfile

import (
	"maps"
	"slices"

	"github.com/lode/lode"
)

// readDefaults returns the values that the baseline and the start points have where they name none.
func (s *Study) readDefaults(root field) (lode.Params, error) {
	defaults := lode.Params{}
	parameters, given := root.given("parameters")
	if !given {
		return defaults, nil
	}
	for _, entry := range parameters.children() {
		for _, f := range entry.children() { // A default may be null, which given takes for none.
			k := slices.IndexFunc(s.Space, func(p lode.Parameter) bool { return p.Name == entry.key() })
			if f.key() != "default" || k < 0 {
				continue
			}
			value, err := f.value()
			switch p := s.Space[k]; {
			case err != nil:
				return nil, err
			case p.Role != "":
				return nil, f.errorf("is for a setting, not for a %s", p.Role)
			case !value.IsNumber() && !slices.ContainsFunc(p.Values, func(v lode.Value) bool { return !v.IsNumber() }):
				return nil, f.expected("a number")
			}
			defaults[entry.key()] = value
		}
	}
	return defaults, nil
}

func withDefaults(named, defaults lode.Params) lode.Params {
	point := maps.Clone(defaults)
	maps.Copy(point, named)
	return point
}

// completeBaseline adds the defaults of the parameters that are active there.
func (s *Study) completeBaseline(defaults lode.Params) {
	if s.Baseline == nil {
		return
	}
	whole := withDefaults(s.Baseline, defaults)
	if active, _, err := s.Spec.Active(whole); err == nil { // checkBaseline gives the error its place.
		whole = withDefaults(s.Baseline, active)
	}
	s.Baseline = whole
}
