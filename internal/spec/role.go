package spec

import (
	"maps"
	"slices"
	"strings"
)

// The roles of a parameter that the search does not choose freely.
const (
	Context  = "context"
	Workload = "workload"
	Fidelity = "fidelity"
)

var roles = []string{Context, Fidelity, Workload}

func (p Parameter) checkRole() error {
	switch at := (Place{"parameters", p.Name}); {
	case p.Role == "":
		return nil
	case !slices.Contains(roles, p.Role):
		return at.In("role").Errorf("must be one of %s, not %q", strings.Join(roles, ", "), p.Role)
	case p.When != "":
		return at.In("when").Errorf("a parameter with a role is part of every trial, so it cannot have a condition")
	default:
		return nil
	}
}

// WithRole returns the positions of the parameters that have a role. Those with none are the settings.
func (c *Codec) WithRole(role string) (positions []int) {
	for k := range c.roles {
		if c.roles[k] == role {
			positions = append(positions, k)
		}
	}
	return positions
}

// Settings returns the parameters that have no role, which are those that candidates list.
func Settings(space Space) Space {
	return slices.DeleteFunc(slices.Clone(space), func(p Parameter) bool { return p.Role != "" })
}

// checkRoles refuses what the roles cannot be combined with.
func (s *Spec) checkRoles(r rules) error {
	if len(s.WithRole("")) == 0 {
		return Place{"parameters"}.Errorf("all have a role, which leaves nothing to choose")
	}
	for _, condition := range r.conditions {
		for _, k := range condition.When.Uses {
			if s.roles[k] != "" && s.Options.Candidates != nil {
				return Place{"parameters", s.Names[condition.Axis], "when"}.Errorf("names %q, which candidates do not list, so it cannot say which of their cells count", s.Names[k])
			}
		}
	}
	return nil
}

// Without returns a copy of a point without the parameters that have a role.
func (c *Codec) Without(role string, params Params) Params {
	params = maps.Clone(params)
	for _, k := range c.WithRole(role) {
		delete(params, c.Names[k])
	}
	return params
}

// mayHold reports whether a point, which is encoded in x, meets the constraints. It
// passes over those on a parameter with a role, if the point leaves that open.
func (c *Codec) mayHold(x []float64, params Params) bool {
	return c.Region.HoldsBut(x, func(k int) bool {
		_, given := params[c.Names[k]]
		return !given && c.roles[k] != ""
	})
}

// inside reports whether x is within the bounds. Those of a context only scale it, and of a fidelity only the highest counts.
func (c *Codec) inside(x []float64) bool {
	for k := range x {
		if c.roles[k] != Context && !c.Axes[k:k+1].Inside(x[k:k+1]) {
			return false
		}
	}
	return c.fidelities == nil || x[c.fidelities.Axis] == c.fidelities.Top
}
