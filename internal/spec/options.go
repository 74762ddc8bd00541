package spec

import (
	"iter"
	"runtime"
	"slices"

	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/propose"
)

// Options configures a search. The zero value minimises a result named "value".
type Options struct {
	// Objectives names the results to optimise. With several, the search looks for their best trade-offs.
	Objectives []Objective
	// Constraints are expressions. One on parameters, such as "a + b <= 10", is never broken by
	// a suggestion. One that compares a result with a number, such as "memory <= 12", is modelled.
	Constraints []string
	// Where holds further constraints, on parameters or on results that are named elsewhere. Unlike Constraints, they
	// pass over a start point that breaks them, and if no trial meets them the recommendation is a prediction.
	Where []string
	// Given holds today's values of the parameters whose Role is "context", for which trials are suggested and
	// recommended. One that is left out takes its value in the latest trial, and suggestions say so in their Note.
	Given Params
	// Average says how an objective's results on the workloads make one: "arithmetic" (the default), "geometric" or "worst".
	Average string
	// Derived holds, by name, the formulas of results that are not measured, such as "yield / price". They may name
	// parameters, measured results and each other. One on parameters alone is known exactly, and is not modelled.
	Derived map[string]string
	// Bounds says, by name, what results can physically be. No prediction leaves them. A reading outside them still counts.
	Bounds map[string]Bounds
	// Cost names a positive result, such as the time taken. Early in the budget, cheap trials are preferred.
	Cost string
	// Prune names the result that counts the steps of learning curves, such as "epoch". Optimizer.Report needs it.
	Prune string
	// Budget is the number of trials in all, of which one at a low fidelity counts as its share. Minimize stops there (left at 0,
	// after 50). An Optimizer only plans by it, and goes on when asked for more.
	Budget int
	// Seed, with the trials so far, decides every suggestion.
	Seed int64
	// Start lists points to try first. Each must lie in the space, and meet the constraints on parameters.
	Start []Params
	// Candidates, unless nil, yields the only points that may be suggested: up to a million, of which those outside
	// the bounds or constraints are passed over. It is read once, and may reuse its map. It lists no parameter that has a Role. A candidate may
	// also give, under the first objective's name with "_se" appended, the noise deviation of measuring it.
	Candidates iter.Seq[Params]
	// LearnFrom lists up to 200 earlier studies of related tasks. They guide the first suggestions and use no budget.
	// The new results decide how far each is trusted. One in which no two results differ is passed over.
	LearnFrom []Earlier
	// Initial is the number of space-filling trials before the model leads.
	// Existing trials count, and it may be 0. Nil chooses by the size of the space.
	Initial *int
	// Replicates lets a point be suggested again, unless it failed, when that is worth more than a new one.
	Replicates bool
	Policy     Policy
	Model      Model
	// Cores limits how many cores a suggestion takes, and never changes the
	// suggestion. Left at 0, it is GOMAXPROCS.
	Cores int
}

// problem checks the options and returns them in the engine's terms.
func (o Options) problem(c *Codec, outcomes []Outcome) (problem propose.Problem, err error) {
	problem = propose.Problem{
		Space: c.Axes, Region: c.Region, Replicates: o.Replicates,
		Budget: o.Budget, Seed: o.Seed, Cores: o.Cores, Initial: propose.DefaultInitial(c.Axes, o.Candidates != nil, o.Budget),
	}
	if o.Prune != "" && o.Budget > 0 { // Such a budget pays for about a third as many whole trials.
		problem.Initial = propose.DefaultInitial(c.Axes, o.Candidates != nil, max(o.Budget/3, 1))
	}
	if o.Initial != nil {
		problem.Initial = *o.Initial
	}
	switch {
	case o.Budget < 0:
		return problem, Place{"budget"}.Errorf("must be 0 or more, not %d", o.Budget)
	case problem.Initial < 0:
		return problem, Place{"initial"}.Errorf("must be 0 or more, not %d", problem.Initial)
	case o.Cores < 0:
		return problem, Place{"cores"}.Errorf("must be 0 or more, not %d", o.Cores)
	case o.Cores == 0 || o.Cores > runtime.GOMAXPROCS(0):
		problem.Cores = runtime.GOMAXPROCS(0)
	}
	first := outcomes[0]
	model, err := o.Model.config(c, first)
	if err != nil {
		return problem, err
	}
	if model.BoundedWarp = len(o.Objectives) > 1; model.BoundedWarp && model.InOwnUnits() {
		return problem, Place{"model"}.Errorf("a mean, signal or noise is in one objective's units, and there are several; give noise as a result that ends in _se")
	}
	problem.Outcome = first.engine(model)
	for _, other := range outcomes[1:] {
		problem.Others = append(problem.Others, other.engine(model.Unitless(other.Optimized)))
	}
	if problem.Policy, err = o.Policy.engine(c, first, problem.Outcome); err != nil {
		return problem, err
	}
	return problem, o.checkServed(problem.Policy, outcomes)
}

// checkServed refuses a policy that cannot do what the study asks.
func (o Options) checkServed(p policy.Policy, outcomes []Outcome) error {
	switch at := (Place{"policy", "name"}); {
	case len(o.Objectives) > 1 && !p.Serves.Has(policy.SeveralObjectives):
		return at.Errorf("%s scores one objective, so it cannot weigh several: use auto or ei", p.Name)
	case outcomes[0].Match != nil && !p.Serves.Has(policy.Target):
		return at.Errorf("%s seeks the highest or lowest result, so it cannot match a target: use auto or ei", p.Name)
	case !p.Serves.Has(policy.MeasuredConstraints) && slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Limits != nil }):
		return at.Errorf("%s does not score a gain on the best feasible trial, so it cannot serve a measured constraint: use auto, ei or pi", p.Name)
	case o.Cost != "" && !p.Serves.Has(policy.Cost):
		return at.Errorf("%s does not score a gain, so there is nothing to divide by the cost: use auto or ei", p.Name)
	default:
		return nil
	}
}
