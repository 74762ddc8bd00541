package spec

import (
	"cmp"
	"slices"

	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/search"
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

func copied(option *float64) *float64 {
	if option == nil {
		return nil
	}
	return new(*option)
}

// engine checks the policy and returns it in the engine's terms.
func (p Policy) engine(c *Codec, objective Outcome, first propose.Outcome) (engine policy.Policy, err error) {
	at := Place{"policy"}
	own := p.ScoreFunc != nil || p.UtilityFunc != nil
	named := policy.Named(policy.Options{
		Margin: copied(p.Margin), Kappa: copied(p.Kappa), Constant: p.Constant, Epsilon: p.Epsilon,
		Method: policy.Method(p.Method), Target: first.Target,
	})
	names := []string{"auto"}
	for _, known := range named {
		names = append(names, known.Name)
	}
	switch i := slices.Index(names, cmp.Or(p.Name, "auto")); {
	case p.ScoreFunc != nil && p.UtilityFunc != nil:
		return engine, at.Errorf("cannot have both your own score and your own utility")
	case own && p.Name != "":
		return engine, at.In("name").Errorf("%q cannot be combined with your own function", p.Name)
	case objective.Explore && cmp.Or(p.Name, "auto") == "auto" && !own:
		engine, p.Name = policy.Explore(), "auto"
	case objective.Explore && p.Name != propose.Sobol && p.Name != propose.Random && !own:
		return engine, at.In("name").Errorf("%q cannot explore a result everywhere: use auto, sobol or random", p.Name)
	case own:
		engine = p.own(c, objective)
		p.Name = engine.Name
	case i < 0:
		return engine, at.In("name").Errorf("%q is not a policy%s", p.Name, spell.Hint(p.Name, slices.Sorted(slices.Values(names))))
	default:
		engine, p.Name = named[max(i-1, 0)], names[i]
	}
	if err := cmp.Or(p.checkNumbers(engine), p.checkMethod(engine, first.Model), p.checkSearch(engine)); err != nil {
		return engine, err
	}
	if p.Search == "swarm" && !own {
		engine.Maximize = search.Swarm
	}
	return engine, nil
}
