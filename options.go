package lode

import (
	"iter"
	"runtime"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/propose"
)

// DefaultBudget is how many trials [Minimize] runs when [Options.Budget] is 0.
const DefaultBudget = 50

// Options configures a search. The zero value minimises a result named "value".
type Options struct {
	// Objectives names the result to optimise. One is supported.
	Objectives []Objective
	// Budget is the number of trials in all. [Minimize] stops there (left at 0,
	// after 50). An [Optimizer] only plans by it, and goes on when asked for more.
	Budget int
	// Seed, with the trials so far, decides every suggestion.
	Seed int64
	// Start lists points to try first. Each must lie in the space.
	Start []Params
	// Candidates, unless nil, yields the only points that may be suggested: up to a million, of which
	// those outside the bounds are passed over. It is read once, and may reuse its map. A candidate may
	// also give, under the objective's name with "_se" appended, the noise deviation of measuring it.
	Candidates iter.Seq[Params]
	// Initial is the number of space-filling trials before the model leads.
	// Existing trials count, and it may be 0. Nil chooses by the size of the space.
	Initial *int
	Policy  Policy
	Model   Model
	// Cores limits how many cores a suggestion takes, and never changes the
	// suggestion. Left at 0, it is GOMAXPROCS.
	Cores int
}

// Objective is a result to minimise or maximise.
type Objective struct {
	Name     string
	Maximize bool
	// Match, unless nil, is a value to come as close to as possible.
	Match *float64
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

// objective returns the one objective, checked against the parameters' names.
func (o Options) objective(c *codec) (Objective, error) {
	objective := Objective{Name: "value"}
	if len(o.Objectives) > 0 {
		objective = o.Objectives[len(o.Objectives)-1]
	}
	at := place{"minimize"}
	if objective.Maximize {
		at = place{"maximize"}
	}
	if objective.Match != nil {
		if at = (place{"match"}); objective.Maximize || !isFinite(*objective.Match) {
			return objective, at.errorf("needs a finite target, and a result that is not also maximised")
		}
		objective.Match = new(*objective.Match)
	}
	if len(o.Objectives) > 1 {
		return objective, at.errorf("several objectives are not supported by this version")
	}
	if err := checkName(at, objective.Name); err != nil {
		return objective, err
	}
	for _, name := range c.names {
		if strings.EqualFold(name, objective.Name) {
			return objective, at.errorf("the result %q shares its name with the parameter %q", objective.Name, name)
		}
	}
	return objective, nil
}

// problem checks the options and returns them in the engine's terms.
func (o Options) problem(c *codec, objective Objective) (problem propose.Problem, err error) {
	problem = propose.Problem{Space: c.axes, Budget: o.Budget, Seed: o.Seed, Cores: o.Cores, Initial: propose.DefaultInitial(c.axes, o.Budget)}
	if o.Initial != nil {
		problem.Initial = *o.Initial
	}
	switch {
	case o.Budget < 0:
		return problem, place{"budget"}.errorf("must be 0 or more, not %d", o.Budget)
	case problem.Initial < 0:
		return problem, place{"initial"}.errorf("must be 0 or more, not %d", problem.Initial)
	case o.Cores < 0:
		return problem, place{"cores"}.errorf("must be 0 or more, not %d", o.Cores)
	case o.Cores == 0 || o.Cores > runtime.GOMAXPROCS(0):
		problem.Cores = runtime.GOMAXPROCS(0)
	}
	if problem.Model, err = o.Model.config(c, objective); err != nil {
		return problem, err
	}
	if problem.Policy, err = o.Policy.engine(c, objective, o.Model); err != nil || objective.Match == nil {
		problem.Auto = problem.Policy.Name == "ei" && o.Policy.Name != "ei"
		return problem, err
	}
	problem.Target = new(objective.sign() * *objective.Match)
	switch name := problem.Policy.Name; name {
	case propose.Random, propose.Sobol:
	case "ei":
		problem.Policy.Build = policy.Match(*problem.Target).Build
	default:
		return problem, place{"policy", "name"}.errorf("%s seeks the highest or lowest result, so it cannot match a target: use auto or ei", name)
	}
	return problem, nil
}

// startPoints checks the start points and returns their coordinates.
func (o Options) startPoints(c *codec) ([][]float64, error) {
	points := make([][]float64, len(o.Start))
	for i, params := range o.Start {
		at := place{"start", strconv.Itoa(i)}
		if err := c.checkContains(at, params); err != nil {
			return nil, err
		}
		points[i] = make([]float64, len(c.axes))
		c.encode(points[i], params)
	}
	return points, nil
}
