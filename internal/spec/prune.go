package spec

import (
	"slices"
	"strings"
)

func (s *Spec) checkPrune() error {
	switch step, at := s.Options.Prune, (Place{"prune", "step"}); {
	case step == "":
		return nil
	case slices.ContainsFunc(s.Outcomes, func(o Outcome) bool { return o.Optimized && o.Name == step }):
		return at.Errorf("this is the objective; name the report that counts the command's progress")
	case IsReserved(step) || slices.ContainsFunc(s.Names, func(name string) bool { return strings.EqualFold(name, step) }):
		return at.Errorf("a report cannot have a parameter's name, or a reserved one")
	default:
		return nil
	}
}
