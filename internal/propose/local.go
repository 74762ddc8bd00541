package propose

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/pareto"
)

// An exact model costs O(n³). Past mostExact results, a local one holds localSize of them.
const mostExact, localSize = 2000, 800

// relevant returns the indexes of the complete trials that the model is to hold.
//
// A local model holds those nearest to the best point, which settle the next step; the best, so that it
// knows the rival peaks; the latest, so that it does not forget where it has just explored; and some
// at random, for the lie of the land. A rough model says which point is best and what is near.
func (p *Proposer) relevant(ctx context.Context) []int {
	n, most, size := len(p.Complete.Y), mostExact, localSize
	if p.Model.Modulated {
		most, size = gp.MostModulated, gp.MostModulated
	}
	if n <= most {
		return upTo(n)
	}
	chosen, rng := make(map[int]bool, size), p.stream(forModel, n)
	for _, i := range least(size/6, n, p.shortfall) {
		chosen[i] = true
	}
	for _, i := range p.readFront(size/3, rng) {
		chosen[i] = true
	}
	for target := len(chosen) + size/6; len(chosen) < target; {
		chosen[rng.IntN(n)] = true
	}
	centre, lengths := p.survey(ctx, sortedKeys(chosen))
	for i := n - size/8; i < n; i++ {
		chosen[i] = true
	}
	for _, i := range least(size, n, func(i int) float64 { return p.Space.ScaledSquare(centre, p.Complete.X[i], lengths) }) {
		if len(chosen) < size {
			chosen[i] = true
		}
	}
	return sortedKeys(chosen)
}

// eligible reports whether the i-th complete trial could be recommended, going by its readings.
func (p *Proposer) eligible(i int) bool {
	for o := range 1 + len(p.Others) {
		if outcome, data := p.outcome(o); !outcome.allows(data.Y[i]) {
			return false
		}
	}
	return p.recommendable(i)
}

// shortfall ranks the complete trials: the best first, and those that are not eligible last.
func (p *Proposer) shortfall(i int) float64 {
	if !p.eligible(i) {
		return math.Inf(1)
	}
	return -p.merit(p.Complete.Y[i])
}

// readFront returns at most that many of the eligible trials whose readings no other's beat. With one objective it returns none.
func (p *Proposer) readFront(most int, rng *rand.Rand) []int {
	if len(p.Others) == 0 || !p.Others[0].Objective {
		return nil
	}
	eligible := slices.DeleteFunc(upTo(len(p.Complete.Y)), func(i int) bool { return !p.eligible(i) })
	merits := make([][]float64, len(eligible))
	for o := range 1 + len(p.Others) {
		if outcome, data := p.outcome(o); outcome.Objective {
			for g, i := range eligible {
				merits[g] = append(merits[g], outcome.merit(data.Y[i]))
			}
		}
	}
	front := pick(eligible, pareto.Front(merits))
	rng.Shuffle(len(front), func(i, j int) { front[i], front[j] = front[j], front[i] })
	return front[:min(most, len(front))]
}

// survey returns the best of the given trials' points, and the length scales, by the plainest model.
func (p *Proposer) survey(ctx context.Context, trials []int) (centre, lengths []float64) {
	data, shortfall := p.Complete.Pick(trials), func(g int) float64 { return p.shortfall(trials[g]) }
	model, err := gp.Fit(ctx, data, gp.Config{Shapes: gp.DefaultShapes()[:1], Warp: p.Model.Warp}, p.Cores)
	if err != nil {
		return data.X[least(1, len(trials), shortfall)[0]], p.domain.Scales
	}
	best := least(1, len(trials), func(g int) float64 {
		if math.IsInf(shortfall(g), 1) {
			return math.Inf(1)
		}
		return -p.merit(model.Warp.Invert(model.Fitted(g)))
	})
	return data.X[best[0]], model.Members[0].Summary().Lengthscales
}

// least returns the count indexes below n with the least keys, in that order, in O(n log count).
func least(count, n int, key func(i int) float64) []int {
	type keyed struct {
		key   float64
		index int
	}
	var kept []keyed
	bar := math.NaN()
	prune := func() {
		slices.SortFunc(kept, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
		kept = kept[:min(count, len(kept))]
	}
	for i := range n {
		if k := key(i); !(k >= bar) {
			kept = append(kept, keyed{k, i})
		}
		if len(kept) == 2*count {
			prune()
			bar = kept[count-1].key
		}
	}
	prune()
	indexes := make([]int, len(kept))
	for i, k := range kept {
		indexes[i] = k.index
	}
	return indexes
}

func sortedKeys(set map[int]bool) []int { return slices.Sorted(maps.Keys(set)) }
