package spec

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/propose"
)

const mostResults = 50

// Objective is a result to minimise or maximise.
type Objective struct {
	Name     string
	Maximize bool
	// Match, unless nil, is a value to come as close to as possible.
	Match *float64
	// Explore learns the result everywhere, rather than seek its best. Maximize then only says which end is reported as best.
	Explore bool `json:",omitempty"`
	// Reference, with several objectives, is the worst value of this one that is still of interest:
	// for Match, the worst miss. Hypervolume counts from there. Nil infers it from the results.
	Reference *float64
}

// key is where the objective stands in a study file.
func (o Objective) key() Place {
	switch {
	case o.Explore:
		return Place{"explore"}
	case o.Match != nil:
		return Place{"match"}
	case o.Maximize:
		return Place{"maximize"}
	default:
		return Place{"minimize"}
	}
}

// Outcome is a result that the engine models: an objective, or one that is only limited.
type Outcome struct {
	Objective
	// Optimized is false for one that is only limited.
	Optimized bool
	// Limits is nil, or holds the least and the most that it may be.
	Limits *[2]float64
}

// Sign turns the result into one to maximise, and back.
func (o Outcome) Sign() float64 {
	if o.Maximize {
		return 1
	}
	return -1
}

// NoiseName is the name of the result that holds a measurement's own noise deviation.
func (o Outcome) NoiseName() string { return o.Name + "_se" }

// outcomes returns the objectives, checked, and then the other results that have limits.
func (o Options) outcomes(c *Codec, limits []Limit) (outcomes []Outcome, err error) {
	objectives := o.Objectives
	if len(objectives) == 0 {
		objectives = []Objective{{Name: "value"}}
	}
	for _, objective := range objectives {
		objective.Match, objective.Reference = copied(objective.Match), copied(objective.Reference)
		if err := cmp.Or(objective.check(len(objectives)), c.checkResultName(objective.key(), objective.Name, outcomes)); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, Outcome{Objective: objective, Optimized: true})
	}
	for _, l := range limits {
		i := slices.IndexFunc(outcomes, func(known Outcome) bool { return known.Name == l.Result })
		if i < 0 {
			if err := c.checkResultName(l.at, l.Result, outcomes); err != nil {
				return nil, err
			}
			// Higher is then towards feasible, which is the side that a warp keeps in detail.
			i, outcomes = len(outcomes), append(outcomes, Outcome{Objective: Objective{Name: l.Result, Maximize: math.IsInf(l.High, 1)}})
		}
		if before := outcomes[i].Limits; before != nil {
			l.Low, l.High = max(l.Low, before[0]), min(l.High, before[1])
		}
		if outcomes[i].Limits = &[2]float64{l.Low, l.High}; l.Low >= l.High {
			return nil, l.at.Errorf("leaves %q no room, between %v and %v; to aim at one value, use match", l.Result, l.Low, l.High)
		}
	}
	if o.Cost != "" && !slices.ContainsFunc(outcomes, func(known Outcome) bool { return known.Name == o.Cost }) {
		err = c.checkResultName(Place{"cost"}, o.Cost, outcomes)
	}
	return outcomes, err
}

func (o Objective) check(objectives int) error {
	switch at := (Place{"reference", o.Name}); {
	case o.Explore && (objectives > 1 || o.Match != nil):
		return o.key().Errorf("learns one result everywhere, so it cannot be weighed against another aim: make it the only objective")
	case o.Match != nil && (o.Maximize || !isFinite(*o.Match)):
		return o.key().Errorf("needs a finite target, and a result that is not also maximised")
	case o.Reference == nil:
		return nil
	case objectives == 1:
		return at.Errorf("applies only with several objectives")
	case !isFinite(*o.Reference):
		return at.Errorf("must be a finite number, not %v", *o.Reference)
	case o.Match != nil && *o.Reference <= 0:
		return at.Errorf("is the worst miss of the target, so it must be above 0")
	default:
		return nil
	}
}

// checkResultName refuses a name that is reserved, or is that of a parameter or an earlier result.
func (c *Codec) checkResultName(at Place, name string, earlier []Outcome) error {
	same := func(other string) bool { return strings.EqualFold(other, name) }
	if k := slices.IndexFunc(c.Names, same); k >= 0 {
		return at.Errorf("the result %q shares its name with the parameter %q", name, c.Names[k])
	}
	if i := slices.IndexFunc(earlier, func(o Outcome) bool { return same(o.Name) }); i >= 0 {
		return at.Errorf("the result %q is named already, as %q", name, earlier[i].Name)
	}
	if len(earlier) == mostResults {
		return at.Errorf("a study can model at most %d results", mostResults)
	}
	return checkName(at, name)
}

// engine returns the outcome in the engine's terms, which maximise.
func (o Outcome) engine(model gp.Config) propose.Outcome {
	sign, e := o.Sign(), propose.Outcome{Model: model, Objective: o.Optimized}
	if o.Match != nil {
		e.Target, e.Model.Warp = new(sign**o.Match), false
	}
	if o.Reference != nil {
		e.Reference = new(sign * *o.Reference)
	}
	if o.Limits != nil {
		low, high := sign*o.Limits[0], sign*o.Limits[1]
		e.Limits = &[2]float64{min(low, high), max(low, high)}
	}
	return e
}

// Estimate turns the engine's, which is of a result to maximise, into the user's.
func (o Outcome) Estimate(e gp.Estimate) Estimate {
	if !o.Maximize {
		e.Mean, e.Lower, e.Upper = 0-e.Mean, 0-e.Upper, 0-e.Lower // 0 - x is never -0
		e.MeasurementLower, e.MeasurementUpper = 0-e.MeasurementUpper, 0-e.MeasurementLower
	}
	return Estimate(e)
}

// StatedNoise returns the noise deviation that a point gives for a measurement there, or NaN.
func (o Outcome) StatedNoise(at Place, params Params) (float64, error) {
	switch stated, given := params[o.NoiseName()]; {
	case !given:
		return math.NaN(), nil
	case !stated.IsNumber() || !isFinite(stated.Float()) || stated.Float() < 0:
		return 0, at.In(o.NoiseName()).Errorf("must be a standard deviation of 0 or more, not %q", stated)
	default:
		return stated.Float(), nil
	}
}
