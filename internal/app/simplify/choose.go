package simplify

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

const (
	// The answer may give up this share of the gain or, if that is more, so many noise deviations, which the runs could not
	// tell from none. A sum over many changes is less sure than one, so in an objective it gets twice as many.
	gainSlack, noiseSlack = 0.05, 0.65
	// usualRuns is the default budget. Beyond it noiseSlack shrinks, as the standard error does.
	usualRuns = 40
	// The next run is chosen by fewer chains than the answer.
	fewChains, manyChains = 2, 8
	// failureSlack is how much more often than the winner it may be predicted to fail.
	failureSlack = 0.2
	// The runs end early once the expected number of wrong decisions is below enoughDoubt, but not before fewestRuns.
	enoughDoubt, fewestRuns = 0.02, 8
	// mostPaired bounds the size of a subset from which changes are also dropped in pairs.
	mostPaired = 24
	// randomCandidates is how many random subsets compete to be run next.
	randomCandidates = 48
)

// criterion is something that the answer must keep: an objective, a measured constraint, or not failing.
type criterion struct {
	*posterior
	// The mean may rise by slack at one step, and to level + total in all.
	level, slack, total float64
}

// analysis is what some evidence says.
type analysis struct {
	*Problem
	evidence
	random   *rand.Rand
	criteria []criterion
	// first is the model of the first objective, and nil while its readings do not vary.
	first  *posterior
	answer subset
}

func (p *Problem) analyze(e evidence, chains int) *analysis {
	a := &analysis{Problem: p, evidence: e, random: rand.New(rand.NewPCG(uint64(p.spec.Options.Seed), uint64(len(e.samples))))}
	winner, unseen := all(len(p.changed)), noiseSlack*math.Sqrt(usualRuns/float64(max(usualRuns, len(e.rounds))))
	add := func(value func(lode.Results) float64, slack func(model *posterior) float64) *posterior {
		model := newPosterior(readings(e.samples, value), p.logOdds, chains, a.random)
		if model != nil {
			allowed := max(slack(model), unseen*model.noise(), model.spread/1000)
			a.criteria = append(a.criteria, criterion{model, model.at(winner), allowed, allowed})
		}
		return model
	}
	for i, objective := range p.design.Objectives {
		model := add(lossOf(objective, e.samples), func(m *posterior) float64 { return gainSlack * math.Abs(m.at(subset{})-m.at(winner)) })
		if i == 0 {
			a.first = model
		}
	}
	for i, c := range a.criteria {
		a.criteria[i].total = max(c.slack, 2*unseen*c.noise())
	}
	for _, limit := range p.spec.Limits {
		for _, side := range [][2]float64{{1, limit.High}, {-1, limit.Low}} {
			excess := resultOf(limit.Result, func(value float64) float64 { return side[0] * (value - side[1]) }) // infinite where there is no bound
			add(excess, func(m *posterior) float64 { return -m.at(winner) - 2*m.noise() })
		}
	}
	add(func(results lode.Results) float64 { return float64(1 - min(1, len(results))) }, func(*posterior) float64 { return failureSlack })
	a.eliminate()
	return a
}

// eliminate drops the change that costs least, or else the pair, for as long as every criterion is kept.
func (a *analysis) eliminate() {
	a.answer = all(len(a.changed))
	for {
		members := a.answer.members()
		var singles, pairs []subset
		for n, i := range members {
			singles = append(singles, a.answer.flipped(i))
			for _, j := range members[:n] {
				if len(members) <= mostPaired {
					pairs = append(pairs, a.answer.flipped(i).flipped(j))
				}
			}
		}
		smaller, found := a.cheapest(singles)
		if !found {
			smaller, found = a.cheapest(append(pairs, subset{}))
		}
		if !found || smaller == a.answer {
			return
		}
		// What is won by dropping a harmful change is not spent on dropping a useful one. A little may be noise.
		if a.answer = smaller; a.first != nil && len(a.design.Objectives) == 1 {
			a.criteria[0].level = min(a.criteria[0].level, a.first.at(smaller)+a.criteria[0].slack/2)
		}
	}
}

// cheapest returns the subset that uses up the least of the slacks, if any keeps within all.
func (a *analysis) cheapest(subsets []subset) (best subset, found bool) {
	least, now := math.Inf(1), make([]float64, len(a.criteria))
	for i, c := range a.criteria {
		now[i] = c.at(a.answer)
	}
	for _, s := range subsets {
		sum, worst := 0.0, 0.0
		for i, c := range a.criteria {
			mean := c.at(s)
			step := (mean - max(now[i], c.level)) / c.slack
			sum, worst = sum+(mean-now[i])/c.slack, max(worst, step, (mean-c.level)/c.total)
		}
		if worst <= 1 && sum < least && !a.isRefuted(s) && a.allows(s) {
			best, least, found = s, sum, true
		}
	}
	return best, found
}

// isRefuted reports a subset that has run, and each time failed or broke a constraint.
func (a *analysis) isRefuted(s subset) (refuted bool) {
	for _, sample := range a.samples {
		if sample.at == s && sample.results != nil && len(a.spec.Broken(sample.results, nil)) == 0 {
			return false
		}
		refuted = refuted || sample.at == s
	}
	return refuted
}

func (a *analysis) hasRun(s subset) bool {
	return slices.ContainsFunc(a.rounds, func(r round) bool { return r.at == s })
}

// next returns the subset whose result says most about the decisions in doubt, or false if none is in doubt.
// A decision is whether to make one change, the answer's others being as they are. A run scores Σ doubt × corr²(run, decision).
func (a *analysis) next() (best subset, wanted bool) {
	decisions := []contrast{difference(a.answer, all(len(a.changed)))}
	neighbors := a.neighbors()
	for _, other := range neighbors {
		if other.size() < a.answer.size() {
			decisions = append(decisions, difference(other, a.answer))
		} else {
			decisions = append(decisions, difference(a.answer, other))
		}
	}
	candidates := a.candidates(neighbors)
	scores, total := make([]float64, len(candidates)), 0.0
	for _, c := range a.criteria {
		beliefs, weights := make([]belief, len(decisions)), make([]float64, len(decisions))
		for d, decision := range decisions {
			beliefs[d] = c.believe(decision)
			doubt := c.doubt(beliefs[d], c.slack)
			// One that is settled still counts a little, so that a mistake can come to light.
			weights[d], total = (doubt+0.01)/(max(0, c.covariance(beliefs[d], beliefs[d]))+c.slack*c.slack/100), total+doubt
		}
		noise := c.noise()
		for i, s := range candidates {
			run := c.believe(contrast{{s, 1}})
			variance := max(0, c.covariance(run, run)) + noise*noise
			for d := range decisions {
				covariance := c.covariance(run, beliefs[d])
				scores[i] += weights[d] * covariance * covariance / variance
			}
		}
	}
	if total < enoughDoubt && len(a.rounds) >= min(fewestRuns, 2*len(a.changed)+2) {
		return a.answer, !a.hasRun(a.answer)
	}
	return candidates[slices.Index(scores, slices.Max(scores))], true
}

// neighbors returns the answer with each change made or undone: alone or, if a constraint forbids that, with another.
func (a *analysis) neighbors() (subsets []subset) {
	for i := range a.changed {
		for offset := range min(len(a.changed), mostPaired) {
			other := a.answer.flipped(i)
			if offset > 0 {
				other = other.flipped((i + offset) % len(a.changed))
			}
			if a.allows(other) {
				subsets = append(subsets, other)
				break
			}
		}
	}
	return subsets
}

// candidates returns random subsets, half of which hold the answer, and those at and next to the answer and the two ends.
func (a *analysis) candidates(neighbors []subset) (subsets []subset) {
	add := func(s subset) {
		if !slices.Contains(subsets, s) && a.allows(s) {
			subsets = append(subsets, s)
		}
	}
	for try := 0; len(subsets) < randomCandidates && try < 10*randomCandidates; try++ {
		var s subset
		density := []float64{0.5, 0.5, 0.5, 0.8, 0.2}[try%5]
		for i := range a.changed {
			if a.random.Float64() < density || try%2 == 1 && a.answer.has(i) {
				s = s.flipped(i)
			}
		}
		add(s)
	}
	for _, i := range a.random.Perm(len(neighbors))[:min(len(neighbors), mostFlips)] {
		add(neighbors[i])
	}
	add(a.answer)
	add(all(len(a.changed)))
	add(subset{})
	return subsets
}

// IsAtStart reports whether the winner has yet to give its first result.
func (p *Problem) IsAtStart(trials []lode.Trial) bool { return len(p.gather(trials).rounds) == 0 }

// Next returns the next trial, with no number yet, unless the work is done: up to budget
// runs on each workload, and then so many pairs of the baseline and the answer.
func (p *Problem) Next(trials []lode.Trial, budget, pairs int) (next lode.Trial, left bool) {
	if len(p.changed) == 0 {
		return next, false
	}
	e := p.gather(trials)
	run := func(s subset, workload int) (lode.Trial, bool) {
		point, _ := p.point(s)
		if workloads := p.spec.Workloads(); workloads != nil {
			point[p.spec.Workload()] = workloads[workload]
		}
		return ledger.Unplanned(ledger.Simplify, point), true
	}
	for _, r := range e.rounds {
		if w := slices.Index(r.trials, nil); w >= 0 {
			return run(r.at, w)
		}
	}
	if ends := []subset{all(len(p.changed)), {}}; len(e.rounds) < len(ends) {
		return run(ends[len(e.rounds)], 0)
	}
	var a *analysis
	for _, chains := range []int{fewChains, manyChains} {
		if a = p.analyze(e, chains); len(e.rounds) < budget {
			if s, wanted := a.next(); wanted {
				return run(s, 0)
			}
		}
	}
	point, _ := p.point(a.answer)
	return p.design.Next(trials, point, pairs)
}
