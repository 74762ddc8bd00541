package propose

import "github.com/lode/lode/internal/policy"

func (p *Proposer) policyNow() policy.Policy {
	spent := float64(p.Count) / float64(max(p.Budget, 1))
	if p.Auto && spent < exploreUntil && int(float64(p.Count+1)*exploreShare) > int(float64(p.Count)*exploreShare) {
		switch rival {
		case 1:
			return policy.UCB(new(2.0))
		case 2:
			return policy.UCB(new(3.5))
		case 3:
			return policy.Marginalized()
		case 4:
			return policy.KG()
		}
	}
	return p.Policy
}
