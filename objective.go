package lode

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
	// Reference, with several objectives, is the worst value of this one that is still of interest:
	// for Match, the worst miss. Hypervolume counts from there. Nil infers it from the results.
	Reference *float64
}

// sign turns the objective into one to maximise, and back.
func (o Objective) sign() float64 {
	if o.Maximize {
		return 1
	}
	return -1
}

// noiseName is the name of the result that holds a measurement's own noise deviation.
func (o Objective) noiseName() string { return o.Name + "_se" }

// key is where the objective stands in a study file.
func (o Objective) key() place {
	switch {
	case o.Match != nil:
		return place{"match"}
	case o.Maximize:
		return place{"maximize"}
	default:
		return place{"minimize"}
	}
}

// outcome is a result that the engine models: an objective, or one that is only limited.
type outcome struct {
	Objective
	optimized bool
	// limits is nil, or holds the least and the most that it may be.
	limits *[2]float64
}

// outcomes returns the objectives, checked, and then the other results that have limits.
func (o Options) outcomes(c *codec, limits []limit) (outcomes []outcome, err error) {
	objectives := o.Objectives
	if len(objectives) == 0 {
		objectives = []Objective{{Name: "value"}}
	}
	for _, objective := range objectives {
		objective.Match, objective.Reference = copied(objective.Match), copied(objective.Reference)
		if err := cmp.Or(objective.check(len(objectives)), c.checkResultName(objective.key(), objective.Name, outcomes)); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome{Objective: objective, optimized: true})
	}
	for _, l := range limits {
		i := slices.IndexFunc(outcomes, func(known outcome) bool { return known.Name == l.name })
		if i < 0 {
			if err := c.checkResultName(l.at, l.name, outcomes); err != nil {
				return nil, err
			}
			// Higher is then towards feasible, which is the side that a warp keeps in detail.
			i, outcomes = len(outcomes), append(outcomes, outcome{Objective: Objective{Name: l.name, Maximize: math.IsInf(l.high, 1)}})
		}
		if before := outcomes[i].limits; before != nil {
			l.low, l.high = max(l.low, before[0]), min(l.high, before[1])
		}
		if outcomes[i].limits = &[2]float64{l.low, l.high}; l.low >= l.high {
			return nil, l.at.Errorf("leaves %q no room, between %v and %v; to aim at one value, use match", l.name, l.low, l.high)
		}
	}
	if o.Cost != "" && !slices.ContainsFunc(outcomes, func(known outcome) bool { return known.Name == o.Cost }) {
		err = c.checkResultName(place{"cost"}, o.Cost, outcomes)
	}
	return outcomes, err
}

func (o Objective) check(objectives int) error {
	switch at := (place{"reference", o.Name}); {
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
func (c *codec) checkResultName(at place, name string, earlier []outcome) error {
	same := func(other string) bool { return strings.EqualFold(other, name) }
	if k := slices.IndexFunc(c.names, same); k >= 0 {
		return at.Errorf("the result %q shares its name with the parameter %q", name, c.names[k])
	}
	if i := slices.IndexFunc(earlier, func(o outcome) bool { return same(o.Name) }); i >= 0 {
		return at.Errorf("the result %q is named already, as %q", name, earlier[i].Name)
	}
	if len(earlier) == mostResults {
		return at.Errorf("a study can model at most %d results", mostResults)
	}
	return checkName(at, name)
}

// engine returns the outcome in the engine's terms, which maximise.
func (o outcome) engine(model gp.Config) propose.Outcome {
	sign, e := o.sign(), propose.Outcome{Model: model, Objective: o.optimized}
	if o.Match != nil {
		e.Target, e.Model.Warp = new(sign**o.Match), false
	}
	if o.Reference != nil {
		e.Reference = new(sign * *o.Reference)
	}
	if o.limits != nil {
		low, high := sign*o.limits[0], sign*o.limits[1]
		e.Limits = &[2]float64{min(low, high), max(low, high)}
	}
	return e
}

// estimate turns the engine's, which is of a result to maximise, into the user's.
func (o Objective) estimate(e gp.Estimate) Estimate {
	if !o.Maximize {
		e.Mean, e.Lower, e.Upper = 0-e.Mean, 0-e.Upper, 0-e.Lower // 0 - x is never -0
	}
	return Estimate(e)
}
