package policy

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/search"
)

// ErrNoOptimum means that the search of a draw found no point.
var ErrNoOptimum = errors.New("no draw had a maximum")

// optima returns the location and value of the maximum in each of count draws, with a light search.
func (b Belief) optima(ctx context.Context, count int) ([]search.Found, error) {
	domain := *b.Domain
	if domain.Listed != nil {
		domain.Listed = shortlist(b.Posterior, b.Domain, 2*supportSize, b.Rand)
	}
	draw, seed := Suited.drawer(b.Posterior, &domain), b.Rand.Uint64()
	optima, errs := make([]search.Found, count), make([]error, count)
	parallel.For(b.Cores, count, func(_, i int) {
		task := search.Task{Domain: domain, Candidates: 256, Climbs: 3, Cores: 1, Rand: rand.New(rand.NewPCG(seed, uint64(i)))}
		if task, errs[i] = draw(task); errs[i] != nil {
			return
		}
		if optima[i] = search.Maximize(ctx, task); optima[i].X == nil {
			errs[i] = cmp.Or(ctx.Err(), ErrNoOptimum)
		}
	})
	return optima, cmp.Or(errs...)
}
