package lode

import (
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/propose"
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
}

// engine checks the policy and returns it in the engine's terms.
func (p Policy) engine(_ *codec, _ Objective, _ Model) (policy.Policy, error) {
	switch p.Name {
	case "", "auto", "ei":
		return policy.EI(), nil
	case propose.Random, propose.Sobol:
		return policy.Policy{Name: p.Name}, nil
	default:
		hint := spell.Hint(p.Name, []string{"auto", "ei", propose.Random, propose.Sobol})
		return policy.Policy{}, place{"policy", "name"}.errorf("%q is not a policy of this version%s", p.Name, hint)
	}
}
