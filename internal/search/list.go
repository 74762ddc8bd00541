package search

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lode/lode/internal/space"
)

// The bounds on a search by [region.Region.Solve]: for a list, about a tenth of a second, and for a point that must be found, a second.
const listingWork, findingWork = 4_000_000, 40_000_000

// ListIfSparse lists a finite domain in which constraints and conditions leave at most [MostListed] points, and
// so few or such scattered ones that random tries fail or repeat. A search would miss some of those.
func (d *Domain) ListIfSparse() {
	const tries, enough = 32, 30
	if d.Listed != nil || d.Region == nil || math.IsInf(d.Space.Size(), 1) {
		return
	}
	d.Listed = d.Region.Listed(func() (points [][]float64) {
		rng, found := rand.New(rand.NewPCG(0, 0)), map[string]bool{}
		for range tries {
			if x := d.Random(rng); x != nil {
				found[space.Key(x)] = true
			}
		}
		if len(found) >= enough {
			return nil
		}
		all := d.Region.Solve(context.Background(), d.Box, listingWork, nil, func(x []float64) bool {
			points = append(points, x)
			return len(points) <= MostListed
		})
		if !all {
			return nil
		}
		return append([][]float64{}, points...)
	})
}

// Find returns a wanted point of a domain that is not listed, by propagation and search. With none, it reports whether that is proven.
func (d *Domain) Find(ctx context.Context, rng *rand.Rand, wanted func(x []float64) bool) (found []float64, proven bool) {
	proven = d.Region.Or(d.Space).Solve(ctx, d.Box, findingWork, rng, func(x []float64) bool {
		if wanted(x) {
			found = x
		}
		return found == nil
	})
	return found, proven
}
