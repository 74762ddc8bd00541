package lode

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/spec"
	"github.com/lode/lode/internal/spell"
)

// Policy decides where to look next. An option that does not belong to the named policy is refused.
type Policy struct {
	// Name is "auto" (the default) or one of these:
	//
	//	ei                  expected improvement, exact under noise
	//	ei-best-observed, ei-best-mean, ei-reinterpolated, ei-marginalized, ei-augmented
	//	                    its approximations
	//	pi, ucb, mean       probability of improvement, upper confidence bound, posterior mean
	//	kg, kgcp            knowledge gradient, over the domain and over the visited points
	//	mes, opes, pes      information about the optimum's value (exact, noisy) and location
	//	thompson            the best point of one posterior draw
	//	lookahead           expected improvement over two steps
	//	random, sobol, lipschitz
	//	                    baselines with no Gaussian process
	Name string
	// Margin is the gain, in the objective's units, that "pi" must exceed. Nil chooses it from the model.
	Margin *float64
	// Kappa is how many standard deviations "ucb" adds to the mean. Nil follows a schedule.
	Kappa *float64
	// Method is how "thompson" draws: "pathwise", "spectral", "exhaustive", "on-demand" or "wiener".
	// Left empty, it suits the kernel and the space.
	Method string
	// Constant bounds the objective's slope for "lipschitz", with each range scaled to length 1 and
	// two categories 1 apart. Nil estimates it from the results.
	Constant *float64
	// Epsilon makes "lipschitz" say, in each trial's Note, how many evaluations would
	// guarantee a result this close to the optimum.
	Epsilon *float64
	// Search is how the score is maximised: "gradient" or "swarm". Left empty,
	// it is "gradient" for every score that has one.
	Search string

	// ScoreFunc or UtilityFunc is your own policy, which takes no Name and is reported as "own".
	// ScoreFunc is higher where you prefer to look. UtilityFunc says what a belief is worth, and the
	// score of a point is then the gain in that to expect from measuring there.
	//
	// A point is as in [Model.KernelFunc]. When several models are weighed, each is a Belief, and the
	// scores are averaged. The functions are called concurrently, and must not keep their arguments.
	ScoreFunc   func(belief Belief, x []float64) float64
	UtilityFunc func(belief Belief) float64
}

// policies makes each policy that has a name, from checked options.
var policies = map[string]func(Policy) policy.Policy{
	"auto":              plain(policy.EI),
	"ei":                plain(policy.EI),
	"ei-best-observed":  plain(policy.BestObserved),
	"ei-best-mean":      plain(policy.BestMean),
	"ei-reinterpolated": plain(policy.Reinterpolated),
	"ei-marginalized":   plain(policy.Marginalized),
	"ei-augmented":      plain(policy.Augmented),
	"pi":                func(p Policy) policy.Policy { return policy.PI(copied(p.Margin)) },
	"ucb":               func(p Policy) policy.Policy { return policy.UCB(copied(p.Kappa)) },
	"mean":              plain(policy.Mean),
	"kg":                plain(policy.KG),
	"kgcp":              plain(policy.KGCP),
	"mes":               plain(policy.MES),
	"opes":              plain(policy.OPES),
	"pes":               plain(policy.PES),
	"thompson":          func(p Policy) policy.Policy { return policy.Thompson(policy.Method(p.Method)) },
	"lookahead":         plain(policy.Lookahead),
	"random":            func(Policy) policy.Policy { return policy.Policy{Name: propose.Random} },
	"sobol":             func(Policy) policy.Policy { return policy.Policy{Name: propose.Sobol} },
	"lipschitz": func(p Policy) policy.Policy {
		return policy.Policy{Name: p.Name, Lipschitz: &policy.Lipschitz{Constant: orZero(p.Constant), Epsilon: orZero(p.Epsilon)}}
	},
}

func plain(build func() policy.Policy) func(Policy) policy.Policy {
	return func(Policy) policy.Policy { return build() }
}

func copied(option *float64) *float64 {
	if option == nil {
		return nil
	}
	return new(*option)
}

func orZero(option *float64) float64 {
	if option == nil {
		return 0
	}
	return *option
}

// engine checks the policy and returns it in the engine's terms.
func (p Policy) engine(c *spec.Codec, objective spec.Outcome, model Model) (engine policy.Policy, err error) {
	at := place{"policy"}
	own := p.ScoreFunc != nil || p.UtilityFunc != nil
	build, known := policies[cmp.Or(p.Name, "auto")]
	switch {
	case p.ScoreFunc != nil && p.UtilityFunc != nil:
		return engine, at.Errorf("cannot have both your own score and your own utility")
	case own && p.Name != "":
		return engine, at.In("name").Errorf("%q cannot be combined with your own function", p.Name)
	case own:
		engine = p.own(c, objective)
	case !known:
		return engine, at.In("name").Errorf("%q is not a policy%s", p.Name, spell.Hint(p.Name, slices.Sorted(maps.Keys(policies))))
	default:
		engine = build(p)
	}
	if p.Name = cmp.Or(p.Name, "auto"); own {
		p.Name = engine.Name
	}
	if err := cmp.Or(p.checkNumbers(), p.checkMethod(model), p.checkSearch(engine)); err != nil {
		return engine, err
	}
	if p.Search == "swarm" && !own {
		engine.Maximize = search.Swarm
	}
	return engine, nil
}
