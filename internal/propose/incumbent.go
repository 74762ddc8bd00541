package propose

import (
	"cmp"
	"math"
	"slices"

	"github.com/lode/lode/internal/pareto"
)

// incumbents says how each of the model's observations stands.
type incumbents struct {
	// merits holds each objective's believed merit there, and chances the probability of keeping to the limits.
	merits  [][]float64
	chances []float64
	// contenders are those that are probably feasible and could be recommended, the best in the first objective first.
	// If none could be recommended, it is as if all could: an improvement has to be on something.
	contenders []int
	// promising are those near which the search looks closely.
	promising []int
}

// probable is the chance from which a point counts as feasible.
const probable = 0.5

// recommendable reports whether the i-th complete trial ran to its end, within today's bounds and constraints.
func (p *Proposer) recommendable(i int) bool {
	return !p.Pruned[i] && p.Space.Inside(p.Complete.X[i]) && p.Region.Holds(p.Complete.X[i])
}

// recommendables returns those of the model's observations that are recommendable, and have no suspect reading of an objective.
func (p *Proposer) recommendables(b *surrogate) []int {
	objectives := b.objectives()
	return slices.DeleteFunc(upTo(len(b.held)), func(i int) bool {
		return !p.recommendable(b.held[i]) || slices.ContainsFunc(objectives, func(m *modelled) bool { return slices.Contains(m.model.Outliers, i) })
	})
}

func (p *Proposer) rank(b *surrogate) {
	b.merits, b.chances = make([][]float64, len(b.points)), slices.Repeat([]float64{1}, len(b.points))
	for o := range b.outcomes {
		b.judge(&b.outcomes[o])
	}
	for o := range b.outcomes {
		b.outcomes[o].weigh(b.chances, b.points, b.outcomes[o].readings)
	}
	order := p.recommendables(b)
	if len(order) == 0 {
		order = upTo(len(b.points))
	}
	p.contend(b, order)
}

// contend sets the contenders and the promising, from among some of the points.
func (p *Proposer) contend(b *surrogate, order []int) {
	const promising, promisingOfFront = 5, 20 // about a hundred perturbations around each of the five; a front needs cover along its length
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(b.merits[j][0], b.merits[i][0]) })
	b.contenders = slices.DeleteFunc(slices.Clone(order), func(i int) bool { return b.chances[i] < probable })
	switch {
	case len(b.contenders) == 0:
		b.promising = order[:min(promising, len(order))]
	case len(b.merits[0]) == 1:
		b.promising = b.contenders[:min(promising, len(b.contenders))]
	default:
		front := b.front()
		p.stream(forModel, len(b.points)).Shuffle(len(front), func(i, j int) { front[i], front[j] = front[j], front[i] })
		b.promising = front[:min(promisingOfFront, len(front))]
	}
}

// judge works one outcome into the merits and the chances. A point
// whose own readings break a limit is never taken to be feasible.
func (b *surrogate) judge(m *modelled) {
	if m.Objective {
		for i, value := range m.believed() {
			b.merits[i] = append(b.merits[i], m.merit(value))
		}
	}
	for i, reading := range m.readings {
		if !m.allows(reading) {
			b.chances[i] = 0
		}
	}
}

// weigh multiplies each chance by that of keeping to this outcome's limits, where no exact reading has settled it.
func (m *modelled) weigh(chances []float64, points [][]float64, readings []float64) {
	if m.Limits == nil {
		return
	}
	if m.model == nil {
		clear(chances)
		return
	}
	exact := m.exact()
	open := slices.DeleteFunc(upTo(len(points)), func(i int) bool { return chances[i] == 0 || exact && !math.IsNaN(readings[i]) })
	for g, at := range m.model.AtEach(pick(points, open)) {
		chances[open[g]] *= m.chanceBy(m.model, at)
	}
}

// front returns the contenders that no other beats in every objective.
func (b *surrogate) front() []int {
	return pick(b.contenders, pareto.Front(pick(b.merits, b.contenders)))
}

// objectives returns the outcomes that are objectives.
func (b *surrogate) objectives() (objectives []*modelled) {
	for o := range b.outcomes {
		if b.outcomes[o].Objective {
			objectives = append(objectives, &b.outcomes[o])
		}
	}
	return objectives
}
