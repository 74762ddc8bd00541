package propose

import "github.com/lode/lode/internal/policy"

func (p *Proposer) policyNow() policy.Policy {
	if !p.Auto {
		return p.Policy
	}
	spent := float64(p.Count) / float64(max(p.Budget, 1))
	if p.Budget-p.Count <= int(greedyLast) {
		return policy.UCB(new(0.3))
	}
	if spent < exploreUntil && int(float64(p.Count+1)*exploreShare) > int(float64(p.Count)*exploreShare) {
		return policy.UCB(&exploreKappa)
	}
	if p.Budget-p.Count > 4 {
		switch noisyRival {
		case 1:
			return policy.BestMean()
		case 2:
			return policy.Augmented()
		case 3:
			return policy.BestObserved()
		}
	}
	return p.Policy
}
