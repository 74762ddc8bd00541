package propose

import (
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/region"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// Pool holds the only points that may be suggested. The zero value is empty.
type Pool struct {
	points [][]float64
	noise  []float64 // the deviation of a measurement at each, or NaN
	rows   map[string]int
	// Noisy is set once a point states its noise.
	Noisy bool
	// Unlisted holds the axes that the pool says nothing of. Its points are added with 0 there.
	Unlisted []int
}

// Add appends x, which it keeps, and reports whether it was new. A noise of NaN is not stated.
func (pool *Pool) Add(x []float64, noise float64) bool {
	key := space.Key(x)
	if _, known := pool.rows[key]; known {
		return false
	}
	if pool.rows == nil {
		pool.rows = map[string]int{}
	}
	pool.rows[key], pool.Noisy = len(pool.points), pool.Noisy || !math.IsNaN(noise)
	pool.points, pool.noise = append(pool.points, x), append(pool.noise, noise)
	return true
}

// Row returns the position of x among the points, and whether it is one. A nil Pool has none.
func (pool *Pool) Row(x []float64) (row int, found bool) {
	if pool == nil {
		return 0, false
	}
	if pool.Unlisted != nil {
		x = slices.Clone(x)
		for _, k := range pool.Unlisted {
			x[k] = 0
		}
	}
	row, found = pool.rows[space.Key(x)]
	return row, found
}

// slice returns the pool's points within the region, with the given unlisted axes as in x. Rows keep their positions.
func (pool *Pool) slice(x []float64, axes []int, r *region.Region) *Pool {
	sliced := *pool
	sliced.points = make([][]float64, 0, len(pool.points))
	for _, point := range pool.points {
		if len(axes) > 0 {
			point = slices.Clone(point)
		}
		for _, k := range axes {
			point[k] = x[k]
		}
		if r.Holds(point) {
			sliced.points = append(sliced.points, point)
		}
	}
	return &sliced
}

// noiseAt returns the deviation that the pool states for a measurement at x, or NaN.
func (pool *Pool) noiseAt(x []float64) float64 {
	if row, found := pool.Row(x); found {
		return pool.noise[row]
	}
	return math.NaN()
}

// poolNoise is a noise variance that gives way to what the pool states. The warp is linear.
type poolNoise struct {
	gp.Field
	pool *Pool
	unit float64
}

func (n poolNoise) At(x []float64) float64 {
	if deviation := n.pool.noiseAt(x) / n.unit; !math.IsNaN(deviation) {
		return deviation * deviation
	}
	return n.Field.At(x)
}

// mostScored is the size past which a listed domain is cut to a shortlist, once for each fit.
const mostScored = 2 * search.MostListed

// shortlist returns the listed points with the most expected improvement, and some others at random.
// It leaves pending points out of account, so that a batch can share it.
func (p *Proposer) shortlist(ctx context.Context, b surrogate) ([][]float64, error) {
	const best, others = search.MostListed * 3 / 4, search.MostListed / 4
	plain := *p
	plain.Pending, plain.Count = nil, 0
	if p.Target != nil {
		plain.Policy = policy.Match(*p.Target)
	} else if !p.exploring() {
		plain.Policy = policy.EI()
	}
	b.fantasy, b.outcomes = nil, slices.Clone(b.outcomes)
	s, err := plain.score(ctx, &b, nil)
	if err != nil {
		return nil, err
	}
	listed := b.domain.Listed
	scores := search.Scores(ctx, search.Task{Score: s.score, Cores: p.Cores}, listed)
	chosen, rng := map[int]bool{}, p.stream(forModel, len(listed))
	for _, i := range least(best, len(listed), func(i int) float64 { return -scores[i] }) {
		chosen[i] = true
	}
	for len(chosen) < best+others {
		chosen[rng.IntN(len(listed))] = true
	}
	return pick(listed, sortedKeys(chosen)), ctx.Err()
}

// nearestInPool replaces each of the points with the nearest untried one among a sample of the pool.
// It returns none if that sample is all tried.
func (p *Proposer) nearestInPool(points [][]float64) (nearest [][]float64) {
	const sampled = 2048 // enough that the nearest is close, and bounds the work on a pool of a million
	sample := p.untriedAmong(p.domain.Spread(sampled, p.stream(forDesign, p.Count+1)))
	if len(sample) == 0 {
		return nil
	}
	for _, x := range points {
		closest := least(1, len(sample), func(i int) float64 { return p.Space.Distance(x, sample[i]) })
		nearest = append(nearest, slices.Clone(sample[closest[0]]))
	}
	return nearest
}
