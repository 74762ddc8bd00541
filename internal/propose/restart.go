package propose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
)

// basinRadius is the distance from the best point within which trials count as polishing it.
const basinRadius = 0.1

// polished reports whether the best few trials crowd one basin, and the gain that is expected anywhere, a logarithm,
// is a trifle beside what that basin has gained on the rest. The model is then sure that it has seen all, whether or not it has.
func (p *Proposer) polished(b *surrogate, logGain float64) bool {
	const crowd, trifle = 4, 0.003
	if !p.Policy.Restarts || len(b.contenders) == 0 || len(b.outcomes) > 1 || len(b.points) > len(b.held) ||
		p.Target != nil || p.Limits != nil || b.logCost != nil || p.Model.Signal != nil || len(p.Pruned) > 0 {
		return false
	}
	best := b.contenders[0]
	outside := slices.IndexFunc(b.contenders, func(i int) bool { return p.Space.Distance(b.points[i], b.points[best]) > basinRadius })
	if outside < crowd {
		return false
	}
	warp, level := &b.model.Warp, b.model.Fitted(best)
	return warp.Invert(level+math.Exp(logGain))-warp.Invert(level) < trifle*(b.merits[best][0]-b.merits[b.contenders[outside]][0])
}

// restart returns the next point once the best basin is polished, or nil, and whether that is away from it. One turn in six goes on polishing.
// The others alternate between filling the space and climbing another basin, and a climb that has just gained takes both.
func (p *Proposer) restart(ctx context.Context, b *surrogate, task search.Task) (x []float64, away bool, err error) {
	const turns, choices, clearance = 6, 16, 0.9
	succeeds, err := p.likelyToSucceed(ctx, b)
	if err != nil {
		return nil, false, err
	}
	if allowed := task.Allowed; b.success != nil { // the test of success serves one goroutine
		task.Cores, task.Allowed = 1, func(x []float64) bool { return allowed(x) && succeeds(x) }
	}
	if p.Count%turns == 0 {
		return p.polish(ctx, b, task), false, nil
	}
	if x := p.climbElsewhere(ctx, b, task, p.Count%2 == 0); x != nil {
		return x, true, nil
	}
	points := slices.DeleteFunc(p.sobolPoints(p.Count*choices, choices), func(x []float64) bool { return !succeeds(x) })
	return p.clearOfTried(points, clearance), true, nil
}

// polish returns the point of most expected improvement by a model of the best trial's neighbours, or nil.
// The usual model has to fit the other basins too, and so resolves this one less finely.
func (p *Proposer) polish(ctx context.Context, b *surrogate, task search.Task) []float64 {
	const perDimension, most = 7, 100
	if len(b.model.Drifts) > 0 { // The readings would not compare.
		return nil
	}
	data := p.Complete.Pick(pick(b.held, b.contenders))
	top := b.points[b.contenders[0]]
	data = p.neighbours(data, top, min(perDimension*p.Space.Free(), most))
	x, _ := p.climb(ctx, data, p.Space.Distance(top, data.X[len(data.X)-1]), task)
	return x
}

// climbElsewhere returns the point of most expected improvement on an isolated trial, near it, or nil if none is worth a trial.
// A trial's isolation is its distance from the nearest better one (Preuss 2010), which is long at the top of another basin.
// Each has a model of the trials within that distance, since the best basin sets the warp and the length scales of the usual one.
func (p *Proposer) climbElsewhere(ctx context.Context, b *surrogate, task search.Task, onlyLatest bool) []float64 {
	const (
		mostHeld, tops, betterShare = 120, 3, 0.75 // trials outside the best basin; how many to try, from that share of them
		fewest, latest              = 12, 2        // trials in a model; those that count as the latest
		worthwhile                  = 0.02         // of the gap to the best
	)
	data := gp.Data{Categorical: p.Complete.Categorical}
	var isolation []float64
	var indexes []int
	order, hoped := p.byHope(b)
	for g, i := range order {
		if len(indexes) < mostHeld && (g == 0 || p.Space.Distance(b.points[i], data.X[0]) > basinRadius) {
			isolation = append(isolation, p.Space.Clearance(b.points[i], data.X))
			data.X, data.Y, indexes = append(data.X, b.points[i]), append(data.Y, hoped[i]), append(indexes, i)
		}
	}
	better := max(int(betterShare*float64(len(indexes))), 2)
	for _, g := range least(1+tops, better, func(g int) float64 { return -isolation[g] })[1:] {
		if onlyLatest && indexes[g] < len(b.held)-latest {
			continue
		}
		within := len(slices.DeleteFunc(slices.Clone(data.X), func(x []float64) bool { return p.Space.Distance(x, data.X[g]) >= isolation[g] }))
		x, gain := p.climb(ctx, p.neighbours(data, data.X[g], max(within, fewest)), isolation[g], task)
		if x != nil && gain > worthwhile*(data.Y[0]-data.Y[g]) {
			return x
		}
	}
	return nil
}

// neighbours returns that many of the observations, the nearest to x first.
func (p *Proposer) neighbours(data gp.Data, x []float64, count int) gp.Data {
	return data.Pick(least(count, len(data.X), func(i int) float64 { return p.Space.Distance(data.X[i], x) }))
}

// climb returns the point of most expected improvement on the first observation, by a model of these alone, and
// that gain in their units. It looks within a share of the distance to which they reach. The point may be nil.
func (p *Proposer) climb(ctx context.Context, data gp.Data, distance float64, task search.Task) (x []float64, gain float64) {
	const share, candidates, climbs = 0.4, 192, 2 // enough for so small a box
	model, err := p.roughModel(ctx, data)
	if err != nil {
		return nil, 0
	}
	post, level := model.Members[0].Posterior, model.Fitted(0)
	task.Score, task.Around, task.Box = policy.ImprovementOn(post, level), data.X[:1], task.Clone()
	task.Candidates, task.Climbs = candidates, climbs
	for k, v := range data.X[0] {
		if !p.Space[k].Categorical() && v >= task.Low[k] && v <= task.High[k] {
			task.Low[k], task.High[k] = max(task.Low[k], v-share*distance), min(task.High[k], v+share*distance)
		}
	}
	found := search.Maximize(ctx, task)
	return found.X, model.Warp.Invert(level+math.Exp(found.Score)) - model.Warp.Invert(level)
}

// byHope ranks the recommendable trials, the best first, and gives the merit that each may have. That is its reading, if
// the model believes less: the flank of an unseen basin looks like an outlier or like noise. One above the best has had its recheck.
func (p *Proposer) byHope(b *surrogate) (order []int, hoped []float64) {
	best := b.contenders[0]
	for i, held := range b.held {
		hope := b.merits[i][0]
		if reading := p.merit(p.Complete.Y[held]); reading < b.merits[best][0] {
			hope = max(hope, reading)
		}
		if hoped = append(hoped, hope); i != best && p.recommendable(held) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(hoped[j], hoped[i]) })
	return slices.Insert(order, 0, best), hoped
}
