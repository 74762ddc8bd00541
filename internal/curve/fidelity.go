package curve

import (
	"math"

	"github.com/lode/lode/internal/normal"
)

const (
	// leastTrust is what a fidelity must explain to be run at all, and lowWorth discounts a run at one.
	// A run at the highest also teaches the surrogate more, which a count of wins leaves out.
	leastTrust, lowWorth = 0.4, 0.45
	// firstTrust is that of the lowest fidelity until it has been tested.
	firstTrust = 0.75
)

// Rung is a fidelity, and what a run at it costs as a share of one at the highest.
type Rung struct{ Step, Cost float64 }

// Ladder chooses among rungs, which rise to the highest fidelity.
type Ladder struct {
	search *Search
	rungs  []Rung
	// Trusts holds for each rung the share of the variance at the highest that results there explain.
	Trusts []float64
}

// Ladder learns how far each rung can be trusted. One that no setting has climbed from has the square root
// of the trust below it: about halfway to certainty if that is high, and too little to be run if that says nothing.
func (s *Search) Ladder(rungs []Rung) Ladder {
	l, m, below := Ladder{s, rungs, make([]float64, len(rungs))}, s.models[0], square(firstTrust)
	for i, rung := range rungs[:len(rungs)-1] {
		l.Trusts[i] = math.Sqrt(below)
		if r := m.regress(m.timeOf(rung.Step)); len(r.peers) > 0 {
			l.Trusts[i] = r.trust
		}
		below = l.Trusts[i]
	}
	l.Trusts[len(rungs)-1] = 1
	return l
}

// Estimates is as [Search.Estimates], but there is none for a setting whose last run was at a fidelity that is not trusted.
// The search then goes on as if that setting were untried.
func (l Ladder) Estimates(g int) []Estimate {
	estimates := l.search.estimates(g, lowRankDoubt)
	for i, t := range l.search.trials {
		if t.Finals == nil && l.Distrusts(i) {
			estimates[i].Value = math.NaN()
		}
	}
	return estimates
}

// Distrusts reports whether the i-th trial's last run was at a fidelity that tells too little.
func (l Ladder) Distrusts(i int) bool { return l.Trusts[max(l.Above(i)-1, 0)] < leastTrust }

// Best returns that of some trials whose first objective has the best forecast. One that is much less likely to be feasible than the first is passed over.
func (l Ladder) Best(trials []int) (best int) {
	s := l.search
	best, highest, likely := trials[0], math.Inf(-1), s.Chance(trials[0])/2
	for _, i := range trials {
		if f := s.models[0].ended()[i]; len(f.parts) > 0 && s.Chance(i) >= likely {
			if merit := s.goals[0].merit(f.at(0)); merit > highest {
				best, highest = i, merit
			}
		}
	}
	return best
}

// Above returns the first rung above the i-th trial's runs, or the highest.
func (l Ladder) Above(i int) (rung int) {
	for reports := l.search.trials[i].Curves[0]; rung < len(l.rungs)-1 && l.rungs[rung].Step <= reports[len(reports)-1].Step; {
		rung++
	}
	return rung
}

// Choice is the rung at which a setting had best run next.
type Choice struct {
	Rung int
	// Saving is how many times more wins a unit of cost buys by way of that rung than at the highest alone: 1 or more.
	Saving float64
}

// ForNew returns the choice for an untried setting, among the highest rung and those that are allowed.
func (l Ladder) ForNew(allowed func(r Rung, trust float64) bool) Choice {
	s := l.search
	tried := float64(s.complete) + l.Trusts[0]*float64(len(s.trials)-s.complete)
	return l.choose(min(float64(max(len(s.front), 1))/(tried+1), 0.25), 0, allowed)
}

// ForTried is ForNew for the i-th trial, which has run at low fidelities only.
func (l Ladder) ForTried(i int, allowed func(r Rung, trust float64) bool) Choice {
	return l.choose(max(l.search.Chance(i), 0.01), l.Above(i), allowed) // At a lesser chance the saving grows, but there is nothing to save.
}

// choose is for a setting that wins by some chance, and has run at the rung below from.
func (l Ladder) choose(chance float64, from int, allowed func(r Rung, trust float64) bool) Choice {
	best, known := Choice{len(l.rungs) - 1, 1}, 0.0
	if from > 0 {
		known = l.Trusts[from-1]
	}
	for r := from; r < len(l.rungs)-1; r++ {
		if trust := l.Trusts[r]; trust >= max(leastTrust, known) && known < 1 && allowed(l.rungs[r], trust) {
			if saving := lowWorth * winRate(chance, (trust-known)/(1-known), l.rungs[r].Cost) / chance; saving > best.Saving {
				best = Choice{r, saving}
			}
		}
	}
	return best
}

// winRate returns how many wins a unit of cost buys, if settings that win by some chance are first run at a cost that
// reveals a share, the trust, of their variance, and those that then look best are run in full, at a cost of 1:
//
//	max over h of P(win, signal > h) / (cost + P(signal > h))
func winRate(chance, trust, cost float64) (rate float64) {
	const reach, step = 4.0, 0.125 // of the signal, in deviations
	bar, wins, runs := normal.Quantile(max(1-chance, 1e-9)), 0.0, 0.0
	for signal := reach; signal > -reach; signal -= step {
		mass := normal.PDF(signal) * step
		wins, runs = wins+mass*normal.CDF((math.Sqrt(trust)*signal-bar)/math.Sqrt(max(1-trust, 1e-4))), runs+mass
		rate = max(rate, wins/(cost+runs))
	}
	return rate
}
