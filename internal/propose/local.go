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

// An exact model costs O(n³), and at mostExact results a suggestion nears a second. Past that the model is local. It holds
// fewer results the more there are, so that the time falls with no step, down to localSize, which costs a sixteenth.
const mostExact, localSize = 2000, 800

// relevant returns the indexes of the complete trials that the model is to hold.
//
// A local model holds those nearest to the best point, which settle the next step; the best, so that it
// knows the rival peaks; the latest, so that it does not forget where it has just explored; and some
// at random, for the lie of the land. A rough model says which point is best and what is near.
func (p *Proposer) relevant(ctx context.Context) []int {
	n := len(p.Complete.Y)
	if p.Model.Modulated {
		return p.mostRelevant(ctx, gp.MostModulated)
	}
	return p.mostRelevant(ctx, max(int(mostExact*math.Pow(mostExact/float64(max(n, mostExact)), 2)), localSize))
}

// relevantToLimits returns the positions, among the held trials, of those for the model of a result that only has
// limits. Each such model costs the search the square of its size, and together they get the square root of their number.
func (p *Proposer) relevantToLimits(ctx context.Context, held []int) (positions []int) {
	count := 0.0
	for _, other := range p.Others {
		if !other.Objective {
			count++
		}
	}
	size := max(int(float64(len(held))/math.Pow(max(count, 1), 0.25)), localSize)
	if size >= len(held) {
		return upTo(len(held))
	}
	for _, i := range p.mostRelevant(ctx, size) {
		if g, isHeld := slices.BinarySearch(held, i); isHeld {
			positions = append(positions, g)
		}
	}
	return positions
}

func (p *Proposer) mostRelevant(ctx context.Context, size int) []int {
	n := len(p.Complete.Y)
	if n <= size {
		return upTo(n)
	}
	rng := p.stream(forModel, n)
	part := min(size, localSize) / 6
	best, random := least(part, n, p.shortfall), rng.Perm(n)[:part]
	centre, lengths := p.survey(ctx, union(size, best, random))
	nearest := least(size, n, func(i int) float64 { return p.Space.ScaledSquare(centre, p.Complete.X[i], lengths) })
	best = p.beyondLuck(ctx, best, union(size, nearest[:part*3/4], random))
	return union(size, best, p.readFront(size/3, rng), random, upTo(n)[n-size/8:], nearest)
}

// union returns, sorted, the first distinct indexes of the lists, up to that many.
func union(most int, lists ...[]int) []int {
	chosen := map[int]bool{}
	for _, i := range slices.Concat(lists...) {
		if len(chosen) < most {
			chosen[i] = true
		}
	}
	return sortedKeys(chosen)
}

// beyondLuck returns the first few of the best trials, and those of the rest that noise does not explain, by a model of
// trials chosen without regard to their results. Lucky readings without their unlucky neighbours would pass for peaks.
func (p *Proposer) beyondLuck(ctx context.Context, best, fair []int) []int {
	const few, luck = 5, 4 // luck is in noise deviations: about the most among ten thousand readings
	model, err := p.roughModel(ctx, p.Complete.Pick(fair))
	if err != nil {
		return best
	}
	return slices.Concat(best[:few], slices.DeleteFunc(slices.Clone(best[few:]), func(i int) bool {
		at := model.At(p.Complete.X[i])
		return math.Abs(model.Warp.Apply(p.Complete.Y[i])-at.Mean) < luck*math.Sqrt(at.Noise)
	}))
}

// roughModel fits the plainest model to some observations.
func (p *Proposer) roughModel(ctx context.Context, data gp.Data) (*gp.Model, error) {
	return gp.Fit(ctx, data, gp.Config{Families: gp.DefaultFamilies()[:1], Warp: p.Model.Warp}, p.Cores)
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

// survey returns the best of the given trials' points, and the length scales, by a rough model.
func (p *Proposer) survey(ctx context.Context, trials []int) (centre, lengths []float64) {
	data, shortfall := p.Complete.Pick(trials), func(g int) float64 { return p.shortfall(trials[g]) }
	model, err := p.roughModel(ctx, data)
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
