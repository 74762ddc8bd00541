package propose

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// SampleOptima returns the location and value of the maximum of each of count draws, in
// the result's units. Pending trials play no part, and none lies where trials are likely to fail. There is at least one result.
func (p *Proposer) SampleOptima(ctx context.Context, count int) ([]search.Found, error) {
	if p.Workloads != nil {
		r, err := p.scoredRace(ctx)
		if err != nil {
			return nil, err
		}
		return r.averaged.SampleOptima(ctx, count)
	}
	b, err := p.fitted(ctx)
	if err != nil {
		return nil, err
	}
	thompson := p.Policy
	if thompson.Draws == nil {
		thompson = policy.Thompson(policy.Suited)
	}
	success, err := p.fitSuccess(ctx, b)
	if err != nil {
		return nil, err
	}
	model := b.model.Predictive()
	drawers := newDrawers(thompson, b, model)
	optima, errs := make([]search.Found, count), make([]error, count+1)
	parallel.For(p.Cores, count, func(_, i int) {
		if ctx.Err() != nil {
			return
		}
		var task search.Task
		if task, errs[i+1] = drawers.draw(p.stream(forSample, i), 1); errs[i+1] != nil {
			return
		}
		task.Allowed = p.succeedsBy(success)
		if optima[i] = thompson.Search(ctx, task); optima[i].X == nil {
			errs[i+1] = policy.ErrNoOptimum
		}
		optima[i].Score = model.Warp.Invert(optima[i].Score)
	})
	errs[0] = ctx.Err()
	return optima, cmp.Or(errs...)
}

// SampleAt returns the values of count draws at the points, in the result's units. There is at least one result.
func (p *Proposer) SampleAt(ctx context.Context, count int, points [][]float64) ([][]float64, error) {
	if p.Workloads != nil {
		r, err := p.scoredRace(ctx)
		if err != nil {
			return nil, err
		}
		return r.averaged.SampleAt(ctx, count, r.settingsAt(points))
	}
	b, err := p.fitted(ctx)
	if err != nil || len(points) == 0 {
		return nil, err
	}
	model := b.model.Predictive()
	values, streams := make([][]float64, count), make([]*rand.Rand, count)
	byMember := make([][]int, len(model.Members)) // so that one factor is in memory at a time
	for i := range count {
		streams[i] = p.stream(forSample, i)
		m := drawMember(model, streams[i])
		byMember[m] = append(byMember[m], i)
	}
	for m, numbers := range byMember {
		if len(numbers) == 0 || ctx.Err() != nil {
			continue
		}
		joint, err := model.Members[m].Joint(points)
		if err != nil {
			return nil, err
		}
		for _, i := range numbers {
			values[i] = joint.Draw(streams[i])
			for j, z := range values[i] {
				values[i][j] = model.Warp.Invert(z)
			}
		}
	}
	return values, ctx.Err()
}

// drawMember returns the index of a member of the model, each with the chance that is its weight.
func drawMember(model *gp.Model, rng *rand.Rand) int {
	left := rng.Float64()
	for m, member := range model.Members {
		if left -= member.Weight; left < 0 {
			return m
		}
	}
	return 0
}

// drawers draws functions from a model, each from one of its members. It is safe for concurrent use.
type drawers struct {
	surrogate *surrogate
	model     *gp.Model
	byMember  []func() policy.Drawer
}

func newDrawers(thompson policy.Policy, b *surrogate, model *gp.Model) *drawers {
	d := &drawers{surrogate: b, model: model}
	for _, member := range model.Members {
		d.byMember = append(d.byMember, sync.OnceValue(func() policy.Drawer { return thompson.Draws(member.Posterior, &b.domain) }))
	}
	return d
}

// draw returns the task of maximising one draw.
func (d *drawers) draw(rng *rand.Rand, cores int) (search.Task, error) {
	model := d.model
	task := search.Task{Domain: d.surrogate.domain, Cores: cores, Rand: rng}
	task.Candidates, task.Climbs = effort(len(model.Members[0].Y))
	return d.byMember[drawMember(model, rng)]()(task)
}
