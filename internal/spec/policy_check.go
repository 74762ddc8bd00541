package spec

import (
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/spell"
)

// misplaced refuses an option, and names the policy that takes it.
func (p Policy) misplaced(key string) error {
	named := policy.Named(policy.Options{})
	owner := named[slices.IndexFunc(named, func(known policy.Policy) bool { return slices.Contains(known.Takes, key) })]
	return Place{"policy", key}.Errorf("is an option of %s, not of %s", owner.Name, p.Name)
}

func (p Policy) checkNumbers(engine policy.Policy) error {
	for _, option := range []struct {
		key       string
		value     *float64
		mayBeZero bool
	}{
		{"margin", p.Margin, true}, {"kappa", p.Kappa, true}, {"constant", p.Constant, false}, {"epsilon", p.Epsilon, false},
	} {
		switch at := (Place{"policy", option.key}); {
		case option.value == nil:
		case !slices.Contains(engine.Takes, option.key):
			return p.misplaced(option.key)
		case isPositive(*option.value):
		case !option.mayBeZero:
			return at.Errorf("must be a finite number above 0, not %v", *option.value)
		case *option.value != 0:
			return at.Errorf("must be a finite number of 0 or more, not %v", *option.value)
		}
	}
	return nil
}

func (p Policy) checkMethod(engine policy.Policy, model gp.Config) error {
	at, kernel := Place{"policy", "method"}, model.Families[0]
	if p.Method != "" && !slices.Contains(engine.Takes, "method") {
		return p.misplaced("method")
	}
	switch policy.Method(p.Method) {
	case policy.Suited, policy.Exhaustive, policy.OnDemand:
	case policy.Pathwise, policy.Spectral:
		if !kernel.Spectrum {
			return at.Errorf("%s draws from the spectrum of a Matérn or rbf kernel, and this kernel has none: leave the method out", p.Method)
		}
	case policy.Wiener:
		if !kernel.Bridges {
			return at.Errorf("wiener draws from a process along one parameter, and needs model.kernel to be wiener")
		}
		if model.MeanAt != nil {
			return at.Errorf("wiener is exact only under a constant mean, not your own function: leave the method out")
		}
	default:
		return at.Errorf("%q is not a method%s", p.Method, spell.Hint(p.Method, []string{"pathwise", "spectral", "exhaustive", "on-demand", "wiener"}))
	}
	return nil
}

func (p Policy) checkSearch(engine policy.Policy) error {
	switch at, method := (Place{"policy", "search"}), policy.Method(p.Method); {
	case p.Search == "":
	case p.Search != "gradient" && p.Search != "swarm":
		return at.Errorf("must be gradient or swarm, not %q", p.Search)
	case engine.Build == nil && engine.Draws == nil:
		return at.Errorf("%s has no score to search", p.Name)
	case method == policy.Exhaustive || method == policy.Wiener:
		return at.Errorf("the %s method gives its best point without a search", p.Method)
	case p.Search == "gradient" && method == policy.OnDemand:
		return at.Errorf("an on-demand draw has no gradient: use swarm")
	case p.Search == "gradient" && (p.ScoreFunc != nil || p.UtilityFunc != nil):
		return at.Errorf("your own function has no gradient: use swarm")
	}
	return nil
}
