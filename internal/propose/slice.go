package propose

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode/internal/gp"
	"github.com/lode/lode/internal/pareto"
	"github.com/lode/lode/internal/policy"
	"github.com/lode/lode/internal/search"
	"github.com/lode/lode/internal/space"
)

// Slice returns the problem in which the given axes stay where they are in x, which may be anywhere. The models
// still see those axes vary among the trials. Interior is nil if the constraints leave the slice no point.
func (p Problem) Slice(x []float64, axes []int) Problem {
	p.Space = slices.Clone(p.Space)
	for _, k := range axes {
		p.Space[k] = p.Space[k].Fixed(x[k])
	}
	p.Region = p.Region.On(p.Space)
	if p.Pool != nil {
		p.Pool = p.Pool.slice(x, axes, p.Region)
	} else if p.Region.Constrains() {
		p.Interior = search.Interior(p.Space, p.Region)
	}
	return p
}

// Empty reports whether the constraints leave no point to suggest.
func (p Problem) Empty() bool {
	if p.Pool != nil {
		return len(p.Pool.points) == 0
	}
	return p.Region.Constrains() && p.Interior == nil
}

// inContext reports whether x lies in the context that is given now.
func (p *Proposer) inContext(x []float64) bool {
	return !slices.ContainsFunc(p.Context, func(k int) bool { return x[k] != p.Space[k].At(0) })
}

// project gives the search incumbents inside its domain, under a context or when no trial lies there. They are the tried
// points moved into the domain, at the values that the models predict. A result from outside could lie far above anything
// inside, and the search would then only explore, or far below. They follow the real observations in points.
func (p *Proposer) project(ctx context.Context, b *surrogate) error {
	inside := func(x []float64) bool { return p.Space.Inside(x) && p.Region.Holds(x) }
	if len(p.Context) == 0 && slices.ContainsFunc(b.points, inside) {
		return nil
	}
	succeeds, err := p.likelyToSucceed(ctx, b)
	if err != nil {
		return err
	}
	points := slices.DeleteFunc(p.projections(b), func(x []float64) bool { return !succeeds(x) })
	if len(points) == 0 {
		return nil
	}
	merits, chances := make([][]float64, len(points)), make([]float64, len(points))
	for g, x := range points {
		merits[g], chances[g] = b.cautiousMerits(x), b.predict(x, math.NaN()).Feasible
		if math.IsNaN(chances[g]) {
			chances[g] = 1
		}
	}
	order := p.recommendables(b)
	for _, g := range leading(merits, chances) {
		order = append(order, len(b.points))
		b.points, b.merits, b.chances = append(b.points, points[g]), append(b.merits, merits[g]), append(b.chances, chances[g])
	}
	p.contend(b, order)
	return nil
}

// projections returns distinct points of the domain that have no result: the nearest to the trials that lie nearest to it.
func (p *Proposer) projections(b *surrogate) (points [][]float64) {
	const most = 200 // each costs O(n²) to predict
	var moved [][]float64
	var distances []float64
	for i, x := range b.points {
		if near := p.nearest(x); near != nil && !p.Pruned[b.held[i]] {
			moved, distances = append(moved, near), append(distances, p.Space.Distance(x, near))
		}
	}
	if len(moved) == 0 && p.Pool != nil {
		return p.domain.Spread(most, unseeded())
	}
	order, seen := upTo(len(moved)), keysOf(b.points, p.Failed)
	slices.Reverse(order) // of equally near ones, the later are the better
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(distances[i], distances[j]) })
	for _, x := range pick(moved, order) {
		if key := space.Key(x); !seen[key] && len(points) < most {
			seen[key], points = true, append(points, x)
		}
	}
	return points
}

// nearest returns a point of the domain near x, or nil if it finds none.
func (p *Proposer) nearest(x []float64) []float64 {
	x = slices.Clone(x)
	if p.domain.Confine(x); p.Pool == nil {
		p.domain.Round(x)
	} else if _, listed := p.Pool.Row(x); !listed {
		return nil
	}
	if !p.Region.Holds(x) {
		return nil
	}
	return x
}

// unseeded is for a recommendation, which must be the same from a table, with its seed of 0, as from a database.
func unseeded() *rand.Rand { return rand.New(rand.NewPCG(0, 0)) }

// leading returns the few predictions that could become the incumbent: the front, then the next best, the feasible first.
func leading(merits [][]float64, chances []float64) []int {
	const mostOfFront, runnersUp = 40, 8 // each costs every later score O(n)
	feasible := slices.DeleteFunc(upTo(len(merits)), func(g int) bool { return chances[g] < probable })
	if len(feasible) == 0 {
		return least(runnersUp, len(merits), func(g int) float64 { return -chances[g] })
	}
	front := pick(feasible, pareto.Front(pick(merits, feasible)))
	spaced := make([]int, min(mostOfFront, len(front)))
	for g := range spaced {
		spaced[g] = front[g*len(front)/len(spaced)]
	}
	best := least(runnersUp, len(feasible), func(g int) float64 { return -merits[feasible[g]][0] })
	return union(mostOfFront+runnersUp, spaced, pick(feasible, best))
}

// cautiousMerits returns each objective's merit at x, one deviation on the poor side,
// so that a guess must be clearly better to displace a measurement.
func (b *surrogate) cautiousMerits(x []float64) (merits []float64) {
	for _, m := range b.objectives() {
		at, warp := m.model.At(x), &m.model.Warp
		deviation := math.Sqrt(at.Variance)
		merits = append(merits, min(m.merit(warp.Invert(at.Mean-deviation)), m.merit(warp.Invert(at.Mean+deviation))))
	}
	return merits
}

// likelyToSucceed returns a test of whether a trial at a point is more likely to succeed than to fail.
func (p *Proposer) likelyToSucceed(ctx context.Context, b *surrogate) (func(x []float64) bool, error) {
	success, err := p.fitSuccess(ctx, b)
	return p.succeedsBy(success), err
}

// succeedsBy is likelyToSucceed by the score of [Proposer.fitSuccess]. The test serves one goroutine.
func (p *Proposer) succeedsBy(success search.Score) func(x []float64) bool {
	if success == nil {
		return func([]float64) bool { return true }
	}
	scorer := success()
	return func(x []float64) bool {
		return !p.failed[space.Key(x)] && scorer.At(x, nil) >= successExponent*math.Log(probable)
	}
}

// observeProjections lets the policies count the projections as visited, by observations that say nothing.
func (b *surrogate) observeProjections() {
	const vague = 1e4 // a noise variance, in units of the results'
	projections := b.points[len(b.held):]
	nothing := func(_ int, at gp.Marginal) (y, noise float64) { return at.Mean, vague }
	for i, post := range b.members {
		b.members[i] = post.ExtendBy(projections, nothing)
	}
	for _, m := range b.objectives()[1:] {
		m.fantasized = m.fantasized.ExtendBy(projections, nothing)
	}
}

// refine improves a recommendation that is only a prediction anyway: it returns the point whose cautious merit is highest.
func (p *Proposer) refine(ctx context.Context, b *surrogate, choice Choice) (Choice, error) {
	if choice.Index >= 0 || len(b.merits[0]) > 1 {
		return choice, nil
	}
	succeeds, err := p.likelyToSucceed(ctx, b)
	if err != nil {
		return choice, err
	}
	var scores []search.Score
	var weights []float64
	for _, member := range b.model.Members {
		scores, weights = append(scores, policy.Cautious(member.Posterior, &b.model.Warp, p.Target)), append(weights, member.Weight)
	}
	task := search.Task{Domain: b.domain, Score: policy.Level.Average(scores, weights), Cores: p.Cores, Rand: unseeded()}
	task.Candidates, task.Climbs = effort(len(b.held))
	task.Allowed = func(x []float64) bool { return succeeds(x) && b.probablyFeasible(x) }
	found := search.Maximize(ctx, task)
	if found.X == nil || b.cautiousMerits(found.X)[0] <= b.cautiousMerits(choice.X)[0] {
		return choice, ctx.Err()
	}
	return Choice{Index: -1, X: found.X, Prediction: b.predict(found.X, math.NaN())}, nil
}
