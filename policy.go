package lode

import (
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spell"
)

// Policy decides where to look next.
type Policy struct {
	// Name is "auto" (the default), "ei", "random" or "sobol".
	Name string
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
