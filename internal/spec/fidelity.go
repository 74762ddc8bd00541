package spec

import (
	"maps"
	"slices"

	"github.com/lode/lode/internal/policy"
)

// Fidelities is the parameter whose role is "fidelity".
type Fidelities struct {
	Name string
	Axis int
	// Values are those that lode runs, rising to the Highest, which lies at the coordinate Top.
	Values       []float64
	Highest, Top float64
}

// addFidelity checks the fidelity, if there is one, and chooses its values.
func (s *Spec) addFidelity(r rules) error {
	k := slices.Index(s.roles, Fidelity)
	if k < 0 {
		return nil
	}
	if err := s.checkFidelity(k, r); err != nil {
		return err
	}
	// Each value costs a third of the next, as in Hyperband, so that climbing them all adds a half at most.
	const ratio, below = 3, 3
	axis := &s.Axes[k]
	_, high := axis.Bounds()
	f := &Fidelities{Name: s.Names[k], Axis: k, Highest: axis.Decode(high)}
	f.Top, _ = axis.Encode(f.Highest)
	for i, wanted := 0, f.Highest; i <= below; i, wanted = i+1, wanted/ratio {
		x, _ := axis.Encode(wanted)
		f.Values = slices.Insert(f.Values, 0, axis.Decode(x))
	}
	f.Values, s.fidelities = slices.Compact(f.Values), f
	return nil
}

func (s *Spec) checkFidelity(k int, r rules) error {
	name, axis := s.Names[k], &s.Axes[k]
	if low, _ := axis.Bounds(); axis.Categorical() || axis.Decode(low) <= 0 {
		return Place{"parameters", name}.Errorf("a fidelity is a number above 0 that grows with the cost of a trial, such as epochs or a share of the data")
	}
	for j, role := range s.roles {
		switch at := (Place{"parameters", s.Names[j], "role"}); {
		case j == k || role == "":
		case role == Fidelity:
			return at.Errorf("%q is the fidelity already; let the command work out one from the other", name)
		default:
			return at.Errorf("a %s cannot be combined with a fidelity: the runs of one setting would not be comparable", role)
		}
	}
	for _, condition := range r.conditions {
		if slices.Contains(condition.When.Uses, k) {
			return Place{"parameters", s.Names[condition.Axis], "when"}.Errorf("names the fidelity, but a setting is the same at all of them")
		}
	}
	switch p := s.Problem.Policy; {
	case s.Options.Prune != "":
		return Place{"prune"}.Errorf("cannot be combined with a fidelity, whose trials end early by design; if a trial can report on its way, prune alone is the better")
	case !p.Serves.Has(policy.Cost):
		return Place{"policy", "name"}.Errorf("%s does not score a gain, so it cannot weigh a fidelity's cost: use auto or ei", p.Name)
	default:
		return nil
	}
}

// Fidelities returns nil unless a parameter has that role.
func (c *Codec) Fidelities() *Fidelities { return c.fidelities }

// Of returns the fidelity of a point, which is the highest if the point gives none.
func (f *Fidelities) Of(params Params) float64 {
	if value, given := params[f.Name]; given && value.IsNumber() {
		return value.Float()
	}
	return f.Highest
}

// Misses reports whether a point is at another fidelity than the highest. F may be nil.
func (f *Fidelities) Misses(params Params) bool { return f != nil && f.Of(params) != f.Highest }

// AtTop returns coordinates with the highest fidelity. It returns x itself if that or f is nil.
func (f *Fidelities) AtTop(x []float64) []float64 {
	if f != nil && x != nil {
		x = slices.Clone(x)
		x[f.Axis] = f.Top
	}
	return x
}

// AtFidelity returns a copy of a point at another fidelity, in both its forms.
func (c *Codec) AtFidelity(point Point, value float64) Point {
	f := c.fidelities
	point = Point{maps.Clone(point.Params), slices.Clone(point.X)}
	point.Params[f.Name] = c.value(f.Axis, value)
	point.X[f.Axis], _ = c.Axes[f.Axis].Encode(value)
	return point
}

// WithFidelity returns a point with the highest fidelity if it gives none.
func (c *Codec) WithFidelity(params Params) Params {
	if f := c.fidelities; f != nil {
		if _, given := params[f.Name]; !given {
			params = maps.Clone(params)
			params[f.Name] = c.value(f.Axis, f.Highest)
		}
	}
	return params
}
