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

// restart returns a point that may lead to another basin, or nil on the one turn in six that goes on polishing.
// The others alternate between filling the space and climbing from a trial that is the best for a long way around.
func (p *Proposer) restart(ctx context.Context, b *surrogate, task search.Task) ([]float64, error) {
	const turns, choices, clearance = 6, 16, 0.9
	if p.Count%turns == 0 {
		return nil, nil
	}
	succeeds, err := p.likelyToSucceed(ctx, b)
	if err != nil {
		return nil, err
	}
	if p.Count%2 == 1 {
		allowed := task.Allowed
		if b.success != nil { // the test of success serves one goroutine
			task.Cores, task.Allowed = 1, func(x []float64) bool { return allowed(x) && succeeds(x) }
		}
		if x := p.climbElsewhere(ctx, b, task); x != nil {
			return x, nil
		}
	}
	points := slices.DeleteFunc(p.sobolPoints(p.Count*choices, choices), func(x []float64) bool { return !succeeds(x) })
	return p.clearOfTried(points, clearance), nil
}

// climbElsewhere returns the point of most expected improvement on an isolated trial, near it, or nil if none is worth a trial.
// A trial's isolation is its distance from the nearest better one (Preuss 2010), which is long at the top of another basin.
// The model is fitted without the crowd in the best basin, which sets the warp and the length scales of the usual one.
func (p *Proposer) climbElsewhere(ctx context.Context, b *surrogate, task search.Task) []float64 {
	const (
		mostHeld, tops, betterShare = 120, 3, 0.75 // trials in the model; how many to try, from that share of them
		reach, worthwhile           = 0.4, 0.02    // shares of the isolation, and of the gap to the best
		candidates, climbs          = 192, 2       // enough for so small a box
	)
	var points [][]float64
	var merits, isolation []float64
	order, hoped := p.byHope(b)
	for g, i := range order {
		if len(points) < mostHeld && (g == 0 || p.Space.Distance(b.points[i], points[0]) > basinRadius) {
			isolation = append(isolation, p.Space.Clearance(b.points[i], points))
			points, merits = append(points, b.points[i]), append(merits, hoped[i])
		}
	}
	model, err := gp.Fit(ctx, gp.Data{X: points, Y: merits, Categorical: p.Complete.Categorical}, gp.Config{Families: gp.DefaultFamilies()[:1]}, p.Cores)
	if err != nil {
		return nil
	}
	post, better := model.Members[0].Posterior, max(int(betterShare*float64(len(points))), 2)
	for _, g := range least(1+tops, better, func(g int) float64 { return -isolation[g] })[1:] {
		local := task
		local.Score, local.Around, local.Box = policy.ImprovementOn(post, post.Fitted(g)), points[g:g+1], task.Clone()
		local.Candidates, local.Climbs = candidates, climbs
		for k, v := range points[g] {
			if !p.Space[k].Categorical() && v >= local.Low[k] && v <= local.High[k] {
				local.Low[k], local.High[k] = max(local.Low[k], v-reach*isolation[g]), min(local.High[k], v+reach*isolation[g])
			}
		}
		if found := search.Maximize(ctx, local); found.X != nil && math.Exp(found.Score) > worthwhile*(post.Fitted(0)-post.Fitted(g)) {
			return found.X
		}
	}
	return nil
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
